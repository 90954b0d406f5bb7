// One game, as each engine would have it: coins start at random places, fly straight, and turn back from the edges and
// from each other. Each counts its moves and its bumps.

import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { fillOf, spriteOf } from "../../client/src/stage/art/sprites";

/** In pixels, on Scratch's stage of 480 by 360. A coin goes one pixel in a tick. */
const COIN = Number(process.env.COIN ?? 6);
const PIXELS_IN_A_STEP = 20;

const zip = (files: Record<string, string | object>) =>
  zipSync(
    Object.fromEntries(
      Object.entries(files).map(([path, it]) => [path, strToU8(typeof it === "string" ? it : JSON.stringify(it))]),
    ),
  );

/** A project folder, as a zip. */
export function forProse(count: number) {
  const side = COIN / PIXELS_IN_A_STEP;
  return zip({
    "project.json": { prefabs: [{ id: "coin", name: "Coin" }], scenes: [{ id: "one", name: "One" }] },
    "prefabs.json": { coin: { look: "coin", width: side, height: side, scripts: ["coin.prose"] } },
    "scenes/one.json": { objects: [{ hidden: true, x: 50, scripts: ["main.prose"] }] },
    "text/main.prose": `
      sentence Start: { events: started(); then: { for (var i = 0; i < ${count}; i++) {
        place(spawn("coin"), random(-230, 230) / 20, random(-170, 170) / 20); set_heading(it, random(0, 359));
      } } }
      sentence Count: { events: key_pressed("c"); then: {
        show_value("moves", wbget(world, "moves")); show_value("bumps", wbget(world, "bumps"));
      } }`,
    "text/coin.prose": `
      sentence Edge: { events: hit_edge(); then: { bounce(self); } }
      sentence Bump: { events: bumped("coin"); then: { bounce(self); wbadd(world, "bumps", 1); } }
      sentence Fly: { then: { move_forward(self, ${60 / PIXELS_IN_A_STEP}); wbadd(world, "moves", 1); } }`,
  });
}

/** An .sb3 file. */
export function forScratch(count: number) {
  const blocks = {};
  /** Files a stack of `[opcode, inputs, fields]`, and gives the id of its first block. */
  const stack = (list, parent = null) => {
    const first = Object.keys(blocks).length;
    const ids = list.map((_, at) => `b${first + at}`);
    for (const id of ids) blocks[id] = {};
    for (const [at, [opcode, inputs = {}, fields = {}]] of list.entries()) {
      const input = (value) => (typeof value === "number" ? [1, [4, String(value)]] : [2, stack(value, ids[at])]);
      blocks[ids[at]] = {
        opcode,
        inputs: Object.fromEntries(Object.entries(inputs).map(([name, value]) => [name, input(value)])),
        fields,
        parent: ids[at - 1] ?? parent,
        next: ids[at + 1] ?? null,
        topLevel: !parent && at === 0,
        shadow: opcode.endsWith("menu"),
      };
    }
    return ids[0];
  };
  const random = (FROM, TO) => [["operator_random", { FROM, TO }]];
  const add = (name) => ["data_changevariableby", { VALUE: 1 }, { VARIABLE: [name, name] }];
  const myself = [["control_create_clone_of_menu", {}, { CLONE_OPTION: ["_myself_", null] }]];
  const coin = [["sensing_touchingobjectmenu", {}, { TOUCHINGOBJECTMENU: ["Coin", null] }]];
  // A loop would make one in each tick.
  stack([["event_whenflagclicked"], ...Array(count).fill(["control_create_clone_of", { CLONE_OPTION: myself }])]);
  const bump = {
    CONDITION: [["sensing_touchingobject", { TOUCHINGOBJECTMENU: coin }]],
    SUBSTACK: [["motion_turnright", { DEGREES: 180 }], add("bumps")],
  };
  const fly = [["motion_ifonedgebounce"], ["control_if", bump], ["motion_movesteps", { STEPS: 1 }], add("moves")];
  stack([
    ["control_start_as_clone"],
    ["motion_gotoxy", { X: random(-230, 230), Y: random(-170, 170) }],
    ["motion_pointindirection", { DIRECTION: random(0, 359) }],
    ["looks_show"],
    ["control_forever", { SUBSTACK: fly }],
  ]);

  const files = {};
  const costume = (width, height, content) => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}">${content}</svg>`;
    const assetId = createHash("md5").update(svg).digest("hex");
    files[`${assetId}.svg`] = svg;
    const centre = { rotationCenterX: width / 2, rotationCenterY: height / 2 };
    return { costumes: [{ name: "one", assetId, dataFormat: "svg", md5ext: `${assetId}.svg`, ...centre }], sounds: [] };
  };
  const yellow = fillOf({ look: "coin", color: "" });
  const paths = spriteOf("coin").layers.map(([path, fill = yellow]) => `<path d="${path}" fill="${fill}"/>`);
  const art = `<g transform="scale(${COIN / 100}) translate(50 50)">${paths.join("")}</g>`;
  const backdrop = costume(480, 360, '<rect width="480" height="360" fill="#1b2140"/>');
  const variables = { moves: ["moves", 0], bumps: ["bumps", 0] };
  const targets = [
    { isStage: true, name: "Stage", variables, blocks: {}, ...backdrop },
    { isStage: false, name: "Coin", variables: {}, blocks, visible: false, ...costume(COIN, COIN, art) },
  ];
  return zip({ ...files, "project.json": { targets, meta: { semver: "3.0.0" } } });
}
