import { navigate } from "wouter/use-browser-location";
import { api } from "../api/client";
import { addEntry, changeProject } from "../api/project";
import type { Project } from "../api/queries";
import { scenePath } from "../stage/paths";
import { askName } from "../ui/Dialog";
import type { Action } from "../ui/Menu";
import { toast } from "../ui/toast";
import type { SceneDocument } from "./document";

type Entry = Project["data"]["scenes"][number];

export function putEntry(
  project: string,
  list: string,
  { id, ...body }: Entry & { first?: boolean; kind?: string },
): Promise<unknown> {
  return changeProject(
    api.PUT("/projects/{project}/lists/{list}/{entry}", { params: { path: { project, list, entry: id } }, body }),
  );
}

/** The first scene takes over the objects that stood in for the scripts until now. */
export function askForScene(project: Project, document: SceneDocument, copyOf?: Entry): void {
  const { scenes } = project.data;
  askName({
    title: copyOf ? "Duplicate scene" : "New scene",
    name: copyOf ? `${copyOf.name} 2` : `Level ${scenes.length + 1}`,
    submit: "Create scene",
    async run(name) {
      const { id } = await addEntry(project.id, "scenes", { name });
      // A deleted scene's objects come back with its name.
      if (document.objects(id).length === 0) {
        if (copyOf) document.copyScene(copyOf.id, id);
        for (const [at, script] of (scenes.length === 0 ? project.scripts.slice(0, 7) : []).entries()) {
          const x = 3 * Math.ceil(at / 2) * (at % 2 ? 1 : -1) + 0;
          document.add("add an object", { scene: id, x, y: 0, look: "hero", [`script:${script.id}`]: true });
        }
      }
      navigate(scenePath(project.id, id));
    },
  });
}

export function entryActions(project: string, list: "scenes" | "prefabs", entry: Entry): Action[] {
  const rename = (): void =>
    askName({
      title: `Rename “${entry.name}”`,
      name: entry.name,
      submit: "Rename",
      run: (name) => putEntry(project, list, { ...entry, name }),
    });
  const remove = async (): Promise<void> => {
    await changeProject(
      api.DELETE("/projects/{project}/lists/{list}/{entry}", { params: { path: { project, list, entry: entry.id } } }),
    );
    toast(`Deleted “${entry.name}”.`, () => putEntry(project, list, entry));
  };
  return [
    { label: "Rename", run: rename },
    { label: "Delete", danger: true, run: remove },
  ];
}
