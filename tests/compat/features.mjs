// What the browsers in package.json lack, by MDN's compatibility data.

import { createRequire } from "node:module";
import browserslist from "browserslist";

const data = createRequire(import.meta.url)("@mdn/browser-compat-data");

/** Features that may be used all the same, by MDN's names for them. */
const ALLOWED = new Set([
  // The build rewrites these.
  "css.properties.text-decoration",
  "css.types.color.light-dark",
  // Without these, a page is only plainer or slower.
  "css.at-rules.page",
  "css.properties.accent-color",
  "css.properties.contain-intrinsic-block-size",
  "css.properties.content-visibility",
  "css.properties.cursor",
  "css.properties.field-sizing",
  "css.properties.overflow-clip-margin",
  "css.properties.overscroll-behavior",
  "css.properties.resize",
  "css.properties.scrollbar-width",
  "css.properties.text-indent.each-line",
  "css.properties.text-indent.hanging",
  "css.properties.text-wrap",
  "css.properties.zoom",
  "css.properties.-webkit-tap-highlight-color",
  // These turn off something that such a browser does not do.
  "css.properties.overflow-anchor",
  "html.global_attributes.autocapitalize",
]);

const order = (a, b) => a.localeCompare(b, "en", { numeric: true });

/** The oldest version of each browser, under MDN's name for it. */
const oldest = new Map(
  browserslist()
    .map((browser) => browser.replace("ios_saf", "safari_ios").split(/[ -]/))
    .sort(([, a], [, b]) => order(b, a)),
);

/** A prefix will do in CSS, where the build adds it. */
const supports = (id, version, { version_added: added, version_removed: removed, flags, prefix, alternative_name }) =>
  added &&
  order(added.replace("≤", ""), version) <= 0 &&
  !(removed && order(removed, version) <= 0) &&
  !flags &&
  !alternative_name &&
  (!prefix || id.startsWith("css."));

function* featuresIn(id, { __compat, ...parts }) {
  if (ALLOWED.has(id)) return;
  const lacking = [...oldest].filter(
    ([browser, version]) => __compat && ![__compat.support[browser]].flat().some((one) => supports(id, version, one)),
  );
  if (lacking.length > 0) yield [id, lacking.map(([browser, version]) => `${data.browsers[browser].name} ${version}`)];
  for (const [name, part] of Object.entries(parts)) yield* featuresIn(`${id}.${name}`, part);
}

/** From a feature, such as `api.HTMLElement.showPopover`, to the browsers that lack it. */
export const tooNew = new Map(["api", "css", "html", "javascript"].flatMap((id) => [...featuresIn(id, data[id])]));
