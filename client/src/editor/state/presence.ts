import type { Awareness } from "y-protocols/awareness";
import { isBlockItem, kindOf } from "../../model/file";
import type { Node } from "../../model/node";
import { type Target, targetKey, targetOf } from "../../model/placing";
import { COLORS, colorIndex } from "../../ui/people";
import type { Person, Visitor } from "../props";
import type { Session } from "./session";
import { CARRY, PEERS, SELECTION } from "./topics";

/** The server takes 4 KB of presence at most. */
const MOST_IDS = 40;
const SEND_EVERY_MS = 80;

/** What a person's editor tells the others. */
interface State {
  selection: string[];
  /** The nodes being moved, and the kind of the first. */
  moving: string[];
  kind?: string;
  /** The key of the place that they are over. */
  over?: string;
  /** The node that they are looking at. */
  at?: string;
}

interface Peer extends State {
  user: Person;
}

/** Where the others are in this script, and telling them where I am. */
export class Presence {
  peers: Peer[] = [];
  private awareness: Awareness;
  private mine: State = { selection: [], moving: [] };
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private session: Session) {
    const ids = (nodes: Iterable<Node> = []): string[] => [...nodes].slice(0, MOST_IDS).map((node) => node.id);
    this.awareness = session.connection.provider.awareness;
    this.awareness.on("change", (_changes: unknown, origin: unknown) => origin !== "local" && this.read());
    session.signals.subscribe(SELECTION, () => {
      const selection = ids(session.selection);
      this.send({ selection, at: selection.at(-1) ?? this.mine.at });
    });
    session.signals.subscribe(CARRY, () => {
      const item = session.carried?.items[0];
      const kind = item && isBlockItem(item) ? kindOf(item) : undefined;
      this.send({ moving: ids(session.carried?.nodes), kind, over: undefined });
    });
  }

  /** Everyone in the project, me first, with the script that they are in. */
  get people(): Visitor[] {
    const { user, people, scriptId } = this.session.host;
    const here = [user, ...this.peers.map((peer) => peer.user)].map((person) => ({ ...person, script: scriptId }));
    const everyone = [...here, ...people.filter((person) => person.script !== scriptId)];
    return everyone.filter((person, index) => everyone.findIndex(({ id }) => id === person.id) === index);
  }

  /** The same on every screen, and different for each of the first few people in a script. */
  colorOf(userId: string): string {
    const here = new Set([this.session.host.user.id, ...this.peers.map((peer) => peer.user.id)]);
    const taken = new Set<number>();
    for (const id of [...[...here].sort(), userId]) {
      let index = colorIndex(id);
      while (taken.size < COLORS.length && taken.has(index)) index = (index + 1) % COLORS.length;
      if (id === userId) return COLORS[index] as string;
      taken.add(index);
    }
    return "";
  }

  /** Who is moving a node, or else has it selected. */
  on(node: Node): Peer[] {
    return this.peers.filter((peer) => peer.moving.includes(node.id) || peer.selection.includes(node.id));
  }

  over(key: string): Peer | undefined {
    return this.peers.find((peer) => peer.over === key);
  }

  lookAt(node: Node | undefined): void {
    const selected = this.session.tree.find(this.mine.selection.at(-1));
    const inView = this.session.viewport.inView(selected);
    this.send({ at: (inView ? selected : node)?.id });
  }

  hover(target: Target | undefined): void {
    this.send({ over: target && targetKey(target) });
  }

  private send(change: Partial<State>): void {
    const before = JSON.stringify(this.mine);
    this.mine = { ...this.mine, ...change };
    if (JSON.stringify(this.mine) === before) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      if (this.awareness.getLocalState()) this.awareness.setLocalState(this.mine);
    }, SEND_EVERY_MS);
  }

  private read(): void {
    // Only `user` comes from the server; the rest is whatever the other client sent.
    const text = (value: unknown): string | undefined => (typeof value === "string" ? value : undefined);
    const texts = (value: unknown): string[] => (Array.isArray(value) ? value.flatMap((item) => text(item) ?? []) : []);
    const marks = (): Set<string> =>
      new Set(
        this.peers.flatMap(({ user, selection, moving, over }) => [
          ...selection.map((id) => `${id}|${user.id}`),
          ...moving.map((id) => `${id}|${user.id}|moving`),
          ...(over ? [`${over}|${user.id}`, `${targetOf(over).before}|${user.id}|above`] : []),
        ]),
      );
    const places = (): string[] => this.peers.flatMap((peer) => peer.over ?? []);
    const [before, placesBefore] = [marks(), places()];
    const count = this.peers.length;
    this.peers = [...this.awareness.getStates().values()]
      .filter((state) => state.user && state.user.id !== this.session.host.user.id)
      .map(({ user, selection, moving, kind, over, at }) => ({
        user,
        selection: texts(selection),
        moving: texts(moving),
        kind: text(kind),
        over: text(over),
        at: text(at),
      }));
    const after = marks();
    // Colours can change when someone comes or goes.
    const changed = [...before, ...after].filter(
      (mark) => count !== this.peers.length || before.has(mark) !== after.has(mark),
    );
    const nodes = changed.flatMap((mark) => this.session.tree.find(mark.split("|")[0])?.id ?? []);
    this.session.signals.emit(new Set([...nodes, ...placesBefore, ...places(), PEERS]));
  }
}
