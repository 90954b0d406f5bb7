import type { Connection } from "../sync/connection";
import type { Wasm } from "../wasm/module";

const MAPS = ["kinds", "places", "values"] as const;

const afterPaint = (work: () => void): unknown => requestAnimationFrame(() => setTimeout(work));

/** A document that this tab has open, and what was written to it since the compiler last heard. */
export class HeldDocument {
  /** The keys in each map. Without them, the compiler needs the whole document. */
  private written?: Record<(typeof MAPS)[number], Set<string>>;
  private isPainted = false;

  constructor(
    private key: string,
    readonly connection: Connection,
    onChange: () => void,
  ) {
    for (const name of MAPS) {
      connection.script.maps[name].observe(({ keysChanged }) => {
        for (const key of keysChanged) this.written?.[name].add(key);
        onChange();
      });
    }
    let before = this.state;
    const review = (): void => {
      if (before !== this.state) onChange();
      before = this.state;
      if (!connection.loaded || this.isPainted) return;
      afterPaint(() => {
        this.isPainted = true;
        review();
      });
    };
    connection.subscribe(review);
    review();
  }

  get state(): "here" | "coming" | "out of reach" {
    const { loaded, status } = this.connection;
    if (this.isPainted) return "here";
    return loaded || status === "connecting" ? "coming" : "out of reach";
  }

  /** For when the compiler has lost its copy. */
  startOver(): void {
    this.written = undefined;
  }

  takeWrites(): Wasm["DocumentWrites"] | undefined {
    const { written, connection } = this;
    if (this.state !== "here" || (written && MAPS.every((name) => written[name].size === 0))) return undefined;
    this.written = { kinds: new Set(), places: new Set(), values: new Set() };
    const [kinds, places, values] = MAPS.map((name) => {
      const map = connection.script.maps[name];
      return Object.fromEntries([...(written?.[name] ?? map.keys())].map((key) => [key, map.get(key) ?? null]));
    });
    return { key: this.key, is_whole: !written, kinds, places, values } as Wasm["DocumentWrites"];
  }
}
