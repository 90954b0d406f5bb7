import { api, bodyOf, type Schemas, statusOf } from "../api/client";
import { useProject } from "../api/project";
import { inProject } from "../api/queries";
import { useEditor } from "../editor";
import { useKept } from "../local/kept";
import { ask, askName } from "../ui/Dialog";
import { toast } from "../ui/toast";
import { count } from "../ui/words";

type Name = Schemas["ProjectName"];

/** A rename that was made, with the step that takes it back. */
interface Renamed {
  from: string;
  to: string;
  undo: Schemas["Step"];
}

const tell = (done: string, skipped: number): void =>
  toast(skipped ? `${done} Left alone: ${count(skipped, "place")} that had been changed meanwhile.` : done);

/**
 * Renames across the project. That is one step on the editor's undo stack, which ends with the visit, so the browser
 * also keeps the last one.
 */
export function useRenaming() {
  const project = useProject().id;
  const editor = useEditor();
  const [last, keep] = useKept<Renamed>(`rename:${project}`);

  /** Each answer holds the step that takes it back, so undoing and redoing are the same request. */
  const reverse = async (step: Renamed["undo"], done: string): Promise<Renamed["undo"]> => {
    await editor.whenSaved();
    const { undo, skipped } = await bodyOf(
      api.POST("/projects/{project}/steps", { ...inProject(project), body: step }),
    );
    tell(done, skipped);
    return undo;
  };
  const takeBack = async ({ from, undo }: Renamed): Promise<Renamed["undo"]> => {
    const redo = await reverse(undo, `“${from}” has its name back.`);
    keep(undefined);
    return redo;
  };

  const rename = async (body: Schemas["Renaming"]): Promise<void> => {
    const { from, to } = body;
    await editor.whenSaved();
    let { undo: step, skipped } = await bodyOf(api.POST("/projects/{project}/rename", { ...inProject(project), body }));
    const done = `Renamed “${from}” to “${to}” everywhere.`;
    keep({ from, to, undo: step });
    editor.pushUndo({
      label: `Rename “${from}”`,
      async undo() {
        step = await takeBack({ from, to, undo: step });
      },
      async redo() {
        step = await reverse(step, done);
        keep({ from, to, undo: step });
      },
    });
    tell(done, skipped);
  };

  const askToRename = ({ kind, name: from }: Name, then: (name: Name) => void): void => {
    const run = async (to: string, merge: boolean): Promise<void> => {
      if (to !== from) await rename({ kind, from, to, merge });
      then({ kind, name: to });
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
      help: "It changes in every script and text file. Words that only look the same are left alone.",
      submit: "Rename everywhere",
      run: (to) =>
        run(to, false).catch((error) => {
          if (statusOf(error) !== 409) throw error;
          askToMerge(to);
        }),
    });
  };
  return { last, takeBack, askToRename };
}
