import type { ReactNode } from "react";
import { Icon } from "../ui/Icon";
import { useEditing } from "./context";
import type { Owner } from "./layout";

const LABELS: Record<string, string> = {
  width: "Width",
  height: "Height",
  heading: "Angle",
  look: "Look",
  label: "Words on it",
  color: "Colour",
  solid: "Solid",
  hidden: "Hidden",
};

/** Marks a field if the object has its own value there, in place of its prefab's. */
export function Overridable({ owner, field, children }: { owner: Owner; field: string; children: ReactNode }) {
  const isOverridden = useEditing().document.overrides(owner).includes(field);
  return <div className={isOverridden ? "overridden" : undefined}>{children}</div>;
}

/** The fields in which an object does not follow its prefab, each with a way to make it follow again. */
export function Overrides({ uid }: { uid: string }) {
  const { document } = useEditing();
  const fields = document.overrides(uid);
  if (fields.length === 0) return null;
  const reset = (fields: string[]): void =>
    document.set("reset to the prefab", uid, Object.fromEntries(fields.map((field) => [field, undefined])));
  return (
    <fieldset className="overrides">
      <legend>These do not follow the prefab. Press one to reset it.</legend>
      {fields.map((field) => {
        const label = LABELS[field] ?? field.slice("wb:".length);
        return (
          <button
            type="button"
            className="button"
            key={field}
            aria-label={`Reset ${label}`}
            onClick={() => reset([field])}
          >
            <Icon name="restart" /> {label}
          </button>
        );
      })}
      {fields.length > 1 && (
        <button type="button" className="button quiet" onClick={() => reset(fields)}>
          Reset all
        </button>
      )}
    </fieldset>
  );
}
