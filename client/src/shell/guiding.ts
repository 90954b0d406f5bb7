import { navigate } from "wouter/use-browser-location";
import { useKept } from "../local/kept";

/** How far this person is in the guide to a first game. Closing it keeps their place. */
export function useGuide() {
  const [{ step, isOpen } = { step: 0, isOpen: false }, keep] = useKept<{ step: number; isOpen: boolean }>("guide");
  return {
    step,
    isOpen,
    open(): void {
      keep({ step, isOpen: true });
      if (step === 0) navigate("/projects");
    },
    go: (to: number): void => keep({ step: to, isOpen: true }),
    close: (): void => keep({ step, isOpen: false }),
    finish: (): void => keep(undefined),
  };
}
