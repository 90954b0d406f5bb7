import { type CSSProperties, type KeyboardEvent, type PointerEvent, useId, useRef } from "react";
import { useDocumentHandle } from "../project/handle";
import { Canvas, pointIn, Viewport } from "../stage/art/Canvas";
import type { Figure } from "../stage/art/paint";
import { COLORS, colorIndex } from "../ui/people";
import { attempt } from "../ui/toast";
import { titleOf, useEditing } from "./context";
import { deleteObject } from "./deleting";
import type { Writing } from "./document";

/** Things land on half steps, or with Alt on tenths. */
const gridOf = ({ altKey }: { altKey: boolean }): number => (altKey ? 0.1 : 0.5);
const tidy = (steps: number): number => Math.round(steps * 1000) / 1000 + 0;
const within = (steps: number, side: number): number => tidy(Math.max(-side / 2, Math.min(steps, side / 2)));

const NUDGES: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** In pixels. Anything smaller is as easy to catch as if it were this size. */
const LEAST_GRIP = { mouse: 16, finger: 44 };

interface Drag {
  uid: string;
  before: Figure;
  from: { x: number; y: number };
  resizes: boolean;
  /** The object's place and size as the drag left them. Once someone else changes those, the drag is held back. */
  left: string;
  isStale?: boolean;
}

/** The scene, on which objects are chosen, moved and resized. */
export function Ground() {
  const { document, scene, chosen, choose, canEdit, image, problems } = useEditing();
  const handle = useDocumentHandle();
  const help = useId();
  const drag = useRef<Drag>(undefined);
  const scenery = document.scenery(scene);
  const figures = new Map(document.objects(scene).map((uid) => [uid, document.figure(uid)]));
  const picked = figures.get(chosen ?? "");

  const move = (uid: string, { x, y }: Figure, right: number, up: number, how: Writing): void =>
    document.set(
      "move an object",
      uid,
      { x: within(x + right, scenery.width), y: within(y + up, scenery.height) },
      how,
    );
  /** By its lower right corner. The opposite corner stays where it is. */
  const resize = (uid: string, { x, y, looks }: Figure, right: number, up: number, how: Writing): void => {
    const [width, height] = [Math.max(0.1, looks.width + right), Math.max(0.1, looks.height - up)].map(tidy) as [
      number,
      number,
    ];
    document.set(
      "resize an object",
      uid,
      { width, height, x: tidy(x + (width - looks.width) / 2), y: tidy(y - (height - looks.height) / 2) },
      how,
    );
  };

  const shapeOf = (uid: string): string => {
    const { x, y, width, height } = document.own(uid);
    return String([x, y, width, height]);
  };
  const press = (event: PointerEvent): void => {
    if (event.button !== 0) return;
    const from = pointIn(event, scenery);
    const resizes = (event.target as HTMLElement).matches(".scene-handle");
    const grip =
      (LEAST_GRIP[event.pointerType === "mouse" ? "mouse" : "finger"] * scenery.width) /
      event.currentTarget.clientWidth;
    const under = (least: number) =>
      [...figures].findLast(
        ([, { x, y, looks }]) =>
          Math.abs(from.x - x) * 2 <= Math.max(looks.width, least) &&
          Math.abs(from.y - y) * 2 <= Math.max(looks.height, least),
      );
    const [uid, before] = (resizes ? [chosen, picked] : (under(0) ?? under(grip))) ?? [];
    choose(uid);
    drag.current = uid && before && canEdit ? { uid, before, from, resizes, left: shapeOf(uid) } : undefined;
    event.currentTarget.setPointerCapture(event.pointerId);
  };
  const pull = (event: PointerEvent): void => {
    if (!drag.current) return;
    const [{ uid, before, from, resizes }, to, grid] = [drag.current, pointIn(event, scenery), gridOf(event)];
    const [right, up] = [to.x - from.x, to.y - from.y].map((steps) => Math.round(steps / grid) * grid) as [
      number,
      number,
    ];
    drag.current.isStale ||= shapeOf(uid) !== drag.current.left;
    (resizes ? resize : move)(uid, before, right, up, { run: drag.current, isStale: drag.current.isStale });
    drag.current.left = shapeOf(uid);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (!chosen || !picked) return;
    const [right, up] = NUDGES[event.key]?.map((way) => way * gridOf(event)) ?? [];
    if (event.key === "Escape") choose(undefined);
    else if (!canEdit) return;
    else if (right !== undefined && up !== undefined)
      (event.shiftKey ? resize : move)(chosen, picked, right, up, { run: `${chosen} ${event.shiftKey}` });
    else if (event.key === "Delete" || event.key === "Backspace")
      void attempt(() => deleteObject(handle, document, chosen));
    else if (event.key === "d" && (event.ctrlKey || event.metaKey)) choose(document.duplicate(chosen));
    else return;
    event.preventDefault();
  };

  const boxOf = ({ x, y, looks }: Figure): CSSProperties => ({
    left: `${(0.5 + (x - looks.width / 2) / scenery.width) * 100}%`,
    top: `${(0.5 - (y + looks.height / 2) / scenery.height) * 100}%`,
    width: `${(looks.width / scenery.width) * 100}%`,
    height: `${(looks.height / scenery.height) * 100}%`,
  });
  return (
    <>
      <div className="stage-fit">
        <Viewport scenery={scenery}>
          <Canvas picture={{ scenery, figures: [...figures.values()], image, editing: true }} />
          <div
            className="scene-ground"
            role="application"
            aria-label="Objects"
            aria-describedby={help}
            // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes its own keys
            tabIndex={0}
            onPointerDown={press}
            onPointerMove={pull}
            onLostPointerCapture={() => {
              drag.current = undefined;
            }}
            onKeyDown={onKey}
          >
            {[...figures].map(
              ([uid, figure]) =>
                problems.has(uid) && <span key={uid} className="scene-problem" style={boxOf(figure)} />,
            )}
            {document.peers().map(({ user, chosen }) => {
              const figure = figures.get(String(chosen));
              const color = { "--ring": COLORS[colorIndex(user.id)] };
              return (
                figure && (
                  <span key={`${user.id} ${chosen}`} className="scene-ring" style={{ ...boxOf(figure), ...color }}>
                    <b>{user.name}</b>
                  </span>
                )
              );
            })}
            {figures.size === 0 && canEdit && (
              <p className="scene-invitation">Drag something here from “Add an object”.</p>
            )}
            {picked && (
              <span className="scene-ring" style={boxOf(picked)}>
                {canEdit && <span className="scene-handle" />}
              </span>
            )}
          </div>
        </Viewport>
      </div>
      <small id={help}>
        {canEdit ? (
          <>
            Drag an object to move it, and its corner to resize it.{" "}
            <span className="by-mouse">Arrow keys move it too, and Ctrl+D duplicates.</span>
          </>
        ) : (
          "Press an object to see its properties."
        )}
      </small>
      <span className="visually-hidden" role="status">
        {chosen && picked && `${titleOf(document, chosen)} at ${picked.x}, ${picked.y}`}
      </span>
    </>
  );
}
