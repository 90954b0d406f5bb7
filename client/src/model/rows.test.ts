import { beforeEach, expect, test } from "vitest";
import { fromClipboard, toClipboard } from "./clipboard";
import { heldBy, toItem } from "./file";
import { outermost } from "./outline";
import { after, cargoOf, staysPut, toCut, welcome } from "./placing";
import { applyPlan } from "./plan";
import { isSlot, slotName } from "./registry";
import { say, sayTarget } from "./speech";
import { catalog, meet, Person } from "./testing/world";

let me, other, sentence, outer, first, second;

beforeEach(() => {
  [me, other] = [new Person(1), new Person(2)];
  sentence = other.addSentence();
  outer = other.add("test.if", sentence, "then");
  [first, second] = [other.add("test.say", outer, "row2"), other.add("test.play", outer, "row2")];
  meet(me, other);
});

const node = (id) => me.tree.node(id);
const idsIn = (parent, slot) =>
  node(parent)
    .children(slot)
    .map(({ id }) => id);
const takes = (parent, slot, ...kinds) =>
  welcome(me.tree, catalog, { items: kinds.map((kind) => catalog.template(kind)) })({ parent, slot });

test("a row keeps its blocks in order, and a one-shot action brings no timing to it", () => {
  const middle = me.add("test.say", outer, "row2", second);
  expect([idsIn(outer, "row2"), idsIn(sentence, "then")]).toEqual([[first, middle, second], [outer]]);
  expect(me.file.sentences[0].then[0].rows).toMatchObject({ 2: [{ uid: first }, { uid: middle }, { uid: second }] });
});

test("a row of actions takes actions but no timing or event, and a row of values takes values", () => {
  const list = me.add("test.list", first, "1");
  const kinds = ["test.say", "test.get", "test.told", "logic.on_start"];
  expect(kinds.map((kind) => takes(outer, "row2", kind))).toEqual([true, true, false, false]);
  expect(kinds.map((kind) => takes(list, "row1", kind))).toEqual([false, true, false, false]);
  expect(takes(outer, "row4", "test.say", "test.if")).toBe(true);
  expect(takes(outer, "row4", "test.say", "logic.on_update")).toBe(false);
  expect(["2", "row1", "row3", "then"].filter((slot) => takes(outer, slot, "test.get"))).toEqual([]);
});

test("a row takes no sentence, and not the block that it is in", () => {
  const inner = me.add("test.if", outer, "row4");
  expect(welcome(me.tree, catalog, { items: [{}] })({ parent: outer, slot: "row2" })).toBe(false);
  expect(welcome(me.tree, catalog, { items: [{}] })({ parent: outer, slot: "sub" })).toBe(false);
  expect(welcome(me.tree, catalog, cargoOf([node(outer)]))({ parent: inner, slot: "row2" })).toBe(false);
});

test("the place after a block is in its row, also for a block in its slot", () => {
  const inner = me.add("test.get", first, "1");
  const gap = { parent: outer, slot: "row2", before: second };
  expect([after(node(first)), after(node(inner))]).toEqual([gap, gap]);
  expect(staysPut(cargoOf([node(first)]), gap)).toBe(true);
  expect(staysPut(cargoOf([node(first)]), { parent: outer, slot: "row2" })).toBe(false);
});

test("a selection is sorted as it reads, through inputs and rows", () => {
  const [last, condition] = [me.add("test.say", outer, "row4"), me.add("test.less", outer, "1")];
  const sorted = outermost([last, second, condition, first].map(node));
  expect(sorted.map(({ id }) => id)).toEqual([condition, first, second, last]);
});

test("rows and their gaps are spoken", () => {
  expect(say(catalog, toItem(node(outer)))).toBe(
    "If false actions: Say empty string, Play Ouch, end of actions else empty actions",
  );
  expect(
    [second, undefined].map((before) => sayTarget(me.tree, catalog, { parent: outer, slot: "row2", before })),
  ).toEqual(["in the actions row of “If”, before Play Ouch", "at the end of the actions row of “If”"]);
});

