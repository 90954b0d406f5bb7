import type { ListName } from "../model/registry";

export const LIST_TITLES: Record<ListName, string> = {
  variables: "Variables",
  prefabs: "Prefabs",
  sounds: "Sounds",
  music: "Music",
  objects: "Named objects",
  scenes: "Scenes",
  assets: "Other assets",
};
