// Puts a conformance case on the stage, which is the only game that the browser's module has. The functions of the
// cases' own game become calls to the stage, and what that game does between ticks becomes a live edit.

import { SETTLE, type Step } from "./player";

/** Why the stage cannot run a case, if it cannot. */
export function obstacle({ check, prose, before = [] }): string | undefined {
  if (check) return "it runs sentences for no object";
  if (prose.includes("finds(1)")) return "an object finds itself";
  if (before.some((step) => step.raise)) return "it raises events with values of its own";
  if (before.some((step) => step.restore)) return "it loads a saved game";
}

const isCheck = (prose: string) => !prose.includes("sentence");

/** Replaces the calls of some functions, and keeps every line where it is. */
function rewrite(prose: string, calls: Record<string, (...values: string[]) => string>): string {
  const found = new RegExp(`\\b(${Object.keys(calls).join("|")})\\(`).exec(prose);
  if (!found) return prose;
  const [rest, values] = [prose.slice(found.index + found[0].length), [""]];
  let depth = 0;
  for (const { 0: token, index } of rest.matchAll(/"[^"]*"|./gs)) {
    depth += Number(/^[([{]$/.test(token)) - Number(/^[)\]}]$/.test(token));
    if (depth < 0) {
      const call = calls[found[1]](...values.filter(Boolean).map((value) => rewrite(value, calls)));
      return prose.slice(0, found.index) + call + rewrite(rest.slice(index + 1), calls);
    }
    if (token === "," && depth === 0) values.push("");
    else values[values.length - 1] += token;
  }
}

/** One tick of the stage stands for one of the case, however long. The stage has had one more, before the first. */
function translate(prose: string, seconds: number): string {
  const scaled = (name: string) => (time: string) => `${name}((${time}) / ${60 * seconds})`;
  const own = isCheck(prose)
    ? `${prose.replace(/^(?!function)/m, "sentence Check: { events: started(); then: { ")} } }`
    : prose;
  return rewrite(own, {
    log: (...values) => `log(${values.reduce((line, it) => `join(join(${line}, " "), ${it})`, 'join(self, ":")')})`,
    finds: (id) => `sees("kind${id}", 1000)`,
    refuse: () => 'go_to_scene("nowhere")',
    wait: scaled("wait"),
    every: scaled("every"),
    time: () => `((round(time() * 60) - 1) * ${seconds})`,
    delta_time: () => `(round(delta_time() * 60) * ${seconds})`,
  });
}

/** A script that sends the game's messages, at the end of the tick before they are due. */
function messenger(before): string {
  const sentence = ({ tick, tell, value = 0, to }) =>
    `sentence Send: { when: { return round(time() * 60) == ${tick}; } then: {
      ${to ? `tell(object("object${to}"), ` : "tell_all("}"${tell}", ${JSON.stringify(value)}); } }`;
  return before
    .filter((step) => step.tell)
    .map(sentence)
    .join("\n");
}

/** The first beat only brings in the objects, and each of the others is a tick of the case. */
export function stepsOf({ prose, scripts = [], objects = [{}], prefabs = {}, before = [], ...rest }): Step[] {
  const { ticks = 1, seconds = 0.25, seed = 0 } = rest;
  const kinds = {
    ...Object.fromEntries([...prose.matchAll(/spawn\("(\w+)"\)/g)].map(([, id]) => [id, {}])),
    ...prefabs,
  };
  let [main, scene, present, lastId] = [prose, "scene0", [], 0];
  const add = ({ prefab, name, scripts = prefab ? [] : ["main"] }) => {
    const id = ++lastId;
    kinds[`kind${id}`] = {};
    const own = id === 1 ? [...scripts, "messenger"] : scripts;
    present.push({ uid: `${id}`, prefab: prefab ?? `kind${id}`, name: name ?? `object${id}`, scripts: own });
  };
  const playable = (sources: string[][]) => {
    const translated = sources.map(([name, text]) => [name, translate(text, seconds)]);
    const programs = [...translated, ["messenger", messenger(before)]].map(([key, prose]) => {
      return { key, name: key, prose, source_map: [], needs: { functions: [], events: [], constants: [] } };
    });
    const entry = (id: string) => ({ id, name: id });
    const data = { prefabs: Object.keys(kinds).map(entry), scenes: [entry(scene)] };
    const layout = structuredClone({ prefabs: kinds, scenes: { [scene]: { objects: present } } });
    return { plan: { data, layout, programs }, broken: [], uploads: [], missing_uploads: [] };
  };
  objects.forEach(add);
  const steps: Step[] = [{ start: { playable: playable([]), seed } }, "beat"];
  for (let tick = 1; tick <= ticks; tick++) {
    for (const step of before.filter((step) => step.tick === tick)) {
      if (step.add) add(step.add);
      if (step.clear_scene) [scene, present] = [`scene${tick}`, []];
      present = present.filter(({ uid }) => uid !== `${step.remove}`);
      main = step.reload ?? main;
    }
    steps.push({ reload: playable([...scripts, ["main", main]]) }, "beat");
  }
  return [...steps, ...SETTLE];
}

/** What the stage shows of a trace: every logged line, and the lines of Prose that had faults. */
export function expected({ trace }) {
  const lines = trace.split("\n").flatMap((line) => line.trim() || []);
  const faults = lines.flatMap((line) => /^\d+ \d+! \w+ line (\d+)$/.exec(line)?.[1] ?? []).map(Number);
  return { log: lines.filter((line) => !/^\d+ \d+!/.test(line)), faults: new Set(faults) };
}

export function observed({ prose }, reports) {
  const log = reports.flatMap((own, tick) =>
    own
      .flatMap(({ frame }) => frame?.log ?? [])
      // An object that has removed itself is "nothing". In the cases, only the first one logs after that.
      .map((line) => line.replace(/^nothing/, "object 1"))
      .map((line) => (isCheck(prose) ? line.replace("object 1", "0 0") : `${tick} ${line.replace(/^object /, "")}`)),
  );
  const { faults } = reports.flat().findLast(({ status }) => status).status;
  return { log, faults: new Set(faults.map(({ line }) => line)) };
}
