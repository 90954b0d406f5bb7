import { beforeEach, describe, expect, test } from "vitest";
import { addEntry, deleteEntry, renameEntry } from "./listEdits";
import { readList } from "./lists";
import { applyPlan } from "./plan";
import { applyEdits } from "./problems";
import { meet, Person } from "./testing/world";

// Of two concurrent writes, the higher client id wins.
let me, other, sentence, say;

beforeEach(() => {
  [me, other] = [new Person(1), new Person(2)];
  sentence = other.addSentence();
  say = other.add("test.say", sentence, "then");
  meet(me, other);
});

describe("undo", () => {
  test("takes back my gesture and not another's, and redo repeats it", async () => {
    const mine = me.add("test.say", sentence, "then");
    other.set(say, "1", "theirs");
    meet(me, other);
    await me.history.revert("undo");
    expect([me.where(mine), me.value(say, "1")]).toEqual(["gone", "theirs"]);
    await me.history.revert("redo");
    expect(me.where(mine)).toBe(`${sentence}|then`);
  });

  test("puts what a restore took out of a deleted sentence back in it, and not in the tray", async () => {
    const place = (id, place) => ({ op: "set_place", id, place });
    const apply = (...edits) => me.history.perform("restore", (gesture) => applyEdits(gesture, edits));
    apply(place(sentence, "trash||"));
    apply(place(sentence, "root|sub|a0"), place(say, `${sentence}|when|a0`));
    await me.history.revert("undo");
    expect([me.where(sentence), me.where(say)]).toEqual(["gone", "gone"]);
    await me.history.revert("undo");
    expect(me.where(say)).toBe(`${sentence}|then`);
  });

  test("skips a value that someone has changed since", async () => {
    me.set(say, "1", "mine");
    meet(me, other);
    other.set(say, "1", "theirs");
    meet(me, other);
    expect(await me.history.revert("undo")).toMatchObject({ skipped: true });
    expect(me.value(say, "1")).toBe("theirs");
  });

  test("of a write that won a conflict restores the value before it", async () => {
    me.set(say, "1", "mine");
    other.set(say, "1", "theirs");
    meet(me, other);
    await other.history.revert("undo");
    expect(other.value(say, "1")).toBe("");
  });

  test("takes the keystrokes of one run together", async () => {
    for (const text of ["h", "hi", "hi!"]) me.set(say, "1", text, "run");
    await me.history.revert("undo");
    expect([me.value(say, "1"), me.history.next("undo")]).toEqual(["", undefined]);
  });

  test.each([
    ["a block", (sentence) => other.add("test.say", sentence, "then")],
    ["a value", (sentence) => other.set(other.tree.node(sentence).inner("when").id, "1", "theirs")],
    ["a note", (sentence) => other.set(sentence, "note", "theirs")],
  ])("leaves a sentence that I added and someone gave %s, and says so", async (_, work) => {
    const mine = me.addSentence({ when: [{ category: "test", id: "told" }] });
    meet(me, other);
    work(mine);
    meet(me, other);
    expect(await me.history.revert("undo")).toMatchObject({ skipped: true, message: expect.stringMatching(/left it/) });
    expect(me.file).toEqual(other.file);
  });

  test("leaves an action that someone has changed with its “just once”", async () => {
    const play = me.add("test.play", sentence, "then");
    meet(me, other);
    other.set(play, "1", "theirs");
    meet(me, other);
    await me.history.revert("undo");
    expect(me.file).toEqual(other.file);
  });

  test("of a deletion does not hide a value that was typed in the slot since", async () => {
    const inner = me.add("test.get", say, "1");
    me.move(inner, "trash");
    meet(me, other);
    other.set(say, "1", "theirs");
    meet(me, other);
    await me.history.revert("undo");
    expect(me.where(inner)).toBe("loose");
  });

  test("leaves a prefab that another has placed, and a name whose old one is taken", async () => {
    const edit = (person, make) => {
      person.history.perform("edit", make);
      meet(me, other);
    };
    edit(me, (gesture) => addEntry(gesture, "prefabs", { name: "Loot" }));
    edit(me, (gesture) => renameEntry(gesture, "prefabs", { id: "loot", name: "Loot" }, "Gold"));
    edit(other, (gesture) => addEntry(gesture, "prefabs", { name: "Loot" }));
    expect(await me.history.revert("undo")).toMatchObject({ skipped: true });
    edit(me, (gesture) => addEntry(gesture, "prefabs", { name: "Crate" }));
    edit(other, (gesture) => gesture.toTray([gesture.create("object", [["prefab", "crate"]])]));
    expect(await me.history.revert("undo")).toMatchObject({ skipped: true });
    expect(readList(me.tree, "prefabs").map(({ name }) => name)).toEqual(["Gold", "Loot", "Crate"]);
  });

  test("of a move puts the block in the tray if its old place is deleted or taken", async () => {
    const inner = other.add("test.get", say, "1");
    const second = other.addSentence();
    meet(me, other);
    me.move(inner, second, "when");
    me.move(say, second, "then");
    meet(me, other);
    const replacement = other.add("test.get", say, "1");
    other.move(sentence, "trash");
    meet(me, other);
    await me.history.revert("undo");
    await me.history.revert("undo");
    expect([say, inner, replacement].map((id) => me.where(id))).toEqual(["loose", "loose", `${say}|1`]);
  });

  test("takes back the server's edits as one step", async () => {
    const before = me.file;
    const edits = [
      { op: "set_kind", id: say, kind: "test.play" },
      { op: "remove_value", key: `${say}|1` },
      { op: "set_kind", id: "inner", kind: "test.get" },
      { op: "set_place", id: "inner", place: "outer|1|a0" },
      { op: "set_kind", id: "outer", kind: "test.say" },
      { op: "set_place", id: "outer", place: `${sentence}|then|z` },
    ];
    me.history.perform("fix", (gesture) => applyEdits(gesture, edits));
    const after = me.file;
    expect(after.sentences[0].then).toMatchObject([{ id: "play" }, { inputs: { 1: { uid: "inner" } } }]);
    await me.history.revert("undo");
    expect(me.file).toEqual(before);
    await me.history.revert("redo");
    expect(me.file).toEqual(after);
  });

  test("keeps an outside step that failed, to try again", async () => {
    me.history.push({ label: "rename", undo: () => Promise.reject(new Error("offline")), redo: async () => {} });
    await expect(me.history.revert("undo")).rejects.toThrow("offline");
    expect(me.history.next("undo")).toBe("rename");
  });
});

