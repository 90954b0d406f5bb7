import { afterEach, expect, test, vi } from "vitest";
import { Catalog } from "./catalog";
import { fromClipboard, toClipboard } from "./clipboard";
import { toItem } from "./file";
import { keysAt } from "./order";
import { cargoOf, welcome } from "./placing";
import { say } from "./speech";
import { catalog, Person, seeded } from "./testing/world";

afterEach(() => vi.restoreAllMocks());

const spoken = (person, id) => say(catalog, toItem(person.tree.find(id)));

test("order keys land in their gap among equal and foreign keys", () => {
  vi.spyOn(Math, "random").mockImplementation(seeded(1));
  const pool = ["", "", "0", "00", "000", "a0", "a0", "a00", "a1", "Zz", "z", "zzzz", "9", "a0V"];
  for (let round = 0; round < 300; round++) {
    const orders = pool.filter(() => Math.random() < 0.5).sort();
    const index = Math.floor(Math.random() * (orders.length + 1));
    const count = 1 + (round % 3);
    const { from, keys } = keysAt(orders, index, count);
    const line = [orders[from - 1], ...keys, orders[from + keys.length - count]].filter((key) => key !== undefined);
    expect(line).toEqual([...new Set(line)].sort());
    expect(from <= index && index + count <= from + keys.length).toBe(true);
  }
});

test("order keys stay short, and a tie moves one neighbour", () => {
  const orders = [];
  for (let index = 0; index < 5000; index++) orders.push(...keysAt(orders, index, 1).keys);
  expect(orders.at(-1).length).toBeLessThan(10);
  expect(keysAt(["a0", "a1", "a1", "a2"], 2, 1).keys).toHaveLength(2);
});

test("a one-shot action brings its timing, unless an event or a timing is there", () => {
  const person = new Person(1);
  const plain = person.addSentence();
  person.add("test.play", plain, "then", person.add("test.say", plain, "then"));
  person.add("test.play", plain, "then");
  expect(spoken(person, plain)).toBe("Always, then just once, play Ouch, all the time, say empty string, play Ouch");

  const woken = person.addSentence({ when: [{ category: "test", id: "told", inputs: { 1: "hit" } }] });
  person.add("test.play", woken, "then");
  expect(spoken(person, woken)).toBe("When told hit, then play Ouch");
});

test("a block dropped on a filled slot sends the old one to the tray, and never goes inside itself", () => {
  const person = new Person(1);
  const less = person.add("test.less", "root", "sub");
  const [first, second] = [person.add("test.get", less, "1"), person.add("test.get", less, "1")];
  expect([person.where(first), person.where(second)]).toEqual(["loose", `${less}|1`]);
  expect(welcome(person.tree, catalog, cargoOf([person.tree.find(less)]))({ parent: second, slot: "1" })).toBe(false);
});

test.each([1, 40])("default blocks that lead round a circle of %i come to an end", (count) => {
  const slot = (id, next) => ({
    type: "ANY",
    id,
    label: "more",
    default: { category: "loop", id: `b${next % count}` },
  });
  const blocks = Array.from({ length: count }, (_, at) => ({
    id: `b${at}`,
    name: "Again",
    content: [slot(1, at + 1), slot(2, at + 1)],
  }));
  const looping = new Catalog({ categories: [{ id: "loop", blocks }] }, {});
  expect(say(looping, looping.template("loop.b0"))).toMatch(/^Again( Again){2,200}$/);
});

test("a pasted sentence is whole, with unknown blocks, under new ids", () => {
  const person = new Person(1);
  const unknown = { category: "gone", id: "away", inputs: { 1: true, 2: { category: "test", id: "get" } } };
  const original = person.addSentence({ name: "A", disabled: true, when: [unknown], sentences: [{ note: "B" }] });
  const [item] = fromClipboard(person.tree, toClipboard([toItem(person.tree.find(original))])).items;
  person.addSentence(item);
  const [first, second] = person.file.sentences.map((sentence) => JSON.stringify(sentence));
  expect(second).not.toContain(original);
  expect(second.replace(/"uid":"\w+"/g, "")).toBe(first.replace(/"uid":"\w+"/g, ""));
});

test.each([
  "hello",
  "null",
  '{"loose": 3}',
  '{"loose": [{"category": "a", "id": "b", "inputs": {"1": null}}]}',
  '{"loose": [{"category": "a", "id": "b", "inputs": {"x|y": 1}}]}',
  '{"sentences": [{"when": [{}]}]}',
  `{"sentences": [${'{"sentences": ['.repeat(500)}${"]}".repeat(500)}]}`,
])("other text pastes nothing (%#)", (text) => {
  expect(fromClipboard(new Person(1).tree, text)).toEqual({ items: [] });
});
