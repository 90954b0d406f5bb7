import { type ComponentProps, type PointerEvent, useRef, useState } from "react";
import { pointIn, Swatch } from "../stage/art/Canvas";
import { useEditing } from "./context";
import type { Fields } from "./layout";

/** How far a press must move, in pixels, to be a drag. */
const THRESHOLD = 8;
/** Where a press puts an object: near the middle, at the first of these that is free. */
const SPOTS = [0, -3, 3, -6, 6].flatMap((y) => [0, 3, -3, 6, -6, 9, -9].map((x) => ({ x, y })));

interface Props extends ComponentProps<"button"> {
  /** Of the new object. */
  fields(): Fields;
  look: string;
  color?: string;
}

/** A button that adds an object when it is pressed, or where it is dragged to. */
export function Source({ fields, look, color, children, ...button }: Props) {
  const { document, scene, choose, image } = useEditing();
  const press = useRef<{ x: number; y: number; dragged?: boolean }>(undefined);
  const [held, setHeld] = useState<{ left: number; top: number }>();
  const add = (at: Fields): void => choose(document.add("add an object", { scene, ...at, ...fields() }));

  const pull = ({ clientX: left, clientY: top, buttons }: PointerEvent): void => {
    const from = press.current;
    if (!from || buttons === 0) return;
    from.dragged ||= Math.hypot(left - from.x, top - from.y) > THRESHOLD;
    if (from.dragged) setHeld({ left, top });
  };
  const drop = (event: PointerEvent): void => {
    const ground = window.document.elementFromPoint(event.clientX, event.clientY)?.closest(".scene-ground");
    if (!ground) return;
    const { x, y } = pointIn(event, document.scenery(scene), ground);
    add({ x: Math.round(x * 2) / 2 + 0, y: Math.round(y * 2) / 2 + 0 });
  };
  const addAnywhere = (): void => {
    const others = document.objects(scene).map((uid) => document.figure(uid));
    const isFree = ({ x, y }: { x: number; y: number }): boolean =>
      others.every((other) => Math.hypot(other.x - x, other.y - y) > 1);
    add(SPOTS.find(isFree) ?? { x: 0, y: 0 });
  };
  return (
    <button
      type="button"
      {...button}
      data-source
      onPointerDown={({ clientX: x, clientY: y, pointerId, currentTarget }) => {
        press.current = { x, y };
        currentTarget.setPointerCapture(pointerId);
      }}
      onPointerMove={pull}
      onPointerUp={drop}
      onLostPointerCapture={() => setHeld(undefined)}
      onClick={({ detail }) => (detail === 0 || !press.current?.dragged) && addAnywhere()}
    >
      {children}
      {held && (
        <span className="held-object" style={held}>
          <Swatch look={look} color={color} image={image} />
        </span>
      )}
    </button>
  );
}
