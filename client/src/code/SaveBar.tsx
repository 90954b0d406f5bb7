import { merge } from "node-diff3";
import { useMemo } from "react";
import { ask } from "../ui/Dialog";
import { Note } from "../ui/Form";
import { useStanding } from "../ui/failures";
import { Icon } from "../ui/Icon";
import type { OpenFile } from "./useFile";

export const askToDiscard = (discard: () => void): void =>
  ask({
    title: "Discard your changes?",
    body: <p>What you changed since the last save is thrown away.</p>,
    submit: "Discard",
    danger: true,
    run: discard,
  });

/** Whether a file is saved, and the buttons that save it or go back. */
export function SaveBar({ open }: { open: OpenFile }) {
  const { draft, saving, overtaken, discard, save } = open;
  const canSave = draft !== undefined && !saving && !overtaken;
  return (
    <>
      <span className="line-up muted" role="status">
        {draft ? (
          saving ? (
            "Saving…"
          ) : (
            "Not saved"
          )
        ) : (
          <>
            <Icon name="check" /> Saved
          </>
        )}
      </span>
      {draft && (
        <button type="button" className="button" onClick={() => askToDiscard(discard)}>
          Discard
        </button>
      )}
      <button type="button" className="button primary" aria-disabled={!canSave} onClick={() => canSave && save()}>
        Save
      </button>
    </>
  );
}

/** Says why a file was not saved, and offers the ways on when someone else changed it first. */
export function SaveTrouble({ open, keepMine = () => open.rebase(open.text) }: { open: OpenFile; keepMine?(): void }) {
  const refusal = useStanding(open.refusal);
  if (open.overtaken) return <Overtaken open={open} keepMine={keepMine} />;
  return refusal && <Note tone="error">Not saved. {refusal.message}</Note>;
}

function Overtaken({ open, keepMine }: { open: OpenFile; keepMine(): void }) {
  const { draft, stored, text, rebase, discard } = open;
  const base = draft?.base;
  const combined = useMemo(() => {
    if (!base || !stored) return undefined;
    const { conflict, result } = merge(text, base.text, stored.text, { stringSeparator: /\r?\n/ });
    return conflict ? undefined : result.join("\n");
  }, [text, base, stored]);
  return (
    <Note tone="hint">
      <p>
        <b>Someone else {stored ? "saved" : "deleted"} this file while you were editing it.</b>{" "}
        {combined !== undefined
          ? "You changed different lines, so both can stay."
          : stored && "You changed the same lines. Look at their version, and copy over what you need."}
      </p>
      {stored && (
        <details>
          <summary>Their version</summary>
          <textarea className="input their-version" aria-label="Their version" value={stored.text} readOnly />
        </details>
      )}
      <div className="line-up">
        {combined !== undefined && (
          <button type="button" className="button primary" onClick={() => rebase(combined)}>
            Combine both
          </button>
        )}
        <button type="button" className="button" onClick={keepMine}>
          Keep only mine
        </button>
        <button type="button" className="button" onClick={() => askToDiscard(discard)}>
          Discard mine
        </button>
      </div>
    </Note>
  );
}
