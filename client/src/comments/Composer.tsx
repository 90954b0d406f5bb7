import { type ReactNode, type Ref, useState } from "react";
import { Form, TextArea } from "../ui/Form";

interface Props {
  label: string;
  submit: string;
  text: string;
  autoFocus?: boolean;
  ref?: Ref<HTMLTextAreaElement>;
  onChange(text: string): void;
  /** If it fails, the text stays. */
  send(): Promise<unknown>;
  onCancel?(): void;
  /** Stands beneath the text. */
  children?: ReactNode;
}

export function Composer({ label, submit, text, autoFocus, ref, onChange, send, onCancel, children }: Props) {
  // Sending ends by emptying the box, which must not take newer words with it.
  const [isSending, setSending] = useState(false);
  const run = (): Promise<unknown> => {
    setSending(true);
    return send().finally(() => setSending(false));
  };
  return (
    <Form submit={submit} run={run} onCancel={onCancel}>
      <TextArea
        label={label}
        rows={2}
        value={text}
        readOnly={isSending}
        autoFocus={autoFocus}
        ref={ref}
        onChange={({ target }) => onChange(target.value)}
        onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) => {
          if (key === "Enter" && (ctrlKey || metaKey)) currentTarget.form?.requestSubmit();
        }}
      />
      {children}
    </Form>
  );
}
