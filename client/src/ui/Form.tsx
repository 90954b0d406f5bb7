import { type ComponentProps, type ReactNode, type SubmitEvent, useId, useState } from "react";
import { useStanding } from "./failures";
import { Icon } from "./Icon";
import { attempt, supersede } from "./toast";
import { messageOf } from "./words";

/** Gives what was typed or chosen in the field with this name. */
export type Read = (name: string) => string;

export interface FormProps {
  /** The submit button's label. */
  submit: string;
  danger?: boolean;
  /** If it fails, the form keeps what was typed, and shows why until that is changed. */
  run(read: Read): unknown;
  onCancel?(): void;
  /** Lays the fields and the button out on one line. */
  inline?: boolean;
  children?: ReactNode;
}

export function Form({ submit, danger, run, onCancel, inline, children }: FormProps) {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  const failure = useStanding(error);
  const onSubmit = async (event: SubmitEvent<HTMLFormElement>): Promise<void> => {
    event.preventDefault();
    if (busy) return;
    const form = event.currentTarget;
    const values = new FormData(form);
    setBusy(true);
    setError(undefined);
    try {
      await supersede(() => run((name) => String(values.get(name) ?? "")));
      // What was typed meanwhile is the start of the next entry.
      if (String([...new FormData(form)]) === String([...values])) form.reset();
    } catch (error) {
      if (form.isConnected) setError(error);
      // Its dialog was closed meanwhile, and the user believes that it worked.
      else void attempt(() => Promise.reject(new Error(`“${submit}” did not go through. ${messageOf(error)}`)));
    }
    setBusy(false);
  };
  return (
    <form className={inline ? "form inline" : "form"} onSubmit={onSubmit} onInput={() => setError(undefined)}>
      {children}
      {failure !== undefined && <Note tone="error">{messageOf(failure)}</Note>}
      <div className="buttons">
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        <button type="submit" className={`button primary${danger ? " destructive" : ""}`} aria-disabled={busy}>
          {submit}
        </button>
      </div>
    </form>
  );
}

interface Labels {
  label: string;
  help?: ReactNode;
}

/** Ties a label, and a line of help, to the control that `children` draws. */
function Labelled({ label, help, children }: Labels & { children(tie: object): ReactNode }) {
  const id = useId();
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      {children({ id, "aria-describedby": help ? `${id}-help` : undefined })}
      {help && <small id={`${id}-help`}>{help}</small>}
    </div>
  );
}

export function Input({ label, help, ...input }: Labels & ComponentProps<"input">) {
  return (
    <Labelled label={label} help={help}>
      {(tie) => <input className="input" autoComplete="off" {...tie} {...input} />}
    </Labelled>
  );
}

export function TextArea({ label, help, ...area }: Labels & ComponentProps<"textarea">) {
  return (
    <Labelled label={label} help={help}>
      {(tie) => <textarea className="input" {...tie} {...area} />}
    </Labelled>
  );
}

export function Select({ label, help, ...select }: Labels & ComponentProps<"select">) {
  return (
    <Labelled label={label} help={help}>
      {(tie) => <select className="input" {...tie} {...select} />}
    </Labelled>
  );
}

/** The options of a select, from their values to their labels. */
export const options = (labels: Record<string, string>): ReactNode =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

/** Keeps tablets from "correcting" names and code. */
export const VERBATIM = { autoCapitalize: "none", autoCorrect: "off", spellCheck: false };

export function Note({ tone, children }: { tone: "error" | "hint"; children: ReactNode }) {
  return (
    <div className={`callout ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon name={tone === "error" ? "alert" : "hint"} />
      <div>{children}</div>
    </div>
  );
}
