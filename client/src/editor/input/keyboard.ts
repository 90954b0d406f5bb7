import { isInput } from "../../model/node";
import { END_OF_SCRIPT, targetKey, targetOf } from "../../model/placing";
import { sayTarget } from "../../model/speech";
import { elementAt, isTextField, stopOf } from "../state/focus";
import { openInsert } from "../state/menus";
import type { Session } from "../state/session";
import { putDown } from "./carrying";
import { paste, placesAtHand } from "./clipboard";
import { commandsFor, openMenu } from "./commands";
import { neighbour } from "./navigation";
import { selectRange } from "./taps";
import type { Zones } from "./zones";

const KEY_NAMES: Partial<Record<string, string>> = {
  " ": "Space",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Backspace: "Delete",
};

const ARROWS = ["↑", "↓", "←", "→"];

/** Such as "Ctrl+Shift+Z". Ctrl stands for the command key too. */
function keyName(event: KeyboardEvent): string {
  const command = event.ctrlKey || event.metaKey;
  // With a Cyrillic or Greek layout, shortcuts go by the key's position.
  const key = command && /^\p{L}$/u.test(event.key) && event.key > "z" ? event.code.replace("Key", "") : event.key;
  const name = KEY_NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const shifted = event.shiftKey && (key.length > 1 || /\p{L}/u.test(key));
  return `${command ? "Ctrl+" : ""}${event.altKey ? "Alt+" : ""}${shifted ? "Shift+" : ""}${name}`;
}

/** The editor's keys. Each handler answers whether it used the key. */
export class Keyboard {
  constructor(
    private session: Session,
    private root: HTMLElement,
    private zones: Zones,
  ) {}

  attach(signal: AbortSignal): void {
    const onKey = (event: KeyboardEvent): void => {
      const target = event.target as HTMLElement;
      if (event.defaultPrevented || event.isComposing || !event.key || !this.isInEditor(target)) return;
      const key = keyName(event);
      const used = this.whileCarrying(key, target) || this.anywhere(key, target) || this.onCanvas(key, target, event);
      if (used) event.preventDefault();
    };
    const onPaste = (event: ClipboardEvent): void => {
      const target = document.activeElement as HTMLElement;
      if (!this.isInEditor(target) || isTextField(target) || target.isContentEditable || !this.session.canEdit) return;
      event.preventDefault();
      paste(this.session, event.clipboardData?.getData("text/plain"));
    };
    document.addEventListener("keydown", onKey, { signal });
    document.addEventListener("paste", onPaste, { signal });
  }

  private isInEditor(target: HTMLElement): boolean {
    return (target === document.body || this.root.contains(target)) && !target.closest("dialog, .popup");
  }

  private isOnCanvas(target: HTMLElement): boolean {
    return target === document.body || target.closest(".workspace") !== null;
  }

  private anywhere(key: string, target: HTMLElement): boolean {
    const { session, root } = this;
    const inOtherText = (isTextField(target) || target.isContentEditable) && stopOf(target) === undefined;
    if (key === "Ctrl+K") root.querySelector<HTMLElement>(".sidebar input")?.focus();
    else if (key === "F6" || key === "Shift+F6") this.nextRegion(target, key === "F6" ? 1 : -1);
    else if (key === "Ctrl+S" && !target.closest(".editor-panel"))
      session.notices.tell("There is no need to save: it happens as you go.");
    else if (key === "Ctrl+Z" && !inOtherText) void session.revert("undo");
    else if ((key === "Ctrl+Y" || key === "Ctrl+Shift+Z") && !inOtherText) void session.revert("redo");
    else return false;
    return true;
  }

  private nextRegion(target: HTMLElement, step: number): void {
    const regions = [...this.root.querySelectorAll<HTMLElement>("[data-region]")].filter((it) => it.offsetWidth > 0);
    const region = regions.at((regions.findLastIndex((region) => region.contains(target)) + step) % regions.length);
    const last = this.session.focus.node;
    if (region?.matches(".workspace") && last?.visible) this.session.focus.go(last.id);
    else region?.querySelector<HTMLElement>("button:enabled, input, [tabindex='0']")?.focus();
  }

  private whileCarrying(key: string, target: HTMLElement): boolean {
    const { session, zones } = this;
    if (!session.carried) return false;
    if (key === "Escape") {
      putDown(session, undefined);
      return true;
    }
    if (session.carried.dragged) return true;
    const here = zones.lit.find((zone) => zone.element === target);
    if (here && (key === "Enter" || key === "Space")) {
      putDown(session, here.target);
      return true;
    }
    const arrow = { Tab: "→", "Shift+Tab": "←" }[key] ?? key;
    if (!ARROWS.includes(arrow))
      return this.isOnCanvas(target) && !target.closest(".action-bar") && !key.includes("Ctrl");
    session.viewport.measure();
    zones.light();
    const places = zones.lit.map((zone) => zone.element);
    const atHand = placesAtHand(session).map((place) =>
      places.find((element) => element.dataset.target === targetKey(place)),
    );
    const next = target.closest(".workspace") ? neighbour(target, places, arrow) : (atHand.find(Boolean) ?? places[0]);
    const zone = zones.lit.find(({ element }) => element === next);
    const leavesCanvas = target.closest(".canvas") && !next?.closest(".sentence");
    // The next place may be in a sentence that is not drawn yet.
    if (leavesCanvas && session.viewport.scrollOn(arrow === "↑" || arrow === "←" ? -1 : 1)) return true;
    if (zone) {
      zone.element.focus({ preventScroll: true });
      zone.element.scrollIntoView({ block: "nearest", inline: "nearest" });
      zones.mark(zone);
      session.notices.announce(`Place it ${sayTarget(session.tree, session.catalog, zone.target)}.`);
    }
    return true;
  }

