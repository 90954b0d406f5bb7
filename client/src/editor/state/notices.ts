import { messageOf } from "../../ui/words";
import type { Session } from "./session";
import { NOTICES } from "./topics";

const PASSING_MS = 6000;

interface Notice {
  key: string;
  text: string;
}

/** What the editor has to say: to everyone, or only to a screen reader. */
export class Notices {
  shown: Notice[] = [];
  spoken = "";

  constructor(private session: Session) {}

  announce(text: string): void {
    // A live region is silent when its text has not changed.
    this.spoken = text === this.spoken ? `${text}\u00a0` : text;
    this.session.signals.emit([NOTICES]);
  }

  /** Shows a remark that goes away by itself. */
  tell(text: string): void {
    this.show({ key: text, text });
    setTimeout(() => this.dismiss(text), PASSING_MS);
  }

  fail(what: string, error: unknown): void {
    this.show({ key: what, text: `${what} ${messageOf(error)}` });
  }

  /** Shows why an undo or a redo did not simply work, until the next change. Without a text, it takes that away. */
  explainRevert(text?: string): void {
    if (text) this.show({ key: "revert", text });
    else this.dismiss("revert");
  }

  dismiss(key: string): void {
    if (!this.shown.some((notice) => notice.key === key)) return;
    this.shown = this.shown.filter((notice) => notice.key !== key);
    this.session.signals.emit([NOTICES]);
  }

  private show(notice: Notice): void {
    this.shown = [...this.shown.filter(({ key }) => key !== notice.key), notice];
    this.session.signals.emit([NOTICES]);
  }
}
