import { isBlockItem } from "../../model/file";
import { type Target, targetOf } from "../../model/placing";
import { afterRender } from "../state/focus";
import type { Session } from "../state/session";
import { CARRY, LAYOUT } from "../state/topics";

export interface Point {
  x: number;
  y: number;
}

interface Zone {
  element: HTMLElement;
  target: Target;
}

interface MeasuredZone extends Zone {
  box: DOMRect;
  /** For a gap, its whole row: dropping anywhere in a row goes to the nearest gap. */
  row?: DOMRect;
  /** For a gap that starts a strip, the end of the strip above, which is the same place. */
  tail?: DOMRect;
  scrolls: boolean;
}

/** How far off a drop may be, in pixels, and still count. */
const TOUCHING = 5;
const NEAR = 32;

const distance = ({ x, y }: Point, box: DOMRect): number =>
  Math.hypot(Math.max(box.left - x, 0, x - box.right), Math.max(box.top - y, 0, y - box.bottom));

const area = ({ width, height }: DOMRect): number => width * height;

function tailOf(gap: Element): DOMRect | undefined {
  const step = gap.parentElement;
  const above = step?.matches(".strip + .strip > .step:first-child") && step.parentElement?.previousElementSibling;
  const box = above ? above.lastElementChild?.getBoundingClientRect() : undefined;
  return box && new DOMRect(box.right, box.top, 0, box.height);
}

function least<T>(items: T[], measure: (item: T) => number): T | undefined {
  return items.reduce<T | undefined>((best, item) => (!best || measure(item) < measure(best) ? item : best), undefined);
}

/** The blocks after a gap make way, and only the step that holds the gap has them as siblings. */
function showOver(zone: Zone | undefined, isOver: boolean): void {
  zone?.element.toggleAttribute("data-over", isOver);
  if (zone?.element.matches(".step > .gap")) zone.element.parentElement?.toggleAttribute("data-parted", isOver);
}

/**
 * The places on screen that welcome what is being carried. They are lit by attributes that React does not know of, and
 * measured once, so that picking up redraws nothing and a pointer move is only arithmetic.
 */
export class Zones {
  lit: Zone[] = [];
  private current?: Zone;
  private measured?: { zones: MeasuredZone[]; view?: DOMRect };

  constructor(
    private session: Session,
    private root: HTMLElement,
  ) {}

  /** The canvas's box. */
  get view(): DOMRect | undefined {
    return this.measure().view;
  }

  attach(): () => void {
    const { signals } = this.session;
    const stops = [
      signals.subscribe(CARRY, () => this.light()),
      signals.subscribe(LAYOUT, () => this.session.carried && afterRender(() => this.light())),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Marks the place that a drop would go to. */
  mark(zone: Zone | undefined): void {
    if (zone?.element === this.current?.element) return;
    showOver(this.current, false);
    showOver(zone, true);
    this.current = zone;
    this.session.presence.hover(zone?.target);
  }

  /** The place meant by a pointer; `corner` is the left end of the block under it, which people also aim with. */
  at(pointer: Point, corner = pointer): Zone | undefined {
    const { view, zones: all } = this.measure();
    const overCanvas = view !== undefined && distance(pointer, view) === 0;
    const zones = all.filter((zone) => zone.scrolls === overCanvas);
    const touching = (point: Point): MeasuredZone | undefined =>
      least(
        zones.filter(({ box }) => distance(point, box) <= TOUCHING),
        ({ box }) => area(box),
      );
    const nearest = (among: MeasuredZone[]): MeasuredZone | undefined =>
      least(among, ({ box, tail = box }) => Math.min(distance(pointer, box), distance(pointer, tail)));
    if (!overCanvas) return touching(pointer);
    const sentences = !this.session.carried?.items.some(isBlockItem);
    // Rows lie within rows, and the innermost is meant.
    const rows = zones.flatMap(({ row }) => (row && distance(pointer, row) === 0 ? row : []));
    const innermost = least(rows, area);
    return (
      touching(pointer) ??
      nearest(zones.filter(({ row }) => row && row === innermost)) ??
      (sentences
        ? nearest(zones.filter(({ target }) => target.before || target.parent === "root"))
        : touching(corner)) ??
      nearest(zones.filter(({ box }) => distance(pointer, box) <= NEAR))
    );
  }

  light(): void {
    const { carried } = this.session;
    const before = this.lit;
    const welcomes = carried && this.session.welcomes(carried);
    const elements = carried ? [...this.root.querySelectorAll<HTMLElement>("[data-target]")] : [];
    this.lit = elements
      .map((element) => ({ element, target: targetOf(element.dataset.target ?? "") }))
      // A tap on the sidebar looks for a block; only a drag there deletes.
      .filter(({ target }) => welcomes?.(target) && (carried?.dragged || target.parent !== "trash"));
    const lit = new Set(this.lit.map((zone) => zone.element));
    for (const { element } of [...before, ...this.lit]) element.toggleAttribute("data-fits", lit.has(element));
    if (this.current && !lit.has(this.current.element)) this.mark(undefined);
    this.measured = undefined;
  }

  private measure(): { zones: MeasuredZone[]; view?: DOMRect } {
    if (this.measured) return this.measured;
    const { scroller } = this.session.viewport;
    const rows = new Map<Element, DOMRect>();
    const rowOf = (gap: Element): DOMRect | undefined => {
      const row = gap.closest(".row, .mouth, .values");
      if (row && !rows.has(row)) rows.set(row, row.getBoundingClientRect());
      return row ? rows.get(row) : undefined;
    };
    const zones = this.lit.map((zone) => ({
      ...zone,
      box: zone.element.getBoundingClientRect(),
      ...(zone.element.matches(".gap") && { row: rowOf(zone.element), tail: tailOf(zone.element) }),
      scrolls: scroller?.contains(zone.element) ?? false,
    }));
    this.measured = { zones, view: scroller?.getBoundingClientRect() };
    return this.measured;
  }
}
