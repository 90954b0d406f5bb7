import { useEffect } from "react";
import { hold } from "../stage/play/useRun";
import type { Class } from "./queries";

/** Pauses and mutes a student's games as their teacher says. Gives whether they are paused. */
export function useHold(group: Class | undefined): boolean {
  const isStudent = group?.role === "student";
  const [paused, muted] = [isStudent && group.paused, isStudent && group.muted];
  useEffect(() => {
    hold.set({ paused, muted });
    return () => hold.set({});
  }, [paused, muted]);
  return paused;
}
