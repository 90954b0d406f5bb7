import type { Node } from "../../model/node";
import { type Line, outline, pagesOf } from "../../model/outline";
import { siblingsOf } from "../../model/placing";
import { OUTLINE } from "../../model/tree";
import type { Session } from "./session";
import { LAYOUT, WINDOW } from "./topics";

/** The height of a sentence that has never been on screen, and how far past the view sentences are drawn. */
const GUESSED_HEIGHT = 116;
const MARGIN = 120;

/**
 * Which sentences are drawn, and where. Only those near the view exist in the page. When heights or order change, the
 * scroll position is corrected so that what the person is looking at stays where it is.
 */
export class Viewport {
  page?: string;
  pages: string[] = [];
  readonly folded = new Set<string>();
  lines: Line[] = [];
  scroller?: HTMLElement;

  private list?: HTMLElement;
  private indexes = new Map<Node, number>();
  private tops = [0];
  private heights = new Map<Node, number>();
  private elements = new Map<Element, Node>();
  private scrollTop = 0;
  private height = innerHeight;
  private window = "";
  private observer = new ResizeObserver(() => {
    this.measure();
    // Drawing more sentences from within the observer would start it off again in the same frame.
    requestAnimationFrame(() => this.updateWindow());
  });

  constructor(private session: Session) {
    session.signals.subscribe(OUTLINE, () => this.readOutline());
  }

  /** The lines to draw: those near the view, and those around the focus, which must outlast scrolling away. */
  get drawn(): Line[] {
    const indexes = new Set(this.between(this.scrollTop - MARGIN, this.scrollTop + this.height + MARGIN));
    const focused = this.indexOf(this.session.focus.node);
    if (focused !== undefined) for (const step of [-1, 0, 1]) indexes.add(focused + step);
    return [...indexes].sort((a, b) => a - b).flatMap((index) => this.lines[index] ?? []);
  }

  /** The sentence in the middle of the view. */
  get middle(): Node | undefined {
    return this.lines[this.indexAt(this.scrollTop + this.height / 2)]?.node;
  }

  inView(node: Node | undefined): boolean {
    return this.between(this.scrollTop, this.scrollTop + this.height).includes(this.indexOf(node) ?? -1);
  }

  attach(scroller: HTMLElement, list: HTMLElement): () => void {
    this.scroller = scroller;
    this.list = list;
    list.style.height = `${this.tops.at(-1)}px`;
    const onScroll = (): void => {
      this.scrollTop = scroller.scrollTop;
      this.updateWindow();
      this.session.presence.lookAt(this.middle);
      this.session.signals.emit([LAYOUT]);
    };
    scroller.addEventListener("scroll", onScroll, { passive: true });
    this.observer.observe(scroller);
    return () => {
      scroller.removeEventListener("scroll", onScroll);
      this.observer.unobserve(scroller);
    };
  }

  mount(node: Node, element: HTMLElement): () => void {
    this.elements.set(element, node);
    this.position(element, node);
    this.observer.observe(element);
    return () => {
      this.elements.delete(element);
      this.observer.unobserve(element);
    };
  }

  /** Scrolls a view's height up or down, if there are sentences that way that are not in view. */
  scrollOn(direction: 1 | -1): boolean {
    if (this.lines.length === 0 || this.inView(this.lines.at(direction > 0 ? -1 : 0)?.node)) return false;
    this.scroller?.scrollBy(0, direction * this.height);
    return true;
  }

  /** False for a top-level sentence of another page than the one shown. */
  shows(node: Node): boolean {
    return this.page === undefined || node.parent !== this.session.tree.root || node.text("page") === this.page;
  }

  /** A node and its siblings, as far as they are shown. */
  siblings(node: Node): Node[] {
    return siblingsOf(node).filter((sibling) => this.shows(sibling) && sibling.isSentence === node.isSentence);
  }

  beside(node: Node, step: number): Node | undefined {
    const siblings = this.siblings(node);
    return siblings[siblings.indexOf(node) + step];
  }

