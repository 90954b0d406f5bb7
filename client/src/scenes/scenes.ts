import { navigate } from "wouter/use-browser-location";
import { scenePath } from "../api/project";
import type { Project } from "../api/queries";
import { STAND_IN_COLUMNS, STAND_IN_LOOK } from "../model/constants";
import type { Gesture } from "../model/gesture";
import type { ListEntry } from "../model/lists";
import type { ProjectDocument } from "../project/document";
import { askName } from "../ui/Dialog";
import type { SceneDocument } from "./document";
import { addObjects } from "./layout";

function nextName({ lists: { scenes } }: ProjectDocument): string {
  let number = scenes.length + 1;
  while (scenes.some(({ name }) => name === `Level ${number}`)) number++;
  return `Level ${number}`;
}

/** The first scene takes over the objects that stood in for the scripts until now. It is opened, whoever made it. */
export function createFirstScene(project: Project, document: ProjectDocument): void {
  const fill = (gesture: Gesture, scene: string): void => {
    const standIns = project.scripts
      .slice(0, STAND_IN_COLUMNS.length)
      .map(({ id }, at) => ({ scene, x: STAND_IN_COLUMNS[at], y: 0, look: STAND_IN_LOOK, [`script:${id}`]: true }));
    addObjects(gesture, standIns);
  };
  const { id } = document.lists.scenes[0] ?? document.addEntry("scenes", { name: nextName(document) }, fill);
  navigate(scenePath(project.id, id));
}

export const askForScene = (project: Project, document: SceneDocument, copyOf?: ListEntry): void =>
  askName({
    title: copyOf ? "Duplicate scene" : "New scene",
    name: copyOf ? `${copyOf.name} 2` : nextName(document.shared),
    submit: "Create scene",
    run: (name) => navigate(scenePath(project.id, document.addScene(name, copyOf?.id))),
  });