  private onCanvas(key: string, target: HTMLElement, event: KeyboardEvent): boolean {
    // A button of the header or the sidebar keeps the focus once it is pressed, and has no use for these keys.
    if (!this.isOnCanvas(target) && !target.closest(".editor-header, .sidebar")) return false;
    const { session } = this;
    const stop = stopOf(target);
    const node = session.focus.nodeAt(stop);
    if (key === "Ctrl+Enter" && stop && isInput(targetOf(stop).slot)) {
      openInsert(session, stop, targetOf(stop));
      return true;
    }
    if (isTextField(target)) return this.inField(key, target);
    const isButton = target.matches("button");
    if (isButton && (key === "Enter" || key === "Space")) return false;
    if (ARROWS.includes(key)) return this.step(target, key);
    const command = key !== "Ctrl+V" && commandsFor(session).find(({ keys }) => keys === key);
    const letter = [...event.key].length === 1 && key !== "Space" && !event.metaKey && event.ctrlKey === event.altKey;
    if (command) command.run();
    else if (key === "Enter" && node) openMenu(session, node);
    else if (key === "Escape") session.select([]);
    else if (key === "Ctrl+A")
      session.select(node?.isBlock ? session.viewport.siblings(node) : session.viewport.lines.map((line) => line.node));
    else if (key === "Home" || key === "End") this.jump(session.viewport.lines.at(key === "Home" ? 0 : -1)?.node.id);
    else if (ARROWS.includes(key.replace("Shift+", "")))
      this.extend(stop, key.endsWith("↓") || key.endsWith("→") ? 1 : -1);
    // Left to the browser, these would go back a page on a Mac.
    else if (ARROWS.includes(key.replace("Ctrl+", ""))) session.notices.announce("That cannot move any further.");
    else if (letter) this.typeToInsert(stop, event.key);
    else return false;
    return true;
  }

  private inField(key: string, field: HTMLInputElement | HTMLTextAreaElement): boolean {
    const { session } = this;
    const node = session.focus.nodeAt(stopOf(field));
    const multiline = field instanceof HTMLTextAreaElement;
    const atStart = field.selectionEnd === 0;
    const atEnd = field.selectionStart === field.value.length;
    if (!node) return false;
    if (key === "Escape") {
      session.typing.cancel();
      session.focus.go(node.id);
    } else if (key === "Enter" && (!multiline || node.isSentence)) {
      session.typing.end();
      const fields = node.isBlock ? [...(elementAt(node.id)?.querySelectorAll("input, textarea, .choice") ?? [])] : [];
      session.focus.go(stopOf(fields[fields.indexOf(field) + 1] ?? null) ?? node.id);
    } else {
      const leaves = { "←": atStart, "→": atEnd, "↑": atStart || !multiline, "↓": atEnd || !multiline }[key];
      return leaves === true && this.step(field, key);
    }
    return true;
  }

  private step(from: HTMLElement, arrow: string): boolean {
    const { session, root } = this;
    if (from.closest(".pages, .action-bar, .notices")) return false;
    const vertical = arrow === "↑" || arrow === "↓";
    // Up and down keep to one level: from sentence to sentence, or from row to row.
    const level = from.matches(".sentence") ? ".sentence" : ".step > .block, .gap.end, .sentence.folded";
    const selector = vertical
      ? `:is(${level}, .add-sentence, .tray li > [data-stop]):not(.values *)`
      : ":is(.canvas, .tray) [data-stop]";
    const stops = [...root.querySelectorAll<HTMLElement>(selector)];
    const next = stopOf(from) === undefined ? stops[0] : neighbour(from, stops, arrow);
    // Up from the top of a mouth leads to the block that it belongs to.
    const holder = arrow === "↑" ? from.closest(".mouth")?.parentElement : undefined;
    this.jump(stopOf(holder && !holder.contains(next ?? null) ? holder : (next ?? null)));
    return session.viewport.lines.length > 0 || next !== undefined;
  }

  private jump(stop: string | undefined): void {
    if (stop === undefined) return;
    if (this.session.selection.size > 1 && !this.session.selectingMore) this.session.select([]);
    this.session.focus.go(stop);
  }

  private extend(stop: string | undefined, step: number): void {
    const node = this.session.tree.find(stop);
    const next = node && this.session.viewport.beside(node, step);
    if (next && selectRange(this.session, next)) this.session.focus.go(next.id);
  }

  private typeToInsert(stop: string | undefined, letter: string): void {
    const [target = END_OF_SCRIPT] = placesAtHand(this.session);
    const anchor = stop ?? (elementAt(targetKey(target)) ? targetKey(target) : targetKey(END_OF_SCRIPT));
    this.session.focus.go(anchor);
    openInsert(this.session, anchor, target, letter);
  }
}
