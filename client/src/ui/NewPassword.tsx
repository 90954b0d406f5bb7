import { useState } from "react";
import { Input, VERBATIM } from "./Form";

/** A field named `password`, which can be shown, since nobody can email a mistyped one back. */
export function NewPassword({ label }: { label: string }) {
  const [shown, setShown] = useState(false);
  return (
    <>
      <Input
        label={label}
        name="password"
        type={shown ? "text" : "password"}
        help="At least 8 characters. A few words work well."
        autoComplete="new-password"
        required
        {...VERBATIM}
      />
      <label className="line-up">
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} /> Show what I type
      </label>
    </>
  );
}