test.each([
  ["gone.away", { 1: 5, 2: "short" }, ["1", "row2"]],
  ["test.less", {}, ["1", "3", "row2"]],
  ["test.if", { 2: "short" }, ["1", "row2", "row4"]],
  ["test.if", { 2: { category: "test", id: "get" } }, ["1", "row2", "row4", "2"]],
])("the face of %s shows all that it holds, but for the mark of a row without braces (%#)", (kind, inputs, slots) => {
  const [category, id] = kind.split(".");
  const item = { category, id, inputs, rows: { 2: [catalog.template("test.say")] } };
  const made = node(me.put({ items: [item] }, { parent: sentence, slot: "then" }));
  for (const held of [made.held(), heldBy(item)]) {
    expect(catalog.pieces(kind, held).filter(isSlot).map(slotName)).toEqual(slots);
  }
  expect(toItem(made)).toMatchObject({ rows: item.rows, ...(Object.keys(inputs).length > 0 && { inputs }) });
});

test("what two people put in one row at once all stays there", () => {
  const added = [me, other].map((person) => person.add("test.say", outer, "row2", second));
  meet(me, other);
  expect(idsIn(outer, "row2").slice(1, 3).sort()).toEqual(added.sort());
  expect([me.losses, other.losses]).toEqual([[], []]);
});

test("undo puts a block back between the others of its row", async () => {
  const before = me.file;
  me.move(first, "trash");
  me.move(second, outer, "row4");
  me.move(outer, "trash");
  for (let step = 0; step < 3; step++) await me.history.revert("undo");
  expect(me.file).toEqual(before);
});

test("undo leaves a block that someone has put an action in", async () => {
  const mine = me.add("test.if", outer, "row4");
  meet(me, other);
  other.add("test.say", mine, "row2");
  meet(me, other);
  expect(await me.history.revert("undo")).toMatchObject({ skipped: true });
  expect(me.file).toEqual(other.file);
});

test("my action in a block that another deletes is offered back", () => {
  const mine = me.add("test.say", outer, "row2");
  other.move(outer, "trash");
  meet(me, other);
  me.takeBack(...me.losses);
  expect([me.where(outer), idsIn(outer, "row2")]).toEqual([`${sentence}|then`, [first, second, mine]]);
});

test("my text deletes a block with its rows, but spares one that has got an action since", () => {
  const seen = me.file;
  const theirs = other.add("test.say", outer, "row4");
  meet(me, other);
  const edits = [{ op: "set_place", id: outer, place: "trash||" }];
  me.history.perform("apply", (gesture) => applyPlan(gesture, { edits, seen }));
  expect(me.where(theirs)).toBe(`${outer}|row4`);
  me.history.perform("apply", (gesture) => applyPlan(gesture, { edits, seen: me.file }));
  expect(me.where(theirs)).toBe("gone");
});

test("a cut block is pasted with what was put in its row meanwhile", () => {
  const text = toClipboard([toItem(node(outer))], "ticket");
  me.put(cargoOf([node(outer)]), toCut("ticket"));
  const theirs = other.add("test.say", outer, "row2");
  meet(me, other);
  me.put(fromClipboard(me.tree, text), { parent: sentence, slot: "then" });
  expect([me.where(outer), idsIn(outer, "row2")]).toEqual([`${sentence}|then`, [first, second, theirs]]);
});

test.each(["[]", "null", '{"2": 5}', '{"2": [5]}', '{"2": [{}]}', '{"row2": []}', '{"2|x": []}'])(
  "a block with the rows %s pastes nothing",
  (rows) => {
    expect(fromClipboard(me.tree, `{"loose": [{"category": "a", "id": "b", "rows": ${rows}}]}`).items).toEqual([]);
  },
);
