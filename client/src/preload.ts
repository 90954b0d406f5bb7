// Takes the place of Vite's helper, which the build wraps round every `import()`.
// A browser remembers a module that failed to load until the page is reloaded. So a part's files are first fetched into
// the cache, which can be tried any number of times, and only then imported. A preload link will not do:
// Chromium and Firefox remember its failure too.

const nameOf = (element: Element): string =>
  (element.getAttribute("src") ?? element.getAttribute("href") ?? "").slice(1);

/** The files that are here or on their way, starting with those that the page itself names. */
const files = new Map(
  [...document.querySelectorAll("script, link")].map((element) => [nameOf(element), Promise.resolve()]),
);

async function fetchWhole(file: string): Promise<void> {
  const response = await fetch(`/${file}`);
  // The server has been upgraded, and has other files now.
  if (response.status === 404) throw new Error(`${file} is gone`);
  if (!response.ok) throw new TypeError(`${file} could not be fetched`);
  await response.arrayBuffer();
}

function addStyles(file: string): Promise<void> {
  const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href: `/${file}` });
  document.head.append(link);
  return new Promise((loaded, failed) => {
    link.onload = () => loaded();
    link.onerror = () => {
      link.remove();
      failed(new TypeError(`${file} could not be fetched`));
    };
  });
}

function need(file: string): Promise<void> {
  const arrival = files.get(file) ?? (file.endsWith(".css") ? addStyles(file) : fetchWhole(file));
  files.set(file, arrival);
  arrival.catch(() => files.delete(file));
  return arrival;
}

/** Like `fetch`, it fails with a `TypeError` where trying again may help. */
export async function __vitePreload<Module>(load: () => Promise<Module>, needs: string[] = []): Promise<Module> {
  const outcomes = await Promise.allSettled(needs.map(need));
  const errors = outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
  if (errors.length > 0) throw errors.find((error) => !(error instanceof TypeError)) ?? errors[0];
  return load().catch((cause) => {
    throw new Error("A part of the page could not be imported", { cause });
  });
}
