import { expect, test } from "vitest";

/** A folder may import only from those before it. docs/architecture.md says what each is for. */
const LAYERS =
  "api wasm model ui local sync project shell code editor stage history comments scenes losses classes panel pages player".split(
    " ",
  );

const sources = import.meta.glob<string>("./*/**/*.{ts,tsx}", { query: "?raw", import: "default", eager: true });
const layerOf = (path: string) => LAYERS.indexOf(path.split("/")[1] ?? "");

test("imports between folders run one way", () => {
  const imports = Object.entries(sources).flatMap(([file, text]) =>
    [...text.matchAll(/(?:from |import[ (])"(\.[^"]+)"/g)].map(([, path = ""]) => ({
      file,
      target: new URL(path, `file:///${file}`).pathname,
    })),
  );
  expect(imports.length).toBeGreaterThan(0);
  expect(Object.keys(sources).filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(imports.filter(({ file, target }) => layerOf(target) > layerOf(file))).toEqual([]);
});
