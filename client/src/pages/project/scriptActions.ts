import { navigate } from "wouter/use-browser-location";
import { api } from "../../api/client";
import { changeProject, createScript, scriptPath } from "../../api/project";
import { inProject, type Project } from "../../api/queries";
import { deleteOnServer } from "../../project/deleting";
import type { DocumentHandle } from "../../project/handle";
import { askName } from "../../ui/Dialog";
import type { Action } from "../../ui/Menu";
import { toast } from "../../ui/toast";

type Script = Project["scripts"][number];

export const askForNewScript = (project: string): void =>
  askName({
    title: "New script",
    help: "Name it after what it controls, like “player” or “coin”.",
    submit: "Create script",
    run: async (name) => navigate(scriptPath(project, await createScript(project, name))),
  });

export async function moveScript({ id, scripts }: Project, script: Script, to: number): Promise<void> {
  const body = scripts.flatMap((other) => (other.id === script.id ? [] : other.id)).toSpliced(to, 0, script.id);
  await changeProject(api.PUT("/projects/{project}/order", { ...inProject(id), body }));
  toast(`“${script.name}” now runs as number ${to + 1} of ${scripts.length}.`);
}

export function scriptActions(
  handle: DocumentHandle,
  project: Project,
  script: Script,
  index: number,
): (Action | false)[] {
  const params = { path: { script: script.id } };
  const last = project.scripts.length - 1;
  const move = (label: string, to: number): Action => ({ label, run: () => moveScript(project, script, to) });
  const rename = (): void =>
    askName({
      title: "Rename script",
      name: script.name,
      help: "A game that fetches this script by name needs the new one.",
      submit: "Rename",
      run: (name) => changeProject(api.PATCH("/scripts/{script}", { params, body: { name } })),
    });
  const duplicate = async (): Promise<void> => {
    const copy = await changeProject(api.POST("/scripts/{script}/duplicate", { params }));
    toast(`Made “${copy.name}”.`);
  };
  const remove = (): Promise<void> =>
    deleteOnServer(handle, {
      item: `scripts/${script.id}`,
      name: script.name,
      consequence: "Objects that have this script will stop running it until you restore it.",
      remove: () => changeProject(api.DELETE("/scripts/{script}", { params })),
    });
  return [
    { label: "Rename", run: rename },
    { label: "Duplicate", run: duplicate },
    index > 1 && move("Move to the top", 0),
    index > 0 && move("Move up", index - 1),
    index < last && move("Move down", index + 1),
    index < last - 1 && move("Move to the bottom", last),
    { label: "Delete", danger: true, run: remove },
  ];
}
