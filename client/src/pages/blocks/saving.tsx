import { useMutation } from "@tanstack/react-query";
import { useRef } from "react";
import { flushSync } from "react-dom";
import type { OpenFile } from "../../code/useFile";
import { ask } from "../../ui/Dialog";
import { options, Select } from "../../ui/Form";
import { useStanding } from "../../ui/failures";
import { attempt } from "../../ui/toast";
import { Breaks } from "./changes";
import { fetchTakenIds, type Newcomer, reusedIds, type TakenIds, withFreshIds } from "./ids";
import { type Breakage, preview } from "./preview";

const MEANINGS = {
  new: "Treat them as new, and give them ids of their own",
  old: "Bring the removed ones back, with their values",
};

function Reused({ newcomers }: { newcomers: Newcomer[] }) {
  return (
    <>
      <p>These have the ids of blocks or slots that were removed. Scripts may still hold values for those.</p>
      <ul>
        {newcomers.map(({ block: { id, name }, slot }) => (
          <li key={`${id}$${slot}`}>{slot ? `The slot $${slot} of “${name}”` : `The block “${name}”`}</li>
        ))}
      </ul>
      <Select label="What to do" name="meaning">
        {options(MEANINGS)}
      </Select>
    </>
  );
}

/** Saves a registry file, after asking about whatever that would do to the scripts. */
export function useSaving(open: OpenFile, id: string, name: string) {
  const { draft, text } = open;
  const { project } = open.file;
  const title = `Save “${name}”?`;

  /** Typing goes on while the server is being asked. */
  const latest = useRef(open);
  latest.current = open;
  const withOwnIds = (taken: TakenIds): string => {
    const { text, draft } = latest.current;
    return withFreshIds(text, reusedIds(text, draft?.base?.text, taken), taken);
  };

  const saveOrAsk = ({ save }: OpenFile, breaks: Breakage[]): void => {
    const body = <Breaks project={project} breaks={breaks} />;
    if (breaks.length === 0) save();
    else ask({ title, body, submit: "Save anyway", danger: true, run: save });
  };
  const askAboutIds = (newcomers: Newcomer[], taken: TakenIds): void =>
    ask({
      title,
      body: <Reused newcomers={newcomers} />,
      submit: "Save",
      async run(read) {
        if (read("meaning") === "new") flushSync(() => latest.current.edit(withOwnIds(taken)));
        saveOrAsk(latest.current, (await preview(project, id, latest.current.text)).breaks);
      },
    });
  const checking = useMutation({
    // Asked anew, since the page may be behind the typing, and behind what others have done.
    async mutationFn(text: string) {
      const [{ breaks }, taken] = await Promise.all([preview(project, id, text), fetchTakenIds(project, id)]);
      const stored = (await open.query.refetch()).data;
      // The page now shows that someone else has saved, and offers the ways on.
      if (stored?.tag !== draft?.base?.tag) return;
      const newcomers = reusedIds(text, stored?.text, taken);
      if (newcomers.length > 0) askAboutIds(newcomers, taken);
      else saveOrAsk(open, breaks);
    },
  });

  return {
    save: () => void (draft && !checking.isPending && checking.mutate(text)),
    /** What is new in the draft must not pass for what the other person has added under the same id. */
    keepMine: (): Promise<void> =>
      attempt(async () => {
        const taken = await fetchTakenIds(project, id);
        open.rebase(withOwnIds(taken));
      }),
    checking: checking.isPending,
    /** Why the text, as it still is, did not get as far as being sent. */
    failure: useStanding(draft && checking.variables === text ? checking.error : null),
  };
}
