// Each engine starts the game in an empty page, and leaves `game` there: its `totals`, its `coins()`, and the `counts()`
// that its scripts keep.

import { readFileSync } from "node:fs";
import { bundle } from "../../tests/browser/bundle";
import { forProse, forScratch } from "./game";

const add = (page, path: string) => page.addScriptTag({ path: `bench/crowd/node_modules/${path}` });

export const ENGINES = { prose, scratch, turbowarp };

let scripts: Promise<string[]>;

async function prose(page, count: number, draws: boolean, user) {
  scripts ??= Promise.all([bundle("bench/crowd/prose.ts"), bundle("client/src/stage/play/player.worker.ts")]);
  const [content, worker] = await scripts;
  const { id } = await (await user.api("POST", "/projects/import?name=Crowd", Buffer.from(forProse(count)))).json();
  const playable = await (await user.api("GET", `/projects/${id}/game?channel=live`)).json();
  await page.addScriptTag({ content });
  const wasm = readFileSync("client/wasm/player.wasm", "base64");
  await page.evaluate((given) => bundled.start(...given), [worker, wasm, playable, draws]);
}

async function scratch(page, count: number, draws: boolean) {
  for (const name of ["vm", "render", "storage", "svg-renderer"])
    await add(page, `@scratch/scratch-${name}/dist/web/scratch-${name}.js`);
  await page.evaluate(() => {
    const canvas = document.getElementById("stage").appendChild(document.createElement("canvas"));
    const renderer = new ScratchRender(canvas);
    renderer.resize(480, 360);
    window.vm = new VirtualMachine();
    vm.attachRenderer(renderer);
    vm.attachStorage(new ScratchStorage.ScratchStorage());
    vm.attachV2BitmapAdapter(new ScratchSVGRenderer.BitmapAdapter());
    vm.setCompatibilityMode(false);
    // It has no setting for the limit of 300.
    vm.runtime.clonesAvailable = () => true;
  });
  await page.evaluate(play, [[...forScratch(count)], draws]);
}

async function turbowarp(page, count: number, draws: boolean) {
  await add(page, "@turbowarp/scaffolding/dist/scaffolding-min.js");
  await page.evaluate(() => {
    const scaffolding = new Scaffolding.Scaffolding();
    Object.assign(scaffolding, { shouldConnectPeripherals: false, usePackagedRuntime: true }).setup();
    scaffolding.appendTo(document.getElementById("stage"));
    window.vm = scaffolding.vm;
    vm.setFramerate(60);
    vm.setCompilerOptions({ enabled: true, warpTimer: false });
    vm.setRuntimeOptions({ maxClones: Number.POSITIVE_INFINITY, fencing: false, miscLimits: false });
  });
  await page.evaluate(play, [[...forScratch(count)], draws]);
}

async function play([file, draws]) {
  await vm.loadProject(Uint8Array.from(file).buffer);
  const { runtime } = vm;
  const totals = { ticks: 0, pictures: 0, simulationMs: 0 };
  const [step, draw] = [runtime._step.bind(runtime), runtime.renderer.draw.bind(runtime.renderer)];
  runtime._step = () => {
    totals.simulationMs -= performance.now();
    step();
    totals.simulationMs += performance.now();
    totals.ticks++;
  };
  runtime.renderer.draw = () => {
    totals.simulationMs += performance.now();
    if (draws) draw();
    totals.simulationMs -= performance.now();
    totals.pictures++;
  };
  // A costume can be touched only once it has been decoded.
  await new Promise((decoded) => setTimeout(decoded, 100));
  vm.start();
  vm.greenFlag();
  const { variables } = runtime.getTargetForStage();
  window.game = {
    totals,
    coins: () => runtime.targets.filter((target) => !target.isOriginal),
    counts: () => ({ moves: variables.moves.value, bumps: variables.bumps.value }),
  };
}
