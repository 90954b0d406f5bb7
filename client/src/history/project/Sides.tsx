import type { ReactNode } from "react";
import type { Pair } from "./queries";

interface Props<T> {
  pair: Pair;
  before: T | null | undefined;
  after: T | null | undefined;
  children(side: T, version: number): ReactNode;
}

/** Something before and after, side by side. A version that is compared with itself shows once. */
export function Sides<T>({ pair: { from, to }, before, after, children }: Props<T>) {
  const draw = (caption: string, side: T | null | undefined, version: number) => (
    <figure>
      {from !== to && <figcaption>{caption}</figcaption>}
      {side ? children(side, version) : <p className="muted">It was not there.</p>}
    </figure>
  );
  return (
    <div className="sides">
      {from !== to && draw("Before", before, from)}
      {draw("After", after, to)}
    </div>
  );
}