  showPage(page: string | undefined): void {
    this.page = page;
    this.session.signals.emit([OUTLINE]);
    this.scroller?.scrollTo({ top: 0 });
  }

  fold(sentences: readonly Node[], folded: boolean): void {
    for (const { id } of sentences) this.folded[folded ? "add" : "delete"](id);
    this.session.signals.emit([...sentences.map((sentence) => sentence.id), OUTLINE]);
  }

  /** Undoes whatever hides a node: a folded sentence around it, or another page being shown. */
  expose(node: Node): void {
    const around = node.lineage().slice(1);
    const closed = around.filter((sentence) => this.folded.has(sentence.id));
    if (closed.length > 0) this.fold(closed, false);
    const top = around.at(-1) ?? node;
    if (!this.shows(top)) this.showPage(top.text("page"));
    this.updateWindow();
  }

  measure(): void {
    let changed = false;
    for (const [element, node] of this.elements) {
      const height = (element as HTMLElement).offsetHeight;
      changed ||= height !== (this.heights.get(node) ?? GUESSED_HEIGHT);
      this.heights.set(node, height);
    }
    this.height = this.scroller?.clientHeight ?? this.height;
    if (changed) this.reflow(this.lines);
    this.session.signals.emit([LAYOUT]);
  }

  /** The line of a sentence, or of the sentence around a block. */
  private indexOf(node: Node | undefined): number | undefined {
    const sentence = node?.lineage().find((around) => around.isSentence);
    return sentence && this.indexes.get(sentence);
  }

  private readOutline(): void {
    const { tree } = this.session;
    this.pages = pagesOf(tree);
    if (this.page !== undefined && !this.pages.includes(this.page)) {
      // A page that was renamed stays in view.
      const first = this.lines[0]?.node;
      this.page = first?.parent === tree.root ? first.text("page") : undefined;
    }
    this.reflow(outline(tree, (node) => this.shows(node), this.folded));
    this.updateWindow();
  }

  private reflow(lines: Line[]): void {
    const { scroller, session } = this;
    if (this.lines.length > 0) this.scrollTop = scroller?.scrollTop ?? 0;
    const inView = this.between(this.scrollTop, this.scrollTop + this.height);
    const focused = inView.filter((index) => index === this.indexOf(this.session.focus.node));
    // Someone idle at the very top should see what is added there.
    const anchors = [...focused, ...(this.scrollTop > 0 || session.carried ? inView : [])].map((index) => ({
      ...(this.lines[index] as Line),
      top: this.tops[index] as number,
    }));

    if (lines !== this.lines) this.indexes = new Map(lines.map((line, index) => [line.node, index]));
    this.lines = lines;
    let bottom = 0;
    this.tops = [0];
    for (const { node } of lines) {
      bottom += this.heights.get(node) ?? GUESSED_HEIGHT;
      this.tops.push(bottom);
    }
    if (this.list) this.list.style.height = `${bottom}px`;
    for (const [element, node] of this.elements) this.position(element as HTMLElement, node);

    for (const { node, path, top } of anchors) {
      const index = this.indexes.get(node);
      if (index === undefined || lines[index]?.path !== path) continue;
      if (scroller && this.tops[index] !== top) {
        scroller.scrollTop = this.scrollTop + (this.tops[index] as number) - top;
        this.scrollTop = scroller.scrollTop;
      }
      break;
    }
  }

  private position(element: HTMLElement, node: Node): void {
    element.style.top = `${this.tops[this.indexes.get(node) ?? 0]}px`;
  }

  private updateWindow(): void {
    const window = this.drawn.map((line) => line.node.id).join();
    if (window === this.window) return;
    this.window = window;
    this.session.signals.emit([WINDOW]);
  }

  private between(top: number, bottom: number): number[] {
    const first = this.indexAt(top);
    return this.lines.length === 0
      ? []
      : Array.from({ length: this.indexAt(bottom) - first + 1 }, (_, at) => first + at);
  }

  private indexAt(y: number): number {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.tops[middle] as number) <= y) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
