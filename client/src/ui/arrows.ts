import type { KeyboardEvent } from "react";

/** Moves the focus among the children of a menu or a row of tabs, and gives the one that it went to. */
export function followArrows(event: KeyboardEvent, back: string, forth: string): HTMLElement | undefined {
  const items = [...event.currentTarget.children] as HTMLElement[];
  const at = items.indexOf(event.target as HTMLElement);
  const index = { [back]: at - 1, [forth]: (at + 1) % items.length, Home: 0, End: -1 }[event.key];
  if (index === undefined) return undefined;
  event.preventDefault();
  items.at(index)?.focus();
  return items.at(index);
}
