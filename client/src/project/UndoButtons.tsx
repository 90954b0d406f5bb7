import { useEffect, useEffectEvent } from "react";
import { Revert } from "../ui/Revert";
import { attempt, dismissToast, toast } from "../ui/toast";
import type { ProjectDocument } from "./document";

interface Props {
  document: ProjectDocument;
  /** Only the keys work. */
  hidden?: boolean;
  /** For a page on which the change may not show, such as one made in the scene editor. */
  tells?: boolean;
}

/** Undo and Redo for the project's lists and scenes, by button and by key. */
export function UndoButtons({ document, hidden, tells }: Props) {
  document.version.use();
  const { history } = document;
  const revert = (direction: "undo" | "redo"): Promise<void> =>
    attempt(async () => {
      const step = await history.revert(direction);
      if (!step) return;
      if (step.message) toast(step.message);
      else if (tells) toast(direction === "undo" ? `Undone: ${step.label}.` : `Done again: ${step.label}.`);
      else dismissToast();
    });
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const key = event.key?.toLowerCase();
    const isTyping = (event.target as HTMLElement).closest("input:not([type=checkbox], [type=color]), dialog");
    if (isTyping || !(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return;
    event.preventDefault();
    void revert(key === "y" || event.shiftKey ? "redo" : "undo");
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  if (hidden) return null;
  return (["undo", "redo"] as const).map((direction) => (
    <Revert key={direction} direction={direction} next={history.next(direction)} onClick={() => revert(direction)} />
  ));
}
