// Two or three people make random gestures with the editor's own model, and its compiler. A real server plans their restores.
// Each piece of work is a number that is written once.

import * as prng from "lib0/prng";
import { fromClipboard, toClipboard } from "../../client/src/model/clipboard";
import { toFile, toItem } from "../../client/src/model/file";
import { addEntry, deleteEntry, renameEntry } from "../../client/src/model/listEdits";
import { readList } from "../../client/src/model/lists";
import { cargoOf, END_OF_SCRIPT, place, TO_TRASH, TO_TRAY, toCut, welcome } from "../../client/src/model/placing";
import { applyPlan } from "../../client/src/model/plan";
import { seeded } from "../../client/src/model/testing/world";
import { addObjects, write } from "../../client/src/scenes/layout";
import { expect, Program, rounds, Studio, test } from "./support";
import { askAbout } from "./support/compiler";
import { Copy, catalog, Ledger, objectsOf, workIn } from "./support/copies";

const say = (work: number) => ({ category: "text", id: "say", inputs: { 1: work } });
const sum = (work: number) => ({ category: "math", id: "add", inputs: { 1: work, 2: 0 } });

class Person {
  isOnline = true;
  /** The Prose pane's text, while it is being typed. */
  text?;
  outline?;
  /** The script and its newest version, while History is open. */
  looking?;
  clipboard = "";
  team: Person[] = [];

  constructor(
    readonly script: Copy,
    readonly project: Copy,
    readonly random: prng.PRNG,
    readonly program: Program,
    readonly home: string,
  ) {}

  pick = <T>(choices: readonly T[]) => (choices.length > 0 ? prng.oneOf(this.random, [...choices]) : undefined);

  nodes(isWanted = (_node) => true) {
    const walk = (node) => node.children().flatMap((child) => [child, ...walk(child)]);
    return [...walk(this.script.tree.root), ...walk(this.script.tree.tray)].filter(isWanted);
  }

  put(cargo, target = this.pick(this.targets().filter(welcome(this.script.tree, catalog, cargo)))) {
    if (target) this.script.perform((gesture) => place(gesture, catalog, cargo, target));
  }

  targets() {
    const slotsOf = (node) => (node.isSentence ? ["then", "then", "sub"] : ["1"]);
    const inside = this.nodes().flatMap((node) => slotsOf(node).map((slot) => ({ parent: node.id, slot })));
    return [...inside, END_OF_SCRIPT, TO_TRAY];
  }

  withNode(act, isWanted?) {
    // Half the time everyone is at the top of the script, where they get in each other's way.
    const node = this.pick(this.nodes(isWanted).slice(0, this.pick([2, undefined])));
    if (node) act(node);
  }

  withObject(act) {
    const object = this.pick(objectsOf(this.project.tree));
    if (object) this.project.perform((gesture) => act(gesture, object));
  }

  withScene(act) {
    const scene = this.pick(readList(this.project.tree, "scenes"));
    if (scene) this.project.perform((gesture) => act(gesture, scene));
  }

  sync() {
    if (this.isOnline) for (const copy of [this.script, this.project]) copy.sync();
  }

  /** Whether the server can be asked something. It then has all my work. */
  async reachServer() {
    this.sync();
    if (this.isOnline) await Promise.all([this.script.saved(), this.project.saved()]);
    return this.isOnline;
  }

  /** Others' edits may arrive between the server's plan and its use. */
  apply(edits, plan, isMeant) {
    this.pick(this.team).sync();
    this.sync();
    this.script.perform((gesture) => applyPlan(gesture, { edits, ...plan }), isMeant);
  }
}

