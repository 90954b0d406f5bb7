import * as Y from "yjs";
import { Catalog } from "../catalog";
import { toFile } from "../file";
import { History } from "../history";
import { takeBack } from "../losses";
import { cargoOf, END_OF_SCRIPT, place } from "../placing";
import { Script } from "../script";

const block = (id, name, content, more = {}) => ({
  id,
  name,
  description: "",
  argument: false,
  event: false,
  once: false,
  show_name: true,
  returns: "ANY",
  placement_restrictions: {},
  content: content.map((piece, index) =>
    /^[A-Z]+$/.test(piece) ? { type: piece, id: index + 1, label: piece.toLowerCase() } : { type: "TEXT", text: piece },
  ),
  ...more,
});

const action = { placement_restrictions: { section: "ACTION" } };

export const catalog = new Catalog(
  {
    categories: [
      {
        id: "test",
        blocks: [
          block("told", "Told", ["STRING"], { event: true }),
          block("say", "Say", ["STRING"], action),
          block("play", "Play", ["SFX"], { ...action, once: true }),
          block("get", "Get", ["STRING"], { argument: true }),
          block("less", "Less", ["NUMBER", "<", "NUMBER"], { argument: true, returns: "BOOLEAN", show_name: false }),
          block("if", "If", ["BOOLEAN", "ACTIONS", "else", "ACTIONS"], action),
          block("list", "List", ["VALUES"], { argument: true, returns: "LIST" }),
        ],
      },
      {
        id: "logic",
        blocks: [block("on_start", "Just once", [], action), block("on_update", "All the time", [], action)],
      },
    ],
  },
  { sounds: [{ id: "ouch", name: "Ouch" }] },
);

/** One person with their own copy of a script. */
export class Person {
  constructor(clientID) {
    const doc = new Y.Doc();
    doc.clientID = clientID;
    this.script = new Script(doc);
    this.history = new History(this.script);
    this.tree = this.script.tree;
  }

  get file() {
    return toFile(this.tree);
  }

  get losses() {
    return [...this.script.losses.values()];
  }

  takeBack(...losses) {
    this.history.perform("take back", (gesture) => takeBack(gesture, ...losses));
  }

  put(cargo, target) {
    let nodes = [];
    this.history.perform("put", (gesture) => {
      nodes = place(gesture, catalog, cargo, target);
    });
    return nodes[0]?.id;
  }

  addSentence(sentence = {}) {
    return this.put({ items: [sentence] }, END_OF_SCRIPT);
  }

  add(kind, parent, slot, before) {
    return this.put({ items: [catalog.template(kind)] }, { parent, slot, before });
  }

  move(id, parent, slot = "", before) {
    this.put(cargoOf([this.tree.find(id)]), { parent, slot, before });
  }

  set(id, field, value, run) {
    this.history.perform("set", (gesture) => gesture.setValue(this.tree.node(id), field, value), run);
  }

  value(id, field) {
    return this.tree.node(id).values.get(field);
  }

  /** Where a node stands, as "parent|slot", or "loose", or "gone". */
  where(id) {
    const node = this.tree.find(id);
    return !node ? "gone" : node.parent === this.tree.tray ? "loose" : `${node.parent.id}|${node.slot}`;
  }

  hear(other) {
    const { doc } = this.script;
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(other.script.doc, Y.encodeStateVector(doc)));
  }
}

export function meet(...people) {
  for (const listener of people) for (const speaker of people) listener.hear(speaker);
}

/** A seeded stand-in for Math.random. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}
