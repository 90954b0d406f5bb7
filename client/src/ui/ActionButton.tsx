import type { ComponentProps } from "react";
import { attempt } from "./toast";

/** A button that waits for its action. A failure shows as a toast. */
export const ActionButton = ({ run, ...button }: { run(): unknown } & ComponentProps<"button">) => (
  <button type="button" className="button" onClick={() => attempt(run)} {...button} />
);
