import type { Diagnostic } from "../../model/problems";
import type { Session } from "./session";

/** What a running game shows on the script: classes on its nodes, and faults beside its other problems. */
export class Marks {
  private classes = new Map<string, string>();
  private faults: readonly Diagnostic[] = [];

  constructor(private session: Session) {}

  classOf(uid: string): string {
    return this.classes.get(uid) ?? "";
  }

  faultsOn(uid: string): Diagnostic[] {
    return this.faults.filter((fault) => fault.uid === uid);
  }

  set(marks: readonly [uid: string, name: string][]): void {
    const before = this.classes;
    this.classes = new Map();
    for (const [uid, name] of marks) this.classes.set(uid, `${this.classOf(uid)} ${name}`);
    const all = [...before.keys(), ...this.classes.keys()];
    this.session.signals.emit(new Set(all.filter((uid) => before.get(uid) !== this.classes.get(uid))));
  }

  setFaults(faults: readonly Diagnostic[]): void {
    const nodes = [...this.faults, ...faults].flatMap(
      ({ uid }) => this.session.tree.find(uid ?? undefined)?.lineage() ?? [],
    );
    this.faults = faults;
    this.session.signals.emit(new Set(nodes.map((node) => node.id)));
  }
}
