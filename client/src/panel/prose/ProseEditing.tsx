import { useMutation } from "@tanstack/react-query";
import { useMemo, useRef, useState } from "react";
import { useProject } from "../../api/project";
import { useUser } from "../../api/session";
import CodeEditor from "../../code/CodeEditor";
import { useCheckedText } from "../../code/marks";
import { follow, type Range } from "../../code/offsets";
import { askToDiscard } from "../../code/SaveBar";
import { useVocabulary } from "../../code/useVocabulary";
import { useEditor } from "../../editor";
import { useDraft } from "../../local/drafts";
import { UserStorage } from "../../local/storage";
import { randomText } from "../../model/order";
import { answerOnce, useAnswer } from "../../project/answers";
import { ask } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { useStanding } from "../../ui/failures";
import { Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import type { Wasm } from "../../wasm/module";
import { rangesOf, uidAt } from "./sourceMap";

type Draft = Wasm["Draft"];
/** The text, and the blocks, that the typing began from. */
type Start = Pick<Draft, "prose" | "base">;

/** A browser keeps only a few megabytes, and most of a script file is indentation. */
const startOf = ({ prose, base }: Start): Start => ({ prose, base: base?.replace(/\n */g, "") });

/** The id of the start of the text that was last applied. Two tabs can show the same text. */
const LAST_APPLIED = "applied";

interface Props {
  autoFocus: boolean;
  onEnd(): void;
}

/** The Prose as text to edit. It follows the blocks until the first keystroke; Apply then merges the two. */
export default function ProseEditing({ autoFocus, onEnd }: Props) {
  const { scriptId } = useEditor();
  // Kept apart, because the start is big and is written once, and the text is written with every key.
  const [kept, setStart] = useDraft<Start & { id: string }>(`${scriptId}/start`);
  const [typed, setTyped] = useDraft<{ text: string; start: string }>(`${scriptId}/text`);
  const start = kept?.id === typed?.start ? kept : undefined;
  // Without its start there is no telling the typing from what others have done since, and the user must know.
  const [startWasLost] = useState(typed !== undefined && !start);
  const live = useAnswer(useProject().id, "draft", { key: scriptId, base: true }, !start);
  // The last that the blocks gave, which stays while the user types.
  const [shown, setShown] = useState(live.data);
  if (live.data && live.data !== shown) setShown(live.data);
  const sourceMap = shown && shown.prose === start?.prose ? shown.source_map : [];
  const from = start ? { ...start, source_map: sourceMap } : shown;
  const forget = (): void => {
    setTyped(undefined);
    setStart(undefined);
  };
  return (
    <Loaded query={{ data: from, error: live.error, refetch: live.refetch }}>
      {(from) => (
        <Editing
          from={from}
          replaces={startWasLost}
          text={typed?.text ?? from.prose}
          autoFocus={autoFocus}
          onChange={(text) => {
            if (text === from.prose && shown) return forget();
            const own = start ?? { ...startOf(from), id: randomText(8) };
            // Also when it is there, since it may have come from another tab.
            setStart(own);
            setTyped({ text, start: own.id });
          }}
          onEnd={() => {
            forget();
            onEnd();
          }}
        />
      )}
    </Loaded>
  );
}

interface EditingProps extends Props {
  from: Start & Pick<Draft, "source_map"> & { id?: string };
  text: string;
  /** Applying takes the place of the script, rather than merging with it. */
  replaces: boolean;
  onChange(text: string): void;
}

function Editing({ from, text, replaces, autoFocus, onChange, onEnd }: EditingProps) {
  const project = useProject();
  const { scriptId, selection, readOnly, reveal, applyPlan, announce } = useEditor();
  const storage = new UserStorage(useUser().id);
  const marked = useCheckedText(project.id, scriptId, text, !readOnly);
  const vocabulary = useVocabulary();
  const changed = text !== from.prose;

  const planning = useMutation({
    mutationFn(text: string) {
      const [seed = 0] = crypto.getRandomValues(new Uint32Array(1));
      return answerOnce(project.id, "apply", { key: scriptId, base: from.base ?? "", text, seed });
    },
  });
  const error = useStanding(planning.error);
  const apply = (): void => {
    if (!changed || readOnly || planning.isPending) return;
    if (!from.id || storage.read(LAST_APPLIED) !== from.id) send();
    else
      ask({
        title: "Apply this text again?",
        body: <p>It has been applied in another tab. Whatever it adds would be added once more.</p>,
        submit: "Apply",
        run: send,
      });
  };
  const send = (): void => {
    planning.mutate(text, {
      // Not called once the pane has gone, so the text is kept rather than sent to a closed script.
      onSuccess(edits) {
        void attempt(() => {
          const outcome = applyPlan("Apply the text", { edits, seen: JSON.parse(from.base ?? "{}") });
          storage.write(LAST_APPLIED, from.id);
          onEnd();
          if (outcome === "done") announce("Done: Apply the text.");
          else if (outcome === "same") announce("The blocks already say that.");
          else announce("Not all of your text was applied. The rest is under “Work to take back”.");
        });
      },
    });
  };

  const picked = useRef<string>(undefined);
  const pick = (index: number): void => {
    const original = follow(index, text, from.prose);
    picked.current = original === undefined ? undefined : uidAt(from, original);
    if (picked.current) reveal(picked.current);
  };
  const [uid] = selection;
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new selection of blocks may move the caret
  const show = useMemo((): Range | undefined => {
    const [range] = uid && uid !== picked.current ? rangesOf(from, [uid]) : [];
    const [start, end] = range ? [range.from, range.to].map((index) => follow(index, from.prose, text)) : [];
    return start === undefined || end === undefined ? undefined : { from: start, to: end };
  }, [uid]);

  return (
    <div className="stack prose-editing">
      <div className="line-up">
        <small className="wide">
          {readOnly
            ? "You can no longer edit this script. Copy your text to keep it."
            : "Apply turns the text into blocks."}
        </small>
        <button type="button" className="button" onClick={() => (changed ? askToDiscard(onEnd) : onEnd())}>
          {changed ? "Discard" : "Close"}
        </button>
        {!readOnly && (
          <button type="button" className="button primary" title="Ctrl+Enter" aria-disabled={!changed} onClick={apply}>
            Apply
          </button>
        )}
      </div>
      {replaces && (
        <Note tone="hint">
          This text is from earlier. Applying it also takes back any changes made to the blocks since.
        </Note>
      )}
      {error && planning.variables === text && <Note tone="error">{error.message}</Note>}
      <CodeEditor
        label="Prose"
        text={text}
        marked={marked}
        show={show}
        vocabulary={vocabulary}
        readOnly={readOnly || planning.isPending}
        autoFocus={autoFocus}
        onChange={onChange}
        onSubmit={apply}
        onCaret={pick}
      />
    </div>
  );
}
