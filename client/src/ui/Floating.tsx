import { autoUpdate, computePosition, flip, hide, offset, type Placement, shift, size } from "@floating-ui/dom";
import { type HTMLAttributes, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";

const GAP = 6;
const MARGIN = 8;
/** With less room than this on either side, it covers its anchor. */
const LEAST_HEIGHT = 120;

interface Props extends HTMLAttributes<HTMLDivElement> {
  /** Asked at every render, since the anchor may be drawn anew. While there is none, the box stays where it is. */
  anchor(): Element | null | undefined;
  placement?: Placement;
  /** A mouse button or a finger went down on something else. */
  onPressOutside?(target: Node): void;
  /** The anchor has scrolled out of sight. */
  onAnchorHidden?(): void;
}

/** A box that hangs below its anchor, or above it where there is more room, and follows it about. */
export function Floating({
  anchor,
  placement = "bottom-start",
  onPressOutside,
  onAnchorHidden,
  className,
  ...rest
}: Props) {
  const ref = useRef<HTMLDivElement>(null);
  // A modal dialog covers all that is outside it, and Safari may clip what sticks out of it.
  const [dialog] = useState(() => anchor()?.closest("dialog") ?? undefined);

  useLayoutEffect(() => {
    const [to, box] = [anchor(), ref.current];
    if (!to || !box) return;
    return autoUpdate(to, box, async () => {
      if (to.isConnected && !(await place(box, to, placement, dialog))) onAnchorHidden?.();
    });
  });

  const onPress = useEffectEvent(({ target }: Event): void => {
    if (!ref.current?.contains(target as Node)) onPressOutside?.(target as Node);
  });
  useLayoutEffect(() => {
    addEventListener("pointerdown", onPress);
    return () => removeEventListener("pointerdown", onPress);
  }, []);

  const box = <div className={`floating ${className}`} ref={ref} {...rest} />;
  // At the end of the page it is in no landmark, unless it is a dialog itself.
  const placed = dialog || rest.role === "dialog" ? box : <aside aria-label="Menu">{box}</aside>;
  return createPortal(placed, dialog ?? document.body);
}

/** Gives whether the anchor is in sight. */
async function place(box: HTMLElement, anchor: Element, placement: Placement, boundary?: Element): Promise<boolean> {
  const room = { boundary, padding: MARGIN };
  const { x, y, middlewareData } = await computePosition(anchor, box, {
    strategy: "fixed",
    placement,
    middleware: [
      offset(GAP),
      flip({ ...room, crossAxis: false, flipAlignment: false }),
      size({
        ...room,
        apply({ availableHeight }) {
          box.style.maxHeight = `${Math.max(Math.floor(availableHeight), LEAST_HEIGHT)}px`;
        },
      }),
      shift({ ...room, crossAxis: true }),
      hide(),
    ],
  });
  box.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  return !middlewareData.hide?.referenceHidden;
}
