/** A list this short is quicker to read than to search. */
const FEW = 8;

interface Props {
  label: string;
  /** How many things there are to search. */
  among: number;
  value: string;
  onChange(value: string): void;
}

export function Search({ label, among, value, onChange }: Props) {
  if (among <= FEW && value === "") return null;
  return (
    <input
      className="input"
      type="search"
      aria-label={label}
      placeholder={label}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
