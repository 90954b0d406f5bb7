import { useEffect, useState } from "react";
import { watchCause } from "../api/causes";

/** The error, for as long as its cause stands. */
export function useStanding<E>(error: E): E | undefined {
  const [passed, setPassed] = useState<E>();
  useEffect(() => watchCause(error, () => setPassed(error)), [error]);
  return error === passed ? undefined : error;
}