const GESTURES: Record<string, (person: Person, work: () => number) => unknown> = {
  "add a sentence": (me, work) => me.put({ items: [{ then: [say(work())] }] }),
  "add a block": (me, work) => me.put({ items: [me.pick([say, sum])(work())] }),
  "fill a slot": (me, work) =>
    me.withNode(
      (node) => me.put({ items: [sum(work())] }, { parent: node.id, slot: "1" }),
      (node) => node.isBlock,
    ),
  type: (me, work) =>
    me.withNode(
      (node) => me.script.perform((gesture) => gesture.setValue(node, "1", work())),
      (node) => node.isBlock && !node.inner("1"),
    ),
  "write a note": (me, work) =>
    me.withNode(
      (node) => me.script.perform((gesture) => gesture.setValue(node, "note", `${work()}`)),
      (node) => node.isSentence,
    ),
  move: (me) => me.withNode((node) => me.put(cargoOf([node]))),
  delete: (me) => me.withNode((node) => me.put(cargoOf([node]), TO_TRASH)),
  cut: (me) =>
    me.withNode((node) => {
      const ticket = prng.word(me.random, 8, 8);
      me.clipboard = toClipboard([toItem(node)], ticket);
      me.put(cargoOf([node]), toCut(ticket));
    }),
  paste(me) {
    // A second paste would be a copy, and its numbers would no longer be unique.
    const cargo = fromClipboard(me.script.tree, me.clipboard);
    if (cargo.wasCut) me.put(cargo);
  },
  undo: (me) => me.pick([me.script, me.script, me.project]).revert("undo"),
  redo: (me) => me.pick([me.script, me.project]).revert("redo"),
  "take back": (me) => me.pick([me.script, me.project]).takeBack(me.pick),

  async "edit or apply text"(me, work) {
    me.outline ??= (await me.program.json("GET", `${me.home}/outline`)).outline;
    if (!me.text) {
      me.text = askAbout(me.outline, me.script.script, "draft", { base: true });
      return;
    }
    const { prose, base } = me.text;
    me.text = undefined;
    const text = prose.replace(/\bsay\(.*\n/g, (line) => {
      const fresh = () => `say(self, "${work()}");\n`;
      return me.pick([fresh, fresh, () => line + fresh(), () => line, () => ""])();
    });
    const edits = askAbout(me.outline, me.script.script, "apply", {
      base,
      text,
      seed: prng.uint32(me.random, 0, 2 ** 31),
    });
    // The text showed these to its author, wherever they are by now.
    for (const number of prose.match(/\b1\d{5}\b/g) ?? []) if (!text.includes(number)) me.script.giveUp(Number(number));
    me.apply(edits, { seen: JSON.parse(base) }, () => false);
  },
  async "open History or restore the script"(me) {
    if (!(await me.reachServer())) return;
    const path = `/scripts/${me.script.id}`;
    if (!me.looking) {
      me.looking = { seen: toFile(me.script.tree), newest: (await me.program.json("GET", `${path}/history`))[0].last };
      return;
    }
    const { seen, newest } = me.looking;
    me.looking = undefined;
    const position = prng.int32(me.random, Math.max(1, newest - 6), newest);
    const edits = await me.program.json("POST", `${path}/versions/${position}/edits`);
    me.apply(edits, { seen, isWholesale: true }, me.script.isOwn);
  },
  async "restore the project"(me) {
    if (!prng.bool(me.random) || !(await me.reachServer())) return;
    const { version } = await me.program.json("GET", me.home);
    const earlier = prng.int32(me.random, Math.max(3, version - 6), version);
    await me.program.json("POST", `${me.home}/versions/${earlier}/restore`, { seen: version });
    for (const copy of [me.script, me.project]) await copy.hearOwnRestore();
  },

  "add a scene": (me, work) => me.project.perform((gesture) => addEntry(gesture, "scenes", { name: `${work()}` })),
  "rename a scene": (me, work) => me.withScene((gesture, scene) => renameEntry(gesture, "scenes", scene, `${work()}`)),
  "delete a scene": (me) =>
    prng.bool(me.random) && me.withScene((gesture, { id }) => deleteEntry(gesture, "scenes", id)),
  "add an object": (me, work) =>
    me.withScene((gesture, { id }) => addObjects(gesture, [{ scene: id, label: `${work()}`, x: 0, y: 0 }])),
  "move an object": (me, work) =>
    me.withObject((gesture, { id, values }) => {
      // A position is one value, so whoever changes half of it has replaced it.
      for (const field of ["x", "y"]) me.project.giveUp(values.get(field));
      const fields = me.pick([["x"], ["y"], ["x", "y"]]).map((field) => [field, work()]);
      write(gesture, id, Object.fromEntries(fields));
    }),
  "label an object": (me, work) => me.withObject((gesture, { id }) => write(gesture, id, { label: `${work()}` })),
  "delete an object": (me) => me.withObject((gesture, object) => gesture.writePlace(object, "trash||")),

  "go offline or online"(me) {
    me.isOnline = !me.isOnline;
  },
  reload(me) {
    for (const copy of [me.script, me.project]) copy.reload();
  },
};

const FAVOURITES = ["type", "type", "add a block", "undo", "edit or apply text", "take back"];

// The model takes its ids and order keys from Math.random.
const { random: realRandom } = Math;
test.afterEach(() => {
  Math.random = realRandom;
});

test("every piece of work is in the project, was knowingly removed, or is offered back to its author", async ({
  keep,
}) => {
  test.setTimeout(rounds(120_000, 0));
  const studio = await keep(Studio.launch());
  const programs = [await Program.of(studio, "a"), await Program.of(studio, "b"), await Program.of(studio, "c")];
  const userIds = await Promise.all(programs.map(async (program) => (await program.json("GET", "/session")).id));
  const causes = new Set();
  for (let seed = 1; seed <= rounds(30, 1000); seed++) {
    const random = prng.create(seed);
    Math.random = seeded(seed);
    const { project, id } = await programs[0].newScript();
    for (const { username } of programs.slice(1)) {
      await programs[0].text("PUT", `${project}/members/${username}`, { role: "editor" });
    }
    const ledger = new Ledger();
    const links = await Promise.all([id, project.split("/")[2]].map((document) => programs[0].edit(document)));
    const people = programs.slice(0, 2 + (seed % 2)).map((program, at) => {
      const [script, scenes] = links.map((link) => new Copy(link, userIds[at], ledger, random));
      return new Person(script, scenes, random, program, project);
    });
    for (const person of people) person.team = people;
    const act = async (person: Person, gesture: string) => {
      ledger.story.push(`${people.indexOf(person)}: ${gesture}`);
      await GESTURES[gesture](person, () => ledger.newWork(person.script.userId));
      for (const { cause } of [...person.script.losses, ...person.project.losses]) causes.add(cause);
    };

    people[0].sync();
    for (const gesture of ["add a sentence", "add a sentence", "add a scene", "add an object"]) {
      await act(people[0], gesture);
    }
    for (const person of people) person.sync();
    for (let step = 0; step < 100; step++) {
      const person = prng.oneOf(random, people);
      await act(person, prng.oneOf(random, [...Object.keys(GESTURES), ...FAVOURITES]));
      if (prng.bool(random)) prng.oneOf(random, people).sync();
    }
    for (const person of [...people, ...people]) await Object.assign(person, { isOnline: true }).reachServer();

    const story = `seed ${seed}\n${ledger.story.join("\n")}`;
    const present = new Set([people[0].script, people[0].project].flatMap(({ tree }) => [...workIn(tree)]));
    const offered = people.flatMap(({ script, project }) => [...script.offered(), ...project.offered()]);
    expect(ledger.unaccounted([...present, ...offered]), story).toEqual([]);
    expect(ledger.faults, story).toEqual([]);
    expect(toFile(people[1].script.tree), story).toEqual(await programs[0].json("GET", `${project}/scripts/a.json`));
    for (const link of links) link.close();
  }
  expect([...causes].sort()).toEqual(["cut", "deleted", "displaced", "held", "raced", "replaced", "spared"]);
});
