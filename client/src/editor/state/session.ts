import type { Catalog } from "../../model/catalog";
import { toItem } from "../../model/file";
import type { Gesture } from "../../model/gesture";
import { History } from "../../model/history";
import { type Loss, stands, takeBack } from "../../model/losses";
import { isInput, type Node } from "../../model/node";
import { outermost } from "../../model/outline";
import { type Cargo, isGone, JUST_ONCE, place, staysPut, type Target, TO_TRASH, welcome } from "../../model/placing";
import { applyPlan, type Plan, type PlanOutcome } from "../../model/plan";
import { applyEdits, type Diagnostic, type Fix } from "../../model/problems";
import type { Script } from "../../model/script";
import type { Signals } from "../../model/signals";
import { nameOf, say, sayTarget } from "../../model/speech";
import type { Tree } from "../../model/tree";
import type { Connection } from "../../sync/connection";
import { messageOf } from "../../ui/words";
import type { Wasm } from "../../wasm/module";
import type { EditorProps, Pins } from "../props";
import { Focus } from "./focus";
import { Marks } from "./marks";
import type { Popup } from "./menus";
import { Notices } from "./notices";
import { Presence } from "./presence";
import { CARRY, PANEL, POPUP, SELECTION, STATUS } from "./topics";
import { Typing } from "./typing";
import { Viewport } from "./viewport";

/** The editor's newest props, and what follows from them. */
export type Host = EditorProps & { catalog: Catalog; readOnly: boolean };

interface Carried extends Cargo {
  /** Held under a pointer, rather than picked up by a tap or a key. */
  dragged: boolean;
}

/** One visit to a script: everything that the editor knows besides the script itself. */
export class Session {
  readonly signals: Signals;
  readonly script: Script;
  readonly tree: Tree;
  readonly history: History;
  readonly viewport: Viewport;
  readonly focus: Focus;
  readonly typing = new Typing(this);
  readonly notices = new Notices(this);
  readonly marks = new Marks(this);
  readonly presence: Presence;

  selection: ReadonlySet<Node> = new Set();
  /** Taps add to the selection, as clicks do with Ctrl. */
  selectingMore = false;
  carried?: Carried;
  popup?: Popup;
  pins: Pins = new Map();
  /** The keys, messages and other names that the project uses. */
  names: readonly Wasm["ProjectName"][] = [];
  private problems = new Map<string, Diagnostic[]>();

  constructor(
    readonly connection: Connection,
    private latest: { current: Host },
  ) {
    this.script = connection.script;
    this.signals = this.script.signals;
    this.tree = this.script.tree;
    this.history = new History(this.script);
    this.viewport = new Viewport(this);
    this.focus = new Focus(this);
    this.presence = new Presence(this);
    connection.doc.on("afterTransaction", () => this.dropWhatIsGone());
    connection.doc.on("afterAllTransactions", () => this.typing.follow());
    connection.subscribe(() => this.signals.emit([STATUS]));
  }

  get host(): Host {
    return this.latest.current;
  }

  get catalog(): Catalog {
    return this.host.catalog;
  }

  get canEdit(): boolean {
    return !this.host.readOnly && this.connection.loaded && !this.connection.closure;
  }

  /** The selection in reading order, without what is inside other selected nodes. */
  get selected(): Node[] {
    return outermost([...this.selection]);
  }

  edit(label: string, make: (gesture: Gesture) => void, run?: unknown): void {
    if (this.canEdit && this.history.perform(label, make, run)) this.notices.explainRevert();
  }

  select(nodes: readonly Node[]): void {
    const before = this.selection;
    this.selection = new Set(nodes);
    if (nodes.length === 0) this.selectingMore = false;
    this.signals.emit([...[...before, ...nodes].map((node) => node.id), SELECTION]);
  }

  reveal(uid: string, { focus = false, slot }: { focus?: boolean; slot?: number | null } = {}): void {
    const node = this.tree.find(uid);
    if (!node) return;
    this.select([node]);
    if (focus) this.focus.go(slot ? `${uid}|${slot}` : uid);
    else this.focus.show(node);
  }

  /** Adds a node to the selection or takes it out. Blocks and sentences are never selected together. */
  toggle(node: Node): void {
    const others = [...this.selection].filter((other) => other !== node && other.isSentence === node.isSentence);
    this.select(this.selection.has(node) ? others : [...others, node]);
    this.notices.announce(`${this.selection.size} selected.`);
  }

  carry(carried: Carried | undefined): void {
    const nodes = [...(this.carried?.nodes ?? []), ...(carried?.nodes ?? [])];
    this.carried = carried;
    this.signals.emit([...nodes.map((node) => node.id), CARRY]);
  }

  welcomes(cargo: Cargo): (target: Target) => boolean {
    return welcome(this.tree, this.catalog, cargo);
  }

