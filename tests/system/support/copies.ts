// One person's copy of a document, and the books that say what became of each piece of work.

import * as prng from "lib0/prng";
import * as Y from "yjs";
import { Catalog } from "../../../client/src/model/catalog";
import { toFile } from "../../../client/src/model/file";
import { History } from "../../../client/src/model/history";
import { readList } from "../../../client/src/model/lists";
import { takeBack } from "../../../client/src/model/losses";
import { Script } from "../../../client/src/model/script";
import { twinOf } from "../../../client/src/model/work";
import type { Client } from "./client";

const FIRST_WORK = 100_000;

const block = (id, more) => ({ id, content: [{ id: 1, type: "ANY" }], placement_restrictions: {}, ...more });
export const catalog = new Catalog(
  {
    categories: [
      { id: "text", blocks: [block("say", { placement_restrictions: { section: "ACTION" } })] },
      { id: "math", blocks: [block("add", { argument: true, returns: "NUMBER" })] },
    ],
  },
  {},
);

export function objectsOf(tree) {
  const scenes = readList(tree, "scenes").map(({ id }) => id);
  return tree.tray.children().filter((node) => scenes.includes(node.values.get("scene")));
}

/** The work that someone who looked through the whole document would find. */
export function workIn(tree): Set<number> {
  const { sentences, loose = [] } = toFile(tree);
  const blocks = [...sentences, ...loose.filter((item) => item.category !== "object")];
  const scenes = [readList(tree, "scenes").map(({ name }) => name), objectsOf(tree).map(ownValues)];
  const text = JSON.stringify([blocks, scenes], (key, value) => (key === "uid" ? undefined : value));
  return new Set(text.match(/\b1\d{5}\b/g)?.map(Number));
}

const ownValues = ({ values }) => ["label", "x", "y"].map((field) => values.get(field));

export class Ledger {
  readonly authors = new Map<number, string>();
  readonly removed = new Set<number>();
  readonly story: string[] = [];
  readonly faults: string[] = [];

  newWork(author: string) {
    const work = FIRST_WORK + this.authors.size;
    this.authors.set(work, author);
    this.story.push(`  makes ${work}`);
    return work;
  }

  unaccounted(found: number[]) {
    return [...this.authors.keys()].filter((work) => !this.removed.has(work) && !found.includes(work));
  }
}

export class Copy {
  script: Script;
  history: History;
  private clients = new Set<number>();
  private stored = new Map();
  /** What I could see after each step on my undo stack. */
  private seenAfter = new Map<string, Set<number>>();

  /** Everyone reaches the server through one `link`, so that the seed decides who hears what, and when. */
  constructor(
    private link: Client,
    readonly userId: string,
    private ledger: Ledger,
    private random: prng.PRNG,
  ) {
    this.reload();
  }

  get id() {
    return this.link.provider.roomname;
  }

  get tree() {
    return this.script.tree;
  }

  get losses() {
    return [...this.stored.values()];
  }

  isOwn = (work: number) => this.ledger.authors.get(work) === this.userId;

  /** Only the document and the losses last, as in a browser. */
  reload() {
    const before = this.script?.doc;
    const doc = Object.assign(new Y.Doc(), { clientID: prng.uint32(this.random, 1, 2 ** 31) });
    this.clients.add(doc.clientID);
    this.stored = new Map(JSON.parse(JSON.stringify([...this.stored])));
    this.script = new Script(doc, { userId: this.userId, ever: this.clients, lately: this.clients }, this.stored);
    this.script.isApart = () => true;
    this.history = new History(this.script);
    if (before) Y.applyUpdate(doc, Y.encodeStateAsUpdate(before));
  }

  sync() {
    const [own, shared] = [this.script.doc, this.link.doc];
    Y.applyUpdate(shared, Y.encodeStateAsUpdate(own, Y.encodeStateVector(shared)));
    Y.applyUpdate(own, Y.encodeStateAsUpdate(shared, Y.encodeStateVector(own)));
  }

  /** Settles once the server and the link have the same. */
  saved() {
    return this.link.saved();
  }

  async hearOwnRestore() {
    const before = this.look();
    await this.saved();
    this.sync();
    this.noteRemoved(before, this.isOwn);
  }

  /** What goes out of my sight is knowingly removed, unless `isMeant` says otherwise. */
  perform(make, isMeant?: (work: number) => boolean) {
    const [before, label] = [this.look(), `step ${this.seenAfter.size}`];
    const lost = this.losses.flatMap(({ edits }) => edits);
    let made;
    this.history.perform(label, (gesture) => {
      made = gesture;
      make(gesture);
    });
    // A newer value of mine takes the place of my older one there, even if that was out of sight or is held back.
    const keys = [...made.values.keys(), ...made.losses.flatMap(({ edits }) => edits.map(({ key }) => key))];
    const givenUp = [
      ...lost
        .filter(({ key }) => key && [key, twinOf(key)].some((it) => it && keys.includes(it)))
        .map(({ value }) => value),
      ...[...made.values.values()].map(({ before }) => before),
      ...[...made.places.values()].map(({ after }) => this.script.maps.values.get(after.split("|", 2).join("|"))),
    ]
      .map(Number)
      .filter(this.isOwn);
    this.noteRemoved(before, (work) => givenUp.includes(work) || (isMeant?.(work) ?? before.shown.has(work)));
    this.seenAfter.set(label, workIn(this.tree));
  }

  async revert(direction: "undo" | "redo") {
    const [before, label] = [this.look(), this.history.next(direction)];
    if (!label) return;
    await this.history.revert(direction);
    const gone = this.noteRemoved(before, this.isOwn);
    const later = gone.filter((work) => !this.isOwn(work) && !this.seenAfter.get(label).has(work));
    if (later.length > 0) this.ledger.faults.push(`${direction} took ${later}, which came after its step`);
    this.seenAfter.set(label, workIn(this.tree));
  }

  giveUp(work: number) {
    this.ledger.removed.add(work);
  }

  takeBack(pick) {
    const loss = pick(this.losses);
    if (!loss) return;
    this.perform((gesture) => takeBack(gesture, loss));
    if (this.stored.has(loss.id)) this.ledger.faults.push(`${loss.id} could not be taken back`);
  }

  /** My work that taking back one loss or another would bring into view. */
  offered(): number[] {
    return this.losses.flatMap((loss) => {
      const trial = new Script(new Y.Doc());
      Y.applyUpdate(trial.doc, Y.encodeStateAsUpdate(this.script.doc));
      trial.edit((gesture) => takeBack(gesture, loss));
      return [...workIn(trial.tree)].filter(this.isOwn);
    });
  }

  private look() {
    return { shown: workIn(this.tree), offered: this.offered() };
  }

  private noteRemoved(before: ReturnType<Copy["look"]>, isMeant: (work: number) => boolean) {
    const { shown, offered } = this.look();
    const withdrawn = before.offered.filter((work) => !offered.includes(work));
    const gone = [...new Set([...before.shown, ...withdrawn])].filter((work) => !shown.has(work));
    for (const work of gone.filter(isMeant)) this.ledger.removed.add(work);
    if (gone.length > 0) this.ledger.story.push(`  takes away ${gone}`);
    return gone;
  }
}
