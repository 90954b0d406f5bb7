import { api, bodyOf, type Schemas, statusOf } from "../api/client";
import { useProject } from "../api/project";
import { inProject } from "../api/queries";
import { useEditor } from "../editor";
import { useKept } from "../local/kept";
import type { Outcome } from "../model/history";
import { ask, askName } from "../ui/Dialog";
import { dismissToast, toast } from "../ui/toast";
import type { Wasm } from "../wasm/module";
import { type Report, report } from "./renameReport";

type Name = Wasm["ProjectName"];

/** A rename that was made, with the step that takes it back. */
interface Renamed {
  from: string;
  to: string;
  /** The new name was in use already, so other uses of it are no news. */
  merge?: boolean;
  undo: Schemas["Step"];
}

const NOWHERE: Schemas["Places"] = { scripts: [], whiteboards: false };

/** A plain success is a toast. Anything else is left to the caller, who has a place where it can be read at leisure. */
function conclude({ extent, message }: Report): Outcome {
  if (extent === "all") toast(message);
  else dismissToast();
  return { skipped: extent === "none", message: extent === "all" ? undefined : message };
}

/**
 * Renames across the project. That is one step on the editor's undo stack, which ends with the visit, so the browser
 * also keeps the last one.
 */
export function useRenaming() {
  const project = useProject().id;
  const editor = useEditor();
  const [last, keep] = useKept<Renamed>(`rename:${project}`);

  /** Each answer holds the step that takes it back, so undoing and redoing are the same request. */
  const take = async (step: Schemas["Step"]): Promise<Schemas["Taken"]> => {
    await editor.whenSaved();
    return bodyOf(api.POST("/projects/{project}/steps", { ...inProject(project), body: step }));
  };
  const takeBack = async ({ from, to, merge, undo }: Renamed): Promise<Outcome & { redo: Schemas["Step"] }> => {
    const taken = await take(undo);
    keep(undefined);
    const news = merge ? { ...taken, remaining: NOWHERE } : taken;
    return { ...conclude(report(news, to, from, `“${from}” has its name back.`)), redo: taken.undo };
  };

  const rename = async (body: Schemas["Renaming"]): Promise<void> => {
    const { from, to, merge } = body;
    let step: Schemas["Step"];
    const record = (taken: Schemas["Taken"]): Report => {
      const result = report(
        merge ? { ...taken, joined: NOWHERE } : taken,
        from,
        to,
        `Renamed “${from}” to “${to}” everywhere.`,
      );
      step = taken.undo;
      if (result.extent !== "none") keep({ from, to, merge, undo: step });
      return result;
    };
    await editor.whenSaved();
    const { extent, message } = record(
      await bodyOf(api.POST("/projects/{project}/rename", { ...inProject(project), body })),
    );
    if (extent === "none") throw new Error(message);
    editor.pushUndo({
      label: `Rename “${from}”`,
      async undo() {
        const { redo, ...outcome } = await takeBack({ from, to, merge, undo: step });
        step = redo;
        return outcome;
      },
      redo: async () => conclude(record(await take(step))),
    });
    toast(message);
  };

  /** With a `script`, the name is one of its pages. */
  const askToRename = ({ kind, name: from, script }: Name & { script?: string }, then?: (name: Name) => void): void => {
    const run = async (to: string, merge: boolean): Promise<void> => {
      if (to !== from) await rename({ kind, from, to, merge, script });
      then?.({ kind, name: to });
    };
    const askToMerge = (to: string): void =>
      ask({
        title: `There already is a ${kind} “${to}”`,
        body: (
          <p>
            If you go on, “{from}” and “{to}” become one and the same {kind}. Undo tells them apart again.
          </p>
        ),
        submit: "Make them one",
        run: () => run(to, true),
      });
    askName({
      title: `Rename the ${kind} “${from}”`,
      name: from,
      help: script
        ? "Every block and text file that uses this page follows. Other objects’ own pages keep their names."
        : "It changes in every script and text file. Words that only look the same are left alone.",
      submit: script ? "Rename" : "Rename everywhere",
      run: (to) =>
        run(to, false).catch((error) => {
          if (statusOf(error) !== 409) throw error;
          askToMerge(to);
        }),
    });
  };
  return { last, takeBack, askToRename };
}

export function RenamePage({ page }: { page: string }) {
  const script = useEditor().scriptId;
  const { askToRename } = useRenaming();
  return (
    <button type="button" className="button quiet" onClick={() => askToRename({ kind: "page", name: page, script })}>
      Rename page
    </button>
  );
}
