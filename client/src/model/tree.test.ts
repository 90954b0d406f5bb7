import { afterEach, expect, test, vi } from "vitest";
import * as Y from "yjs";
import { fromClipboard, toClipboard } from "./clipboard";
import { MAX_DEPTH } from "./constants";
import { contents, toFile, toItem } from "./file";
import { isRow } from "./node";
import { cargoOf, END_OF_SCRIPT, siblingsOf, TO_TRASH, TO_TRAY, welcome } from "./placing";
import { Script } from "./script";
import { catalog, meet, Person, seeded } from "./testing/world";

afterEach(() => vi.restoreAllMocks());

const pick = (choices) => choices[Math.floor(Math.random() * choices.length)];
const idsOf = (person) => [...person.script.maps.kinds.keys()];
const shown = (person) => idsOf(person).flatMap((id) => person.tree.find(id) ?? []);
const mapsOf = ({ maps }) => ({
  kinds: maps.kinds.toJSON(),
  places: maps.places.toJSON(),
  values: maps.values.toJSON(),
});

function load(maps) {
  const doc = new Y.Doc();
  for (const [name, entries] of Object.entries(maps)) {
    for (const [key, value] of Object.entries(entries)) doc.getMap(name).set(key, value);
  }
  return new Script(doc);
}

function somewhere(person, cargo, isWanted = () => true) {
  const targets = shown(person).flatMap((node) =>
    (node.isSentence ? ["when", "then", "sub"] : ["1", "3", "row1", "row2", "row4"]).map((slot) => ({
      parent: node.id,
      slot,
      before: pick([...node.children(slot), undefined])?.id,
    })),
  );
  const open = [...targets, END_OF_SCRIPT, TO_TRAY].filter(welcome(person.tree, catalog, cargo));
  return person.put(cargo, pick(open.filter(isWanted)) ?? pick(open));
}

const withNode = (act) => (person) => {
  const node = pick(shown(person));
  if (node) act(person, node);
};

const move = withNode((person, node) => somewhere(person, cargoOf([node])));
const addBlock = (person) =>
  somewhere(person, {
    items: [catalog.template(pick(["test.say", "test.get", "test.get", "test.less"]))],
  });

const addToSlot = (person) => somewhere(person, { items: [catalog.template("test.get")] }, ({ slot }) => slot === "1");
const isInRow = ({ slot }) => isRow(slot);
const addToRow = (person) =>
  somewhere(person, { items: [catalog.template(pick(["test.if", "test.if", "test.list"]))] }, isInRow);
const moveToRow = withNode((person, node) => somewhere(person, cargoOf([node]), isInRow));

const withoutIds = (item) => JSON.stringify(item).replace(/"uid":"\w+",?/g, "");

/** Copies something by way of the text of a file, which must lose nothing. */
const paste = withNode((person, node) => {
  const item = toItem(node);
  const copy = somewhere(person, fromClipboard(person.tree, toClipboard([item])));
  expect(withoutIds(toItem(person.tree.find(copy)))).toBe(withoutIds(item));
});

/** What a program that is not our editor might write. */
function scribble(person) {
  const { kinds, places, values } = person.script.maps;
  const id = pick([...idsOf(person), "x", "y"]);
  const parent = pick([...idsOf(person), "root", "loose", "trash", "x", "y", ""]);
  const slot = pick([
    "sub",
    "when",
    "then",
    "1",
    "1",
    "0",
    "01",
    "10000",
    "",
    "row1",
    "row2",
    "row10",
    "row0",
    "row01",
    "row",
  ]);
  pick([
    () => kinds.set(pick(["x", "y"]), pick(["sentence", "test.get", "gone.a.b"])),
    () => places.set(id, `${parent}|${slot}|${pick(["", "a0", "0", "zz"])}`),
    () => places.set(id, `${parent}|${slot}|a0`),
    () =>
      places.set(
        id,
        pick(["", "trash", "trash|?", parent, `${parent}|${slot}`, `${parent}|${slot}|a-`, `${parent}|${slot}|a|b`]),
      ),
    () => places.delete(id),
    () =>
      values.set(
        `${id}|${pick(["name", "page", "disabled", "otherwise", "2", "0", "other"])}`,
        pick(["", "é", true, false, 2.5]),
      ),
  ])();
}

const ACTIONS = [
  (person) => somewhere(person, { items: [{}] }),
  addBlock,
  addBlock,
  addToSlot,
  move,
  move,
  move,
  withNode((person, node) => person.put(cargoOf([node]), TO_TRASH)),
  withNode((person, node) => person.set(node.id, node.isSentence ? "note" : "1", pick(["a", "b", 7]))),
  (person) => person.history.revert("undo"),
  (person) => person.history.revert("redo"),
  (person) => person.takeBack(...person.losses.slice(-1)),
  scribble,
];

/** Left to chance, few blocks would meet in rows. */
const ROW_ACTIONS = [addToRow, addToRow, ...Array(12).fill(moveToRow), paste, paste, ...ACTIONS];

const uidsIn = (items) =>
  items.flatMap((item) => [item.uid, ...uidsIn(contents(item).flatMap(([, inside]) => inside))]);

function expectEveryNodeOnce(script) {
  const { sentences, loose = [] } = toFile(script.tree);
  const hidden = script.tree.trash.family().filter((node) => node.kind !== undefined);
  const found = [...uidsIn([...sentences, ...loose]), ...hidden.map((node) => node.id)];
  expect(found.sort()).toEqual([...script.maps.kinds.keys()].sort());
  for (const node of hidden) expect(script.maps.places.get(node.lineage().at(-1).id)).toMatch(/^trash(\||$)/);
}

