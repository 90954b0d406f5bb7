import { Icon } from "./Icon";

interface Props {
  direction: "undo" | "redo";
  /** What it would undo or redo. */
  next: string | undefined;
  /** Shows its word beside the arrow, where there is room. */
  worded?: boolean;
  onClick(): void;
}

export function Revert({ direction, next, worded, onClick }: Props) {
  const label = { undo: "Undo", redo: "Redo" }[direction];
  return (
    <button
      type="button"
      className={worded ? "button shrinks" : "button square"}
      title={next ? `${label}: ${next}` : `Nothing to ${direction}`}
      aria-label={label}
      aria-disabled={!next}
      data-repeats
      onClick={onClick}
    >
      <Icon name={direction} /> {worded && <span>{label}</span>}
    </button>
  );
}
