import { ActionButton } from "./ActionButton";
import { Some } from "./Some";
import { toast } from "./toast";
import { showDate } from "./words";

interface Props {
  title: string;
  items: { id: string; name: string; deleted_at: number | null }[];
  /** Gives its name, if that may have changed on the way back. */
  restore(id: string): Promise<{ name: string }> | Promise<void>;
  when?(time: number): string;
  /** Asks whether to erase one for good. */
  purge?(item: { id: string; name: string }): void;
}

/** Deleted projects, scripts or files, folded away, each with its way back. */
export function Deleted({ title, items, restore, purge, when = (time) => `Deleted ${showDate(time)}` }: Props) {
  if (items.length === 0) return null;
  return (
    <details>
      <summary>
        {title} ({items.length})
      </summary>
      <Some items={items} className="rows">
        {({ id, name, deleted_at }) => (
          <li key={id}>
            <b className="wide">
              {name} <small>{when(deleted_at ?? 0)}</small>
            </b>
            <ActionButton
              aria-label={`Restore ${name}`}
              run={async () => toast(`Restored “${(await restore(id))?.name ?? name}”.`)}
            >
              Restore
            </ActionButton>
            {purge && (
              <button
                type="button"
                className="button danger"
                aria-label={`Erase ${name} for good`}
                onClick={() => purge({ id, name })}
              >
                Erase for good
              </button>
            )}
          </li>
        )}
      </Some>
    </details>
  );
}
