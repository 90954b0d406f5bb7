import { type ComponentProps, type MouseEvent, useState } from "react";
import { attempt } from "./toast";

/** A button that waits for its action, so that pressing it twice does it once. A failure shows as a toast. */
export function ActionButton({ run, ...button }: { run(): unknown } & ComponentProps<"button">) {
  const [busy, setBusy] = useState(false);
  const press = async ({ detail: clicks }: MouseEvent): Promise<void> => {
    // A quick action may put another button under the second click of a double click.
    if (busy || clicks > 1) return;
    setBusy(true);
    await attempt(run);
    setBusy(false);
  };
  return <button type="button" className="button" aria-disabled={busy} onClick={press} {...button} />;
}
