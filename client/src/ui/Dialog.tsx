import { type ReactNode, useId, useLayoutEffect, useRef } from "react";
import { Form, type FormProps, Input } from "./Form";
import { Icon } from "./Icon";
import { createStore } from "./store";

/** A modal dialog, open for as long as it is mounted. */
export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current as HTMLDialogElement;
    dialog.showModal();
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.select();
    // A control that leaves the page drops the focus. Only the topmost dialog can take it, as the rest are inert.
    const removals = new MutationObserver(() => document.activeElement === document.body && dialog.focus());
    removals.observe(document.body, { childList: true, subtree: true });
    return () => {
      removals.disconnect();
      // Closing before it leaves the page gives the focus back to where it was.
      dialog.close();
    };
  }, []);
  return (
    <dialog className="dialog plain" aria-labelledby={id} ref={ref} tabIndex={-1} onClose={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
      <button type="button" className="button quiet square dismiss" aria-label="Close" onClick={onClose}>
        <Icon name="close" />
      </button>
    </dialog>
  );
}

type Question = Pick<FormProps, "submit" | "danger" | "run"> & { title: string; body: ReactNode };

const asked = createStore<Question | undefined>(undefined);
export const dismissQuestion = (): void => asked.set(undefined);

/** Shows a form in a dialog, which closes once `run` has succeeded. */
export const ask = (question: Question): void => asked.set(question);

interface NameQuestion {
  title: string;
  submit: string;
  name?: string;
  help?: string;
  run(name: string): unknown;
}

export const askName = ({ name, help, run, ...question }: NameQuestion): void =>
  ask({
    ...question,
    body: <Input label="Name" name="name" defaultValue={name} help={help} required />,
    run: (read) => run(read("name").trim()),
  });

export function QuestionDialog() {
  const question = asked.use();
  if (!question) return null;
  const { title, body, run, ...form } = question;
  const answer: FormProps["run"] = async (read) => {
    await run(read);
    // The answer may have led to another question.
    if (asked.get() === question) dismissQuestion();
  };
  return (
    <Dialog key={title} title={title} onClose={dismissQuestion}>
      <Form {...form} run={answer} onCancel={dismissQuestion}>
        {body}
      </Form>
    </Dialog>
  );
}
