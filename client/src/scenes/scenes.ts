import { navigate } from "wouter/use-browser-location";
import { addEntry } from "../api/project";
import type { Project } from "../api/queries";
import { scenePath } from "../stage/paths";
import { askName } from "../ui/Dialog";
import type { SceneDocument } from "./document";

type Entry = Project["data"]["scenes"][number];

const MOST_STAND_INS = 7;

const nextName = ({ data }: Project): string => `Level ${data.scenes.length + 1}`;

/** Makes a scene, lets `fill` put things in it, and opens it. */
export async function createScene(
  project: Project,
  name = nextName(project),
  fill?: (scene: string) => void,
): Promise<void> {
  const { id } = await addEntry(project.id, "scenes", { name });
  fill?.(id);
  navigate(scenePath(project.id, id));
}

/** The first scene takes over the objects that stood in for the scripts until now. */
export const createFirstScene = (project: Project, document: SceneDocument): Promise<void> =>
  createScene(project, undefined, (scene) => {
    for (const [at, script] of project.scripts.slice(0, MOST_STAND_INS).entries()) {
      const x = 3 * Math.ceil(at / 2) * (at % 2 ? 1 : -1) + 0;
      document.add("add an object", { scene, x, y: 0, look: "hero", [`script:${script.id}`]: true });
    }
  });

export const askForScene = (project: Project, document: SceneDocument, copyOf?: Entry): void =>
  askName({
    title: copyOf ? "Duplicate scene" : "New scene",
    name: copyOf ? `${copyOf.name} 2` : nextName(project),
    submit: "Create scene",
    run: (name) => createScene(project, name, (scene) => copyOf && document.copyScene(copyOf.id, scene)),
  });
