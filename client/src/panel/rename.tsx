import { api, bodyOf, type Schemas, statusOf } from "../api/client";
import { inProject } from "../api/queries";
import type { EditorHandle } from "../editor";
import { ask, askName } from "../ui/Dialog";
import { toast } from "../ui/toast";
import { count } from "../ui/words";

type Name = Schemas["ProjectName"];

/** Renames across the project, and puts that on the editor's undo stack as one step. */
async function rename(project: string, editor: EditorHandle, body: Schemas["Renaming"]): Promise<void> {
  await editor.whenSaved();
  let taken = await bodyOf(api.POST("/projects/{project}/rename", { ...inProject(project), body }));
  const tell = (done: string): void =>
    toast(
      taken.skipped ? `${done} Left alone: ${count(taken.skipped, "place")} that had been changed meanwhile.` : done,
    );
  // Each answer holds the step that takes it back, so undoing and redoing are the same request.
  const reverse = async (done: string): Promise<void> => {
    await editor.whenSaved();
    taken = await bodyOf(api.POST("/projects/{project}/steps", { ...inProject(project), body: taken.undo }));
    tell(done);
  };
  const done = `Renamed “${body.from}” to “${body.to}” everywhere.`;
  editor.pushUndo({
    label: `Rename “${body.from}”`,
    undo: () => reverse(`“${body.from}” has its name back.`),
    redo: () => reverse(done),
  });
  tell(done);
}

export function askToRename(
  project: string,
  editor: EditorHandle,
  { kind, name: from }: Name,
  then: (name: Name) => void,
): void {
  const run = async (to: string, merge: boolean): Promise<void> => {
    if (to !== from) await rename(project, editor, { kind, from, to, merge });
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
}
