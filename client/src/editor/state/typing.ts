import { isShortEnough, type Node, type Scalar } from "../../model/node";
import { DECIMAL_MARK, readTyped } from "../../model/numbers";
import type { Session } from "./session";
import { DRAFT } from "./topics";

interface Draft {
  node: Node;
  field: string;
  text: string;
  /** What the text means, and what the field held before. */
  value: Scalar | undefined;
  original: Scalar | undefined;
}

/**
 * The text in the field being typed in. Every keystroke is written to the script at once, but the field shows this
 * text rather than the script's, so that neither tidying ("0," to 0) nor another person's edit disturbs it.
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
    this.draft = { node, field, text: String(value ?? ""), value, original: value };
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
    draft.value = node.isSentence ? text || undefined : readTyped(text, slotType, DECIMAL_MARK);
    this.write(draft.value);
    this.changed(node);
  }

  /** Enter: what is in the field stands, even over what someone wrote meanwhile. */
  confirm(): void {
    this.write(this.draft?.value);
    this.end();
  }

  cancel(): void {
    const { draft } = this;
    if (!draft) return;
    const untouched = draft.node.values.get(draft.field) === draft.value;
    draft.value = undefined;
    if (untouched) this.write(draft.original);
    this.end();
  }

  end(): void {
    const { draft } = this;
    if (!draft) return;
    this.draft = undefined;
    const { node, field, value, original } = draft;
    if (value !== undefined && value !== original && node.visible && node.values.get(field) !== value) {
      this.session.notices.lost({ type: "value", node, field, value });
    }
    this.changed(node);
  }

  private write(value: Scalar | undefined): void {
    const { draft, session } = this;
    if (!draft) return;
    session.notices.dismiss(`${draft.node.id}|${draft.field}`);
    session.edit("typing", (gesture) => gesture.setValue(draft.node, draft.field, value), draft);
  }

  private changed(node: Node): void {
    this.session.signals.emit([...node.lineage().map((around) => around.id), DRAFT]);
  }
}
