import { type Cargo, cargoOf } from "../../model/placing";
import { nameOf } from "../../model/speech";
import { isTextField } from "../state/focus";
import type { Session } from "../state/session";
import { LAYOUT } from "../state/topics";
import { putDown, templateAt } from "./carrying";
import type { Point, Zones } from "./zones";

/** How far a press must move to be a drag and not a tap. */
const THRESHOLD = { mouse: 4, finger: 9 };
/** Within this many pixels of the canvas's top or bottom, and after this long there, a drag scrolls it. */
const EDGE = 56;
const EDGE_DELAY_MS = 200;
const TOP_SPEED = 1.4;

interface Press {
  id: number;
  source: HTMLElement;
  start: Point;
  at: Point;
  /** From the source's top left corner to the pointer. */
  grab: Point;
  height: number;
  dragging: boolean;
}

/** Dragging with a mouse, a pen or a finger. */
export class Drag {
  /** The click that ends a drag is not a tap. */
  justDragged = false;
  private press?: Press;
  private frame?: number;

  constructor(
    private session: Session,
    private zones: Zones,
    private ghost: HTMLElement,
  ) {}

  attach(root: HTMLElement, signal: AbortSignal): () => void {
    root.addEventListener("pointerdown", (event) => this.down(event), { signal });
    // On the window, since the element that was pressed may be redrawn or scrolled out of the page.
    addEventListener("pointermove", (event) => this.move(event), { signal });
    for (const type of ["pointerup", "pointercancel"] as const)
      addEventListener(type, (event) => this.up(event), { signal });
    return this.session.signals.subscribe(LAYOUT, () => this.press?.dragging && this.keepUp());
  }

  private down(event: PointerEvent): void {
    if (event.button !== 0 || !event.isPrimary) return;
    this.justDragged = false;
    const pressed = event.target as HTMLElement;
    const source = pressed.closest<HTMLElement>("[data-uid], [data-template]");
    if (!source || !this.session.canEdit || (isTextField(pressed) && pressed === document.activeElement)) return;
    // A finger on a sentence scrolls, unless it is on the handle.
    if (source.matches(".sentence") && event.pointerType !== "mouse" && !pressed.closest(".handle")) return;
    // So does one in a mouth, as a block that has one may fill the screen.
    const mouth = pressed.closest(".mouth:not(.pictured)");
    if (event.pointerType !== "mouse" && mouth?.parentElement === source) return;
    const box = source.getBoundingClientRect();
    const { height } = source.querySelector(":scope > .line")?.getBoundingClientRect() ?? box;
    const start = { x: event.clientX, y: event.clientY };
    const grab = source.matches(".sentence") ? { x: 18, y: 18 } : { x: start.x - box.left, y: start.y - box.top };
    this.press = { id: event.pointerId, source, start, at: start, grab, height, dragging: false };
  }

  private move(event: PointerEvent): void {
    const { press, session } = this;
    if (press?.id !== event.pointerId) return;
    const last = press.at;
    press.at = { x: event.clientX, y: event.clientY };
    if (!press.dragging) {
      const [across, down] = [Math.abs(press.at.x - press.start.x), Math.abs(press.at.y - press.start.y)];
      const finger = event.pointerType !== "mouse";
      if (Math.hypot(across, down) < THRESHOLD[finger ? "finger" : "mouse"]) return;
      this.justDragged = true;
      const palette = finger && press.source.closest(".palette");
      // Blocks fill the sidebar, so a finger going straight up or down on one means to scroll.
      if (palette && across < Math.min(down / 2, 48)) {
        palette.scrollBy(0, last.y - press.at.y);
        return;
      }
      const cargo = this.cargoAt(press.source);
      if (!cargo) return;
      press.dragging = true;
      this.ghost.setPointerCapture(press.id);
      session.open(undefined);
      session.carry({ ...cargo, dragged: true });
      session.notices.announce(`Dragging ${nameOf(session.catalog, cargo.items)}. Escape cancels.`);
    }
    if (!session.carried) return;
    this.ghost.style.transform = `translate(${press.at.x - press.grab.x}px, ${press.at.y - press.grab.y}px)`;
    this.aim(press);
    if (this.edgeSpeed(press) !== 0) this.keepUp();
  }

  private up(event: PointerEvent): void {
    const { press } = this;
    if (press?.id !== event.pointerId) return;
    this.press = undefined;
    if (press.dragging) putDown(this.session, event.type === "pointerup" ? this.aim(press) : undefined);
  }

  private cargoAt(source: HTMLElement): Cargo | undefined {
    const { session } = this;
    const template = templateAt(source);
    if (template) return { items: [template] };
    const node = session.tree.find(source.dataset.uid);
    return node && cargoOf(session.selection.has(node) ? session.selected : [node]);
  }

  private aim({ at, grab, height }: Press) {
    const zone = this.zones.at(at, { x: at.x - grab.x, y: at.y - grab.y + height / 2 });
    this.zones.mark(zone);
    return zone?.target;
  }

  /** Pixels a millisecond by which to scroll the canvas. */
  private edgeSpeed({ at }: Press): number {
    const view = this.zones.view;
    if (!view || at.x < view.left || at.x > view.right || at.y > view.bottom + EDGE / 4) return 0;
    const edge = Math.min(EDGE, view.height / 5);
    const depth = Math.max(at.y - view.bottom + edge, 0) - Math.max(view.top + edge - at.y, 0);
    return Math.sign(depth) * Math.min((depth / edge) ** 2, 1) * TOP_SPEED;
  }

  /** While the pointer is still, the canvas may scroll or change beneath it. */
  private keepUp(): void {
    if (this.frame !== undefined) return;
    const start = performance.now();
    let last = start;
    const step = (): void => {
      this.frame = undefined;
      const { press, session } = this;
      if (!press?.dragging || !session.carried) return;
      this.aim(press);
      const [speed, now] = [this.edgeSpeed(press), performance.now()];
      if (speed === 0) return;
      if (now - start > EDGE_DELAY_MS) session.viewport.scroller?.scrollBy(0, speed * Math.min(now - last, 50));
      last = now;
      this.frame = requestAnimationFrame(step);
    };
    this.frame = requestAnimationFrame(step);
  }
}
