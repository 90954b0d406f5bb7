import type { Gesture } from "../../model/gesture";
import { lossId } from "../../model/losses";
import { isShortEnough, type Node, type Scalar } from "../../model/node";
import { DECIMAL_MARK, readTyped } from "../../model/numbers";
import type { Session } from "./session";
import { DRAFT } from "./topics";

/** A caret that has rested this long was only left there, and others may correct what it typed. */
const FINISHED_AFTER_MS = 30_000;

interface Draft {
  node: Node;
  field: string;
  text: string;
  /** What the text means. */
  value: Scalar | undefined;
  /** What the field held before. */
  original: Scalar | undefined;
  /** What the field holds, unless someone else has written to it. */
  written: Scalar | undefined;
  lastKeyAt: number;
  isHeld?: boolean;
}

/**
 * The text in the field being typed in. Every keystroke is written to the script at once, but the field shows this
 * text rather than the script's, so that neither tidying ("0," to 0) nor another person's edit disturbs it. It also hides
 * that edit, so from then on the typing is held back, and is offered among the losses.
 */
export class Typing {
  draft?: Draft;

  constructor(private session: Session) {}

  textAt(node: Node, field: string): string | undefined {
    return this.draft?.node === node && this.draft.field === field ? this.draft.text : undefined;
  }

  /** Opens a field that is only shown while it has something in it, such as a sentence's note. */
  begin(node: Node, field: string): void {
    this.end();
    const value = node.values.get(field);
    this.draft = {
      node,
      field,
      text: String(value ?? ""),
      value,
      original: value,
      written: value,
      lastKeyAt: performance.now(),
    };
    this.changed(node);
  }

  type(node: Node, field: string, slotType: string, text: string): void {
    if (!isShortEnough(text)) {
      this.session.notices.tell("That text is too long. The most that fits is 64 KB, about 30 pages.");
      return;
    }
    if (this.textAt(node, field) === undefined) this.begin(node, field);
    const draft = this.draft as Draft;
    draft.text = text;
    draft.lastKeyAt = performance.now();
    draft.value = node.isSentence ? text || undefined : readTyped(text, slotType, DECIMAL_MARK);
    this.write(draft);
    this.changed(node);
  }

  cancel(): void {
    const { draft } = this;
    if (!draft) return;
    draft.value = draft.original;
    if (draft.isHeld) this.session.script.losses.delete(lossId("held", `${draft.node.id}|${draft.field}`));
    else if (!this.isOvertaken(draft)) this.write(draft);
    this.end();
  }

  end(): void {
    const { draft } = this;
    if (!draft) return;
    this.draft = undefined;
    this.changed(draft.node);
  }

  /** For after each change to the script, so that nothing is lost if the next key never comes. */
  follow(): void {
    const { draft } = this;
    if (!draft || draft.isHeld || !this.isOvertaken(draft)) return;
    if (performance.now() - draft.lastKeyAt > FINISHED_AFTER_MS) this.end();
    else if (draft.value !== draft.original) this.write(draft);
  }

  private isOvertaken({ node, field, written }: Draft): boolean {
    return node.values.get(field) !== written || node.inner(field) !== undefined;
  }

  private write(draft: Draft): void {
    const { node, field, value } = draft;
    draft.isHeld = this.isOvertaken(draft);
    if (!draft.isHeld) draft.written = value;
    const make = (gesture: Gesture): void => gesture.commit(node.id, { [`${node.id}|${field}`]: value }, draft.isHeld);
    this.session.edit("typing", make, draft);
  }

  private changed(node: Node): void {
    this.session.signals.emit([...node.lineage().map((around) => around.id), DRAFT]);
  }
}