describe("a loss", () => {
  const takeItBack = (person) => person.takeBack(person.losses[0]);

  test("of a value is told to the loser, and taking it back to the winner", () => {
    me.set(say, "1", "mine");
    other.set(say, "1", "theirs");
    meet(me, other);
    expect([me.losses.map((loss) => loss.edits[0].value), other.losses]).toEqual([["mine"], []]);
    takeItBack(me);
    meet(me, other);
    expect([other.value(say, "1"), me.losses]).toEqual(["mine", []]);
    expect(other.losses).toMatchObject([{ cause: "replaced", edits: [{ value: "theirs" }] }]);
  });

  test("is told to the tab that takes over a closed tab's edit, though that was beaten before it came", () => {
    const heir = new Person(3);
    heir.script.mine.ever.add(1);
    me.set(say, "1", "mine");
    other.set(say, "1", "theirs");
    heir.hear(other);
    heir.hear(me);
    expect(heir.losses).toMatchObject([{ cause: "raced", edits: [{ value: "mine" }] }]);
  });

  test("of half a position gives the whole position back, and never leaves half of each", () => {
    const move = (person, field, to) => person.set(say, field, to);
    for (const field of ["x", "y"]) move(other, field, 0);
    meet(me, other);
    move(me, "x", 1);
    move(other, "y", 2);
    meet(me, other);
    const position = () => [me.value(say, "x"), me.value(say, "y")];
    expect(position()).toEqual([0, 2]);
    takeItBack(me);
    expect(position()).toEqual([1, 0]);
  });

  test("is listed again when taking it back is undone, or typing over it comes to nothing", async () => {
    me.set(say, "1", "mine");
    other.set(say, "1", "theirs");
    meet(me, other);
    const lost = me.losses;
    takeItBack(me);
    await me.history.revert("undo");
    expect(me.losses).toEqual(lost);
    for (const text of ["x", "theirs"]) me.set(say, "1", text, "run");
    expect(me.losses).toEqual(lost);
  });

  test("to a restore goes when that is undone, and is back when it is redone", async () => {
    me.set(say, "1", "mine");
    meet(me, other);
    const edits = [{ op: "set_value", key: `${say}|1`, value: "old" }];
    other.history.perform("restore", (gesture) => applyPlan(gesture, { edits, seen: other.file, isWholesale: true }));
    const counts = [];
    for (const direction of ["undo", "redo", "undo"]) {
      meet(me, other);
      counts.push(me.losses.length);
      await other.history.revert(direction);
    }
    expect(counts).toEqual([1, 0, 1]);
  });

  test("of a block brings its sentence back where it stood, though that was deleted later", () => {
    const second = other.addSentence();
    me.set(say, "1", "mine");
    for (const id of [say, sentence]) {
      meet(me, other);
      other.move(id, "trash");
    }
    meet(me, other);
    takeItBack(me);
    expect(me.file.sentences.map(({ uid }) => uid)).toEqual([sentence, second]);
  });

  test("comes back without a block that my text has since replaced by a value", () => {
    const inner = me.add("test.get", say, "1");
    const seen = me.file;
    other.move(sentence, "trash");
    meet(me, other);
    const edits = [
      { op: "set_value", key: `${say}|1`, value: "mine" },
      { op: "set_place", id: inner, place: "trash||" },
    ];
    me.history.perform("apply", (gesture) => applyPlan(gesture, { edits, seen }));
    takeItBack(me);
    expect(me.file.sentences[0].then[0].inputs).toEqual({ 1: "mine" });
  });

  test("keeps a value that I typed after my text began, though the text deletes its block", () => {
    const seen = me.file;
    me.set(say, "1", "later");
    other.move(sentence, "trash");
    meet(me, other);
    const edits = [{ op: "set_place", id: say, place: "trash||" }];
    me.history.perform("apply", (gesture) => applyPlan(gesture, { edits, seen }));
    takeItBack(me);
    expect(me.where(say)).toBe(`${sentence}|then`);
  });

  test("is not a move that the other made too", () => {
    const second = other.addSentence();
    meet(me, other);
    for (const person of [me, other]) person.move(second, "root", "sub", sentence);
    meet(me, other);
    expect(me.losses).toEqual([]);
  });

  test("of a scene brings back the prefab that went with it", () => {
    me.history.perform("add", (gesture) => {
      const [scene, prefab] = ["scenes", "prefabs"].map((list) => addEntry(gesture, list, { name: "A" }).id);
      gesture.toTray([gesture.create("object", Object.entries({ scene, prefab }))]);
    });
    meet(me, other);
    other.history.perform("delete", (gesture) => {
      for (const list of ["scenes", "prefabs"]) deleteEntry(gesture, list, "a");
    });
    meet(me, other);
    me.takeBack(me.losses.find(({ subject }) => subject === "scenes/a"));
    expect(readList(me.tree, "prefabs")).toHaveLength(1);
  });

  test("of a prefab's value is told too, though that belongs to no node", () => {
    const size = (person, width) =>
      person.history.perform("size", (gesture) => gesture.writeValue("prefab|coin|width", width));
    size(me, 2);
    size(other, 3);
    meet(me, other);
    takeItBack(me);
    meet(me, other);
    expect(other.script.maps.values.get("prefab|coin|width")).toBe(2);
  });

  test("is not a change made by someone who had seen mine", () => {
    me.set(say, "1", "mine");
    meet(me, other);
    other.set(say, "1", "t");
    other.set(say, "1", "theirs");
    meet(me, other);
    expect(me.losses).toEqual([]);
  });

  test("of a block to a deletion is offered back", () => {
    const mine = me.add("test.say", sentence, "then");
    other.move(sentence, "trash");
    meet(me, other);
    expect(me.losses.map((loss) => loss.cause)).toEqual(["deleted"]);
    takeItBack(me);
    expect(me.where(mine)).toBe(`${sentence}|then`);
  });

  test("is not the deletion of what I never touched", () => {
    other.move(sentence, "trash");
    meet(me, other);
    expect(me.losses).toEqual([]);
  });

  test("of a move is offered back", () => {
    const second = me.addSentence();
    me.move(say, second, "then");
    other.move(say, "loose");
    meet(me, other);
    takeItBack(me);
    expect(me.where(say)).toBe(`${second}|then`);
  });

  test("of a contested slot is offered back, and the other block stays in the tray", () => {
    const blocks = new Map([me, other].map((person) => [person, person.add("test.get", say, "1")]));
    meet(me, other);
    const [loser, winner] = me.losses.length > 0 ? [me, other] : [other, me];
    expect([loser.losses.length, winner.losses.length]).toEqual([1, 0]);
    takeItBack(loser);
    expect([loser.where(blocks.get(loser)), loser.where(blocks.get(winner))]).toEqual([`${say}|1`, "loose"]);
  });
});

test("freeing a contested slot leaves the loser in the tray", () => {
  const blocks = [me, other].map((person) => person.add("test.get", say, "1"));
  meet(me, other);
  me.move(me.tree.find(say).inner("1").id, "trash");
  expect(blocks.map((id) => me.where(id)).sort()).toEqual(["gone", "loose"]);
});
