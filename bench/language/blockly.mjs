// The same blocks in headless Blockly, with a generator that writes the same Prose.

import Blockly from "blockly/core";

// Typed values are fields rather than shadow blocks, and events are off, so Blockly does no more work than it must.
Blockly.Events.disable();

const OPERATORS = { add: "+", subtract: "-", multiply: "*", less: "<", greater: ">" };
const OUTPUTS = {
  told: (message) => `told(${message})`,
  tell: (_, message) => `tell(self, ${message})`,
  say: (words) => `say(self, ${words})`,
  wbget: (key) => `wbget(self, ${key})`,
  wbset: (key, value) => `wbset(self, ${key}, ${value})`,
};
const generator = new Blockly.CodeGenerator("Prose");
const chain = (block) => {
  const lines = [];
  for (let next = block; next; next = next.getNextBlock()) lines.push(generator.blockToCode(next));
  return lines;
};

Blockly.defineBlocksWithJsonArray([
  {
    type: "sentence",
    message0: "WHEN %1 THEN %2",
    args0: ["when", "then"].map((name) => ({ type: "input_statement", name })),
  },
]);
generator.forBlock.sentence = (block) => {
  const [event, ...conditions] = chain(block.getInputTargetBlock("when"));
  const when = conditions.reduce((left, right) => `(${left} and ${right})`);
  const then = chain(block.getInputTargetBlock("then")).map((line) => `\t\t${line};\n`);
  return `{\n\tevents: ${event};\n\twhen:\n\t{\n\t\treturn ${when};\n\t}\n\tthen:\n\t{\n${then.join("")}\t}\n}\n`;
};

/** Defines a block type for each mix of typed and filled slots, when it is first met. */
function typeOf(id, inputs, inner) {
  const shapes = inputs.map((input) => typeof input);
  const type = [id, inner, ...shapes].join("_");
  if (Blockly.Blocks[type]) return type;
  const pieces = { object: "input_value", number: "field_number", string: "field_input" };
  Blockly.defineBlocksWithJsonArray([
    {
      type,
      message0: shapes.map((_, at) => `%${at + 1}`).join(" "),
      args0: shapes.map((shape, at) => ({ type: pieces[shape], name: `S${at}` })),
      ...(inner ? { output: null } : { previousStatement: null, nextStatement: null }),
    },
  ]);
  const output = OUTPUTS[id] ?? ((left, right) => `(${left} ${OPERATORS[id]} ${right})`);
  generator.forBlock[type] = (block) => {
    const slot = (shape, at) =>
      shape === "object" ? generator.valueToCode(block, `S${at}`, 99) : JSON.stringify(block.getFieldValue(`S${at}`));
    const code = output(...shapes.map(slot));
    return inner ? [code, 0] : code;
  };
  return type;
}

function convert({ uid, id, inputs }, inner) {
  const state = { type: typeOf(id, Object.values(inputs), inner), id: uid };
  Object.values(inputs).forEach((input, at) => {
    if (typeof input === "object") state.inputs = { ...state.inputs, [`S${at}`]: { block: convert(input, true) } };
    else state.fields = { ...state.fields, [`S${at}`]: input };
  });
  return state;
}

/** One of our scripts as Blockly would have saved it. */
export function save(script) {
  const row = (blocks) =>
    blocks.reduceRight((next, block) => ({ block: { ...convert(block, false), next } }), undefined);
  const blocks = script.sentences.map(({ uid, when, then }) => ({
    type: "sentence",
    id: uid,
    inputs: { when: row(when), then: row(then) },
  }));
  return JSON.stringify({ blocks: { languageVersion: 0, blocks } });
}

export function load(text) {
  const workspace = new Blockly.Workspace();
  Blockly.serialization.workspaces.load(JSON.parse(text), workspace);
  return workspace;
}

export function generate(workspace) {
  generator.init(workspace);
  generator.isInitialized = true;
  const sentences = workspace.getTopBlocks(false);
  return sentences.map((block, at) => `sentence Sentence${at + 1}:\n${generator.blockToCode(block)}`).join("\n");
}

/** Lets go of a workspace without the slow work of disposing of each block. */
export function forget(workspace) {
  Blockly.common.unregisterWorkspace(workspace);
}
