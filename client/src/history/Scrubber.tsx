import { Icon } from "../ui/Icon";

interface Props {
  position: number;
  newest: number;
  onMove(position: number): void;
}

/** Goes through every version of a script, from its first content to now. */
export function Scrubber({ position, newest, onMove }: Props) {
  const step = (label: string, to: number) => {
    const exists = to >= 1 && to <= newest;
    return (
      <button
        type="button"
        className={`button square ${to < position ? "earlier" : "later"}`}
        data-repeats
        aria-label={label}
        title={label}
        aria-disabled={!exists}
        onClick={() => exists && onMove(to)}
      >
        <Icon name="fold" />
      </button>
    );
  };
  const where = `${position.toLocaleString()} of ${newest.toLocaleString()}`;
  return (
    <div className="scrubber">
      {step("One step earlier", position - 1)}
      <input
        type="range"
        aria-label="Version"
        aria-valuetext={where}
        min={1}
        max={newest}
        value={position}
        onChange={({ target }) => onMove(target.valueAsNumber)}
      />
      {step("One step later", position + 1)}
      <small aria-hidden="true" style={{ minWidth: `${2 * newest.toLocaleString().length + 3}ch` }}>
        {where}
      </small>
    </div>
  );
}
