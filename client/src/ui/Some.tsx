import { type ReactNode, useState } from "react";

interface Props<T> {
  items: readonly T[];
  /** How many show at first. Each press doubles it. */
  first?: number;
  className?: string;
  children(item: T, index: number): ReactNode;
}

/** A list that draws only its start until asked for more, so that thousands of items cost no more than a few. */
export function Some<T>({ items, first = 100, className, children }: Props<T>) {
  const [wanted, setWanted] = useState(0);
  const limit = Math.max(first, wanted);
  return (
    <>
      <ul className={className}>{items.slice(0, limit).map(children)}</ul>
      {items.length > limit && (
        <button type="button" className="button quiet show-more" onClick={() => setWanted(limit * 2)}>
          Show more ({(items.length - limit).toLocaleString()} left)
        </button>
      )}
    </>
  );
}