/** Four people edit, now and then hearing one another, and at last all meet. */
function play(seed, steps, actions) {
  vi.spyOn(Math, "random").mockImplementation(seeded(seed));
  const people = [1, 2, 3, 4].map((id) => new Person(id));
  for (let step = 0; step < steps; step++) {
    const person = pick(people);
    pick(step < 6 ? actions.slice(0, 2) : actions)(person);
    if (step < 6) meet(...people);
    else if (Math.random() < 0.25) person.hear(pick(people));
    expect(JSON.stringify(person.file), `seed ${seed}`).toBe(JSON.stringify(toFile(load(mapsOf(person.script)).tree)));
  }
  meet(...people);
  for (const person of people) expect(person.file, `seed ${seed}`).toEqual(toFile(load(mapsOf(people[0].script)).tree));
  expectEveryNodeOnce(people[0].script);
  return people[0].script;
}

/** A chain of nodes, each inside the one before, whose first stands at `top`. */
function chain(length, kind, slot, top) {
  const ids = Array.from({ length }, (_, index) => `n${index}`);
  return {
    kinds: Object.fromEntries(ids.map((id) => [id, kind])),
    places: Object.fromEntries(ids.map((id, index) => [id, index === 0 ? top : `${ids[index - 1]}|${slot}|a`])),
    values: {},
  };
}

/** Rows beside an input of the same number, equal orders, numbers that sort otherwise as text, and what is no row. */
const ODD_PLACES = {
  s: "root|sub|a",
  top: "s|then|a",
  input: "top|2|a",
  b: "top|row2|a",
  a: "top|row2|a",
  first: "top|row2|A",
  tenth: "top|row10|a",
  last: "top|row9999|a",
  beyond: "top|row10000|a",
  zero: "top|row0|a",
  padded: "top|row02|a",
  signed: "top|row+2|a",
  bare: "top|row|a",
  ofSentence: "s|row2|a",
  ofRoot: "root|row2|a",
  sentence: "top|row2|b",
};
const ODD_ROWS = {
  kinds: {
    ...Object.fromEntries(Object.keys(ODD_PLACES).map((id) => [id, "test.if"])),
    s: "sentence",
    sentence: "sentence",
  },
  places: ODD_PLACES,
  values: { "top|10": "short", "top|row2": "no input" },
};

const isOnCycle = (node) => {
  const seen = new Set();
  for (let at = node.claimed; at && !seen.has(at); at = at.claimed) seen.add(at);
  return seen.has(node);
};

test("random histories converge, with every node once, and the server's vectors are current", async () => {
  const scripts = Array.from({ length: 280 }, (_, seed) => play(seed, 40, seed < 200 ? ACTIONS : ROW_ACTIONS));
  const withStray = (test) => scripts.filter((script) => [...script.tree.tray.members].some(test)).slice(0, 10);
  const withBlock = (test) => scripts.filter(({ tree }) => tree.root.family().some(test)).slice(0, 10);
  const groups = [
    withStray(isOnCycle),
    withStray((node) => isOnCycle(node) && isRow(node.slot)),
    withStray((node) => node.outbid),
    withStray((node) => !node.claimed),
    withBlock((node) => node.isInRow && siblingsOf(node).length > 1),
    withBlock((node) => node.rows().length > 1),
  ];
  expect(groups.map((group) => group.length)).toEqual(groups.map(() => 10));

  const deep = [
    chain(MAX_DEPTH + 2, "sentence", "sub", "root|sub|a"),
    chain(MAX_DEPTH + 2, "test.get", "1", "trash||"),
    chain(MAX_DEPTH + 2, "test.get", "1", `n${MAX_DEPTH + 1}|1|a`),
    chain(MAX_DEPTH + 2, "test.if", "row2", "loose||a"),
    ODD_ROWS,
  ].map(load);
  const vectors = [...new Set([...groups.flat(), ...deep])].map((script) =>
    JSON.stringify({ ...mapsOf(script), script: toFile(script.tree) }),
  );
  await expect(`[\n${vectors.join(",\n")}\n]\n`).toMatchFileSnapshot("../../../tests/vectors/tree.json");
}, 120_000);

test("what is too deep goes to the tray, and comes back when its top is lifted", () => {
  const script = load(chain(MAX_DEPTH + 1, "sentence", "sub", "root|sub|a"));
  expect(script.tree.tray.children().map((node) => node.id)).toEqual([`n${MAX_DEPTH}`]);
  script.maps.places.set("n1", "root|sub|b");
  expect(script.tree.tray.children()).toEqual([]);
  expect(script.tree.find(`n${MAX_DEPTH}`).depth).toBe(MAX_DEPTH);
});

test("a chain of 20,000 nodes is read without recursion", () => {
  expectEveryNodeOnce(load(chain(20_000, "test.get", "1", "n19999|1|a")));
});

test("an edit tells only of the nodes that it touches and those around them", () => {
  const person = new Person(1);
  const [first, second] = [person.addSentence(), person.addSentence()];
  const [say, other] = [person.add("test.say", first, "then"), person.add("test.say", first, "then")];
  const told = [];
  for (const key of [first, second, say, other, ":outline"]) person.script.signals.subscribe(key, () => told.push(key));
  person.set(say, "1", "hello");
  expect(told).toEqual([say, first]);
});
