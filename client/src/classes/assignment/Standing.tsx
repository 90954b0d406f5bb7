import { studentsIn, type Tile } from "../queries";

/** How many students pass each check, which shows the step that the class needs help with. */
export function Standing({ checks, tiles }: { checks: string[]; tiles: Tile[] }) {
  const all = studentsIn(tiles);
  if (checks.length === 0 || all === 0) return null;
  return (
    <ul className="standing" aria-label="Students who pass each check">
      {checks.map((name, index) => {
        const passing = studentsIn(tiles.filter((tile) => tile.passed[index]));
        return (
          <li
            // biome-ignore lint/suspicious/noArrayIndexKey: a check is known by its place
            key={index}
            title={`${passing} of ${all} pass: ${name}`}
            style={{ backgroundSize: `${(100 * passing) / all}% 100%` }}
          >
            <b>{passing}</b> {name}
          </li>
        );
      })}
    </ul>
  );
}
