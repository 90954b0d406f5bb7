// Blockly with blocks like ours, and the same script. Literals are fields, so the count of blocks is the same too.

import { type Browser, expect } from "@playwright/test";
import { BLOCKS_IN_A_SENTENCE, type Contender } from "./meter";

const LIBRARY = new URL("../node_modules/blockly/", import.meta.url).pathname;

const text = (name: string) => ({ type: "field_input", name });
const number = (name: string) => ({ type: "field_number", name });
const input = (name: string) => ({ type: "input_value", name });
const stack = (name: string) => ({ type: "input_statement", name });
const statement = { previousStatement: null, nextStatement: null };
const who = { type: "field_dropdown", name: "A", options: [["me", "self"]] };

const DEFINITIONS = [
  { type: "sentence", message0: "WHEN %1 THEN %2", args0: [stack("WHEN"), stack("THEN")] },
  { type: "told", message0: "Told %1", args0: [text("A")], ...statement },
  { type: "less", message0: "%1 < %2", args0: [input("A"), number("B")], ...statement },
  { type: "set", message0: "Set %1 to %2", args0: [text("A"), input("B")], ...statement },
  { type: "say", message0: "Say %1", args0: [text("A")], ...statement },
  { type: "tell", message0: "Tell %1 %2", args0: [who, text("B")], ...statement },
  { type: "add", message0: "%1 + %2", args0: [input("A"), number("B")], output: null },
  { type: "get", message0: "Get %1", args0: [text("A")], output: null },
].map((definition, index) => ({ colour: index * 40, inputsInline: index > 0, ...definition }));

function sentence(index: number, count: number) {
  const block = (type: string, fields: object, more = {}) => ({ block: { type, id: type + index, fields, ...more } });
  const get = { block: { type: "get", fields: { A: `key${index % 20}` } } };
  const tell = block("tell", { A: "self", B: `message${(index + 1) % count}` });
  const say = block("say", { A: "hello" }, { next: tell });
  const set = block(
    "set",
    { A: `key${index % 20}` },
    { inputs: { B: block("add", { B: 1 }, { inputs: { A: get } }) }, next: say },
  );
  const told = block("told", { A: `message${index}` }, { next: block("less", { B: 9 }, { inputs: { A: get } }) });
  return { type: "sentence", x: 20, y: 20 + index * 240, inputs: { WHEN: told, THEN: set } };
}

export async function blockly(browser: Browser, blocks: number): Promise<Contender> {
  const page = await browser.newPage();
  await page.setContent('<body style="margin: 0"><div id="editor" style="height: 100vh"></div>');
  for (const file of ["blockly_compressed.js", "msg/en.js"]) await page.addScriptTag({ path: LIBRARY + file });
  await page.route("**", (route) => route.abort());
  const count = blocks / BLOCKS_IN_A_SENTENCE;
  const script = JSON.stringify({
    blocks: { blocks: Array.from({ length: count }, (_, index) => sentence(index, count)) },
  });
  await page.evaluate(
    ([definitions, script]) => {
      Blockly.defineBlocksWithJsonArray(definitions);
      window.script = script;
      window.workspace = Blockly.inject("editor", { media: "/", sounds: false, move: { scrollbars: true } });
    },
    [DEFINITIONS, script],
  );

  return {
    page,
    open: () => page.evaluate(() => Blockly.serialization.workspaces.load(JSON.parse(script), workspace)),
    checkOpen: async () => expect(await page.evaluate(() => workspace.getAllBlocks().length)).toBe(blocks + count),
    route: () =>
      page.evaluate(() => {
        const [from, to] = ["tell0", "tell1"].map((id) =>
          workspace.getBlockById(id).getSvgRoot().getBoundingClientRect(),
        );
        return { from: { x: from.x + 8, y: from.y + 12 }, to: { x: to.x + 8, y: to.bottom + 20 } };
      }),
    checkHeld: async () => expect(await page.evaluate(() => workspace.isDragging())).toBe(true),
    checkDropped: async () =>
      expect(await page.evaluate(() => workspace.getBlockById("tell0").getParent()?.id)).toBe("tell1"),
    change: (newValue) =>
      page.evaluate((newValue) => {
        const change = { type: "change", blockId: "say0", element: "field", name: "A", oldValue: "hello", newValue };
        Blockly.Events.fromJson(change, workspace).run(true);
      }, newValue),
    checkChanged: async (text) =>
      expect(await page.evaluate(() => workspace.getBlockById("say0").getSvgRoot().textContent)).toContain(text),
  };
}
