import { Note } from "../../ui/Form";
import { cannotUse, type Upload, useUnusable } from "../art/uploads";
import type { Run } from "./run";

const SHOWN = 3;

/** Says which of a game's images and sounds cannot be shown or played. A visitor knows them only by their ids. */
export function UnusableNotes({ run, nameOf }: { run: Run; nameOf?(upload: Upload): string | undefined }) {
  const unusable = useUnusable(run.base, run.status.use()?.uploads);
  return unusable.slice(0, SHOWN).map((upload) => (
    <Note tone="error" key={`${upload.shelf} ${upload.id}`}>
      <p>{cannotUse(nameOf?.(upload) ?? upload.id, upload)}</p>
    </Note>
  ));
}
