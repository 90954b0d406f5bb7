import { toItem } from "../../model/file";
import { type Loss, takeBack } from "../../model/losses";
import type { Node } from "../../model/node";
import { nameOf, sayInput } from "../../model/speech";
import { messageOf } from "../../ui/words";
import type { Session } from "./session";
import { NOTICES } from "./topics";

const PASSING_MS = 6000;

interface Notice {
  key: string;
  text: string;
  action?: { label: string; run(): void };
  /** What was deleted. If someone brings it back, the notice goes. */
  missing?: Node;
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

  lost(loss: Loss): void {
    const { session } = this;
    const run = (): void => {
      if (loss.type === "value" && !loss.node.visible) {
        this.tell("That block has been deleted since.");
        return;
      }
      session.typing.end();
      session.edit("take back", (gesture) => takeBack(gesture, loss));
      session.select([loss.node]);
      session.focus.go(loss.node.id);
      this.announce("It is back.");
    };
    const key = loss.type === "value" ? `${loss.node.id}|${loss.field}` : loss.node.id;
    const missing = loss.type === "deleted" ? loss.node : undefined;
    this.show({ key, missing, text: this.describe(loss), action: { label: "Take it back", run } });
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

  private describe(loss: Loss): string {
    const { catalog } = this.session;
    const name = loss.node.isSentence ? "a sentence" : nameOf(catalog, [toItem(loss.node)]);
    if (loss.type === "value") {
      const slot = catalog.slot(loss.node.kind, loss.field);
      const mine = slot ? sayInput(catalog, slot, loss.value) : String(loss.value).slice(0, 80);
      return `Someone changed ${name} at the same time as you, so your “${mine}” was replaced.`;
    }
    return {
      deleted: `Someone deleted ${name} that you were working on.`,
      moved: `Someone moved ${name} somewhere else at the same time as you.`,
      displaced: `Someone filled the same slot as you, so your ${name} is with the loose blocks.`,
    }[loss.type];
  }
}
