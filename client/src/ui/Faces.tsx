import type { Schemas } from "../api/client";
import { COLORS, colorIndex, initials } from "./people";

type Person = Schemas["Person"];

const MOST_FACES = 4;

/** Decoration: the person's name must stand beside it. */
export function Face({ person }: { person: Person }) {
  return (
    <span className="face" style={{ background: COLORS[colorIndex(person.id)] }} aria-hidden="true">
      {initials(person.name)}
    </span>
  );
}

/** Who is somewhere right now. */
export function Faces({ people }: { people: readonly Person[] }) {
  const distinct = [...new Map(people.map((person) => [person.id, person])).values()];
  if (distinct.length === 0) return null;
  const label = `Here now: ${distinct.map(({ name }) => name).join(", ")}`;
  return (
    <span className="faces" role="img" aria-label={label} title={label}>
      {distinct.slice(0, MOST_FACES).map((person) => (
        <Face key={person.id} person={person} />
      ))}
      {distinct.length > MOST_FACES && <span className="face">+{distinct.length - MOST_FACES}</span>}
    </span>
  );
}