  /** Puts cargo somewhere as one gesture, says so, and moves on to it. Gives the nodes that are now there. */
  put(cargo: Cargo, target: Target): readonly Node[] {
    if (!this.canEdit || !this.welcomes(cargo)(target)) return [];
    const { tree, catalog } = this;
    const name = nameOf(catalog, cargo.items);
    let nodes = cargo.nodes ?? [];
    if (target.parent === TO_TRASH.parent) {
      this.focus.leave(nodes);
      const isCut = target.slot === "cut";
      this.edit(isCut ? `cut ${name}` : `delete ${name}`, (gesture) => place(gesture, catalog, cargo, target));
      this.notices.announce(isCut ? `Cut ${name}.` : `Deleted ${name}. Undo brings it back.`);
      return [];
    }
    const where = sayTarget(tree, catalog, target);
    const displaced = isInput(target.slot) ? tree.node(target.parent).inner(target.slot) : undefined;
    const neighbours = tree.node(target.parent).children();
    if (!staysPut(cargo, target)) {
      this.edit(`${cargo.nodes ? "move" : "add"} ${name}`, (gesture) => {
        nodes = place(gesture, catalog, cargo, target, this.viewport.page);
      });
    }
    const cameAlong = (node: Node): boolean =>
      node.kind === JUST_ONCE && !neighbours.includes(node) && !nodes.includes(node);
    if (nodes[0]?.parent?.children("then").some(cameAlong)) {
      this.notices.tell("“Just once” came with it, so that it does not repeat all the time. You can delete that.");
    }
    const sentence = nodes[0]?.lineage().find((node) => node.isSentence);
    const aside = displaced?.parent === tree.tray ? " The block that was there is with the loose blocks." : "";
    this.notices.announce(`Put ${name} ${where}.${aside} ${sentence ? say(catalog, toItem(sentence)) : ""}`);
    this.select(nodes);
    if (nodes[0]) this.focus.go(nodes[0].id);
    return nodes;
  }

  async revert(direction: "undo" | "redo"): Promise<void> {
    if (!this.canEdit) return;
    this.typing.end();
    this.carry(undefined);
    try {
      const step = await this.history.revert(direction);
      this.notices.explainRevert(step?.message);
      if (!step) this.notices.announce(`Nothing to ${direction}.`);
      else if (!step.message) this.notices.announce(`${direction === "undo" ? "Undid" : "Redid"}: ${step.label}.`);
      if (step?.node) this.focus.show(step.node);
    } catch (error) {
      this.notices.explainRevert(`Could not ${direction}. ${messageOf(error)}`);
    }
  }

  applyFix(fix: Fix): void {
    this.edit(fix.label, (gesture) => applyEdits(gesture, fix.edits));
    this.notices.announce(`Done: ${fix.label}.`);
  }

  applyPlan(label: string, plan: Plan): PlanOutcome {
    if (!this.canEdit) throw new Error("You can no longer edit this script, so nothing was changed.");
    this.typing.end();
    let isWhole = true;
    const step = this.history.perform(label, (gesture) => {
      applyPlan(gesture, plan);
      isWhole = !gesture.losses.some((loss) => stands(this.tree, loss));
    });
    return !isWhole ? "partly" : step ? "done" : "same";
  }

  takeBack(losses: readonly Loss[]): void {
    this.typing.end();
    this.edit("take back", (gesture) => takeBack(gesture, ...losses));
    const subject = losses.at(-1)?.subject ?? "";
    this.reveal(subject, { focus: true });
    if (losses.some((loss) => stands(this.tree, loss))) this.notices.tell("Some of that could not be put back.");
    else this.notices.announce("Done. Undo takes it back.");
  }

  open(popup: Popup | undefined): void {
    const anchors = [this.popup, popup].flatMap((shown) => shown?.anchor.split("|")[0] ?? []);
    this.popup = popup;
    this.signals.emit([...anchors, POPUP]);
  }

  setProblems(problems: readonly Diagnostic[]): void {
    const before = this.problems;
    this.problems = new Map();
    for (const problem of problems) {
      if (problem.uid) this.problems.set(problem.uid, [...(this.problems.get(problem.uid) ?? []), problem]);
    }
    this.redrawChanged(before, this.problems);
  }

  setPins(pins: Pins): void {
    const before = this.pins;
    this.pins = pins;
    this.redrawChanged(before, pins);
  }

  showComments(node: Node, wish: "read" | "write"): void {
    this.select([node]);
    this.signals.emit([PANEL]);
    this.host.onComments(wish);
  }

  /** A node's errors and hints. What is half typed is not held against it. */
  problemsOn(node: Node): Diagnostic[] {
    return this.typing.draft?.node === node
      ? []
      : [...(this.problems.get(node.id) ?? []), ...this.marks.faultsOn(node.id)];
  }

  private redrawChanged<T>(before: ReadonlyMap<string, T>, after: ReadonlyMap<string, T>): void {
    const changed = [...before.keys(), ...after.keys()].filter(
      (id) => JSON.stringify(before.get(id)) !== JSON.stringify(after.get(id)),
    );
    const nodes = changed.flatMap((id) => this.tree.find(id)?.lineage() ?? []);
    this.signals.emit(new Set(nodes.map((node) => node.id)));
  }

  private dropWhatIsGone(): void {
    const remaining = [...this.selection].filter((node) => node.visible);
    if (remaining.length < this.selection.size) this.select(remaining);
    if (this.popup && !this.tree.node(this.popup.anchor.split("|")[0] ?? "").visible) this.open(undefined);
    if (this.carried && isGone(this.carried)) {
      this.carry(undefined);
      this.notices.tell("Someone deleted what you were moving.");
    }
  }
}
