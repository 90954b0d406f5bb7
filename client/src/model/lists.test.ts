import { expect, test } from "vitest";
import vectors from "../../../tests/vectors/lists.json";
import { freshId } from "./ids";
import { addEntry, deleteEntry, renameEntry } from "./listEdits";
import { readDeleted, readList, readLists } from "./lists";
import { meet, Person } from "./testing/world";

const filled = (lists) => Object.fromEntries(Object.entries(lists).filter(([, entries]) => entries.length > 0));
const names = (person, read = readList) => read(person.tree, "variables").map(({ name }) => name);

function add(person, name) {
  let entry;
  person.history.perform("add", (gesture) => {
    entry = addEntry(gesture, "variables", { name });
  });
  return entry;
}

test.each(vectors.readings)("the lists read as on the server: $about", ({ values, lists, deleted }) => {
  const { script, tree } = new Person(1);
  for (const [key, value] of Object.entries(values)) script.maps.values.set(key, value);
  expect(filled(readLists(tree))).toEqual(lists);
  expect(filled(readLists(tree, readDeleted))).toEqual(deleted);
});

test.each(vectors.ids)(
  "$name in $list gets the id that the server would give it",
  ({ list, name, kind, taken, id }) => {
    expect(freshId(list, name, kind, taken)).toBe(id);
  },
);

test("undoing an addition marks the entry deleted, and it comes back in its place with another's new name", async () => {
  const [ada, ben] = [new Person(1), new Person(2)];
  const score = add(ada, "Score");
  meet(ada, ben);
  await ada.history.revert("undo");
  add(ben, "Lives");
  ben.history.perform("rename", (gesture) => renameEntry(gesture, "variables", score, "Points"));
  meet(ada, ben);
  expect([names(ben), names(ben, readDeleted)]).toEqual([["Lives"], ["Points"]]);
  await ada.history.revert("redo");
  meet(ada, ben);
  expect(names(ben)).toEqual(["Points", "Lives"]);
});

test("two people who add the same name apart get one entry, and a deleted one's id is free again", () => {
  const [ada, ben] = [new Person(1), new Person(2)];
  for (const person of [ada, ben]) add(person, "Score");
  meet(ada, ben);
  expect(names(ada)).toEqual(["Score"]);
  expect(() => add(ada, "Score")).toThrow("“Score” is already in this list.");
  ada.history.perform("delete", (gesture) => deleteEntry(gesture, "variables", "score"));
  expect(add(ada, "score").id).toBe("score");
});
