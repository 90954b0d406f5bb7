import { type ComponentProps, useState } from "react";
import { Input, VERBATIM } from "./Form";

/** A field named `password`, which can be shown: children copy long ones, and nobody can email a mistyped one back. */
export function Password(input: ComponentProps<typeof Input>) {
  const [shown, setShown] = useState(false);
  return (
    <>
      <Input name="password" type={shown ? "text" : "password"} required {...VERBATIM} {...input} />
      <label className="line-up">
        <input type="checkbox" checked={shown} onChange={() => setShown(!shown)} /> Show what I type
      </label>
    </>
  );
}

export const NewPassword = ({ label }: { label: string }) => (
  <Password label={label} help="At least 8 characters. A few words work well." autoComplete="new-password" />
);
