import { type CSSProperties, type ReactNode, useEffectEvent, useLayoutEffect, useRef } from "react";
import { ART_LOADED } from "./loading";
import { type Picture, paint, type Scenery } from "./paint";
import { spriteOf } from "./sprites";
import "./art.css";

const lessMotion = matchMedia("(prefers-reduced-motion: reduce)");

interface Props {
  picture: Picture;
  /** For a picture whose figures move without the component being drawn again. */
  onMove?(repaint: () => void): () => void;
}

/** Fills its parent, and stays sharp at any size. */
export function Canvas({ picture, onMove }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);
  const animation = useRef<{ time: number; timer?: ReturnType<typeof setTimeout> }>({ time: 0 }).current;
  const repaint = useEffectEvent((): void => {
    clearTimeout(animation.timer);
    if (!ref.current?.width) return;
    const moves = !(picture.isFrozen ?? lessMotion.matches);
    if (moves) animation.time = performance.now();
    const lasts = paint(ref.current, picture, animation.time);
    if (moves && lasts < Infinity) animation.timer = setTimeout(() => requestAnimationFrame(() => repaint()), lasts);
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: it is the picture that is painted
  useLayoutEffect(() => repaint(), [picture]);
  useLayoutEffect(() => onMove?.(repaint), [onMove]);
  useLayoutEffect(() => {
    const canvas = ref.current as HTMLCanvasElement;
    const listening = new AbortController();
    const sizes = new ResizeObserver(() => {
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      repaint();
    });
    sizes.observe(canvas);
    addEventListener(ART_LOADED, repaint, { signal: listening.signal });
    document.fonts.addEventListener("loadingdone", repaint, { signal: listening.signal });
    return () => {
      sizes.disconnect();
      listening.abort();
    };
  }, []);
  return <canvas className="stage-canvas" ref={ref} width={0} height={0} />;
}

/** A box with a scene's proportions. Inside a `stage-fit` it is as large as fits. */
export function Viewport({ scenery, children }: { scenery: Scenery; children: ReactNode }) {
  return (
    <div className="stage-frame" style={{ "--ratio": scenery.width / scenery.height } as CSSProperties}>
      {children}
    </div>
  );
}

/** Where a pointer is in a scene that fills an element, by default the one that got the event. */
export function pointIn(
  event: React.PointerEvent,
  { width, height }: Scenery,
  element = event.currentTarget,
): { x: number; y: number } {
  const box = element.getBoundingClientRect();
  return {
    x: ((event.clientX - box.left) / box.width - 0.5) * width,
    y: (0.5 - (event.clientY - box.top) / box.height) * height,
  };
}

interface SwatchProps {
  look: string;
  color?: string;
  image?: Picture["image"];
}

/** A look on its own, as an icon. */
export function Swatch({ look, color = "", image }: SwatchProps) {
  const [width, height] = spriteOf(look).size ?? [1, 1];
  const scale = 2 / Math.max(width, height);
  const label = look === "words" ? "Aa" : "";
  const size = label ? { width: 2.2, height: 1.6 } : { width: width * scale, height: Math.max(0.9, height * scale) };
  const looks = { look, color, label, ...size, speech: "", hidden: false, solid: false };
  const scenery = { width: 2.7, height: 2.7, background: "" };
  return (
    <span className="stage-swatch">
      <Canvas picture={{ scenery, figures: [{ looks, x: 0, y: 0, heading: 0 }], image }} />
    </span>
  );
}
