import { useEffect, useState } from "react";

const QUIET_MS = 250;

/** The value, once it has stopped changing for a moment: what to check or look up while someone types. */
export function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), QUIET_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
