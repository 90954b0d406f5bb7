// What is wrong with an object or a prefab, and the ways to mend it.

import { useQueries } from "@tanstack/react-query";
import { $api } from "../api/client";
import { isSource, undelete, useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import type { ListEntry } from "../model/lists";
import { useAnswer } from "../project/answers";
import { baseOf, cannotUse, useUnusable } from "../stage/art/uploads";
import { useStage } from "../stage/paths";
import type { Action } from "../ui/Menu";
import type { Wasm } from "../wasm/module";
import { nameIn } from "./context";
import type { SceneDocument } from "./document";
import { FORMER_NAME, type Owner, prefabOwner } from "./layout";
import { lostName, renameEverywhere, soleName } from "./naming";

export interface Problem {
  text: string;
  fixes: Action[];
}

/** Whether blocks or hand-written files use each of these names. One that could not be checked is `undefined`. */
function useSought(project: string, names: ListEntry[]): Map<string, boolean | undefined> {
  const ids = [...new Set(names.map(({ id }) => id))];
  const queries = ids.map((id) =>
    $api.queryOptions(
      "get",
      "/projects/{project}/uses",
      { params: { path: { project }, query: { item: `objects/${id}` } } },
      LIVE,
    ),
  );
  const answers = useQueries({ queries }).map(({ data, failureCount }) =>
    data || failureCount === 0 ? (data ?? []).some(({ item }) => isSource(item)) : undefined,
  );
  return new Map(ids.map((id, at) => [id, answers[at]]));
}

/** The problems of a scene's objects and of the prefabs. Those that have none are left out. */
export function useProblems(document: SceneDocument, scene: string): Map<Owner, Problem[]> {
  const project = useProject();
  const missing = useAnswer(project.id, "missing", { scene }).data ?? [];
  const unusable = useUnusable(baseOf(project.id), useStage(project.id)?.uploads);
  const objects = document.objects(scene);
  const renamed = objects.filter((uid) => lostName(document, uid));
  const names = renamed.flatMap((uid) => [lostName(document, uid), soleName(document, uid)].flatMap((it) => it ?? []));
  const sought = useSought(project.id, names);
  const deleted = $api.useQuery("get", "/projects/{project}/deleted", inProject(project.id), LIVE).data;

  const restoring = (item: string): Action[] =>
    (deleted ?? [])
      .filter((other) => other.item === item)
      .map(({ name }) => ({ label: `Restore “${name}”`, run: () => undelete(project.id, item) }));

  const clear = (label: string, owner: Owner, field: string): Action => ({
    label,
    run: () => document.set("change an object", owner, { [field]: undefined }),
  });

  const fixesOf = ({ owner, field, id }: Wasm["MissingReference"]): Action[] => {
    if (field === "scripts") return [...restoring(`scripts/${id}`), ...restoring(`text/${id}`)];
    if (field === "look") return restoring(`uploads/images/${id}`);
    const list = field === "prefab" ? "prefabs" : "objects";
    const restore = document.shared.deleted[list]
      .filter((entry) => entry.id === id)
      .map((entry) => ({ label: `Restore “${entry.name}”`, run: () => document.shared.restoreEntry(list, entry) }));
    return [...restore, clear("Go on without it", owner, field)];
  };

  const ofPicture = (owner: Owner): Problem[] => {
    const broken = unusable.find(({ shelf, id }) => shelf === "images" && id === document.figure(owner).looks.look);
    return broken
      ? [{ text: cannotUse(nameIn(document.lists.assets, broken.id) ?? broken.id, broken), fixes: [] }]
      : [];
  };

  const ofLostName = (uid: string): Problem[] => {
    const former = renamed.includes(uid) && lostName(document, uid);
    if (!former || sought.get(former.id) === false) return [];
    const present = soleName(document, uid);
    const fixes = [
      { label: `Call it “${former.name}” again`, run: () => document.name(uid, former.name) },
      present &&
        !sought.get(present.id) && {
          label: `Use “${present.name}” everywhere`,
          run: () => document.history.perform("rename everywhere", (it) => renameEverywhere(it, uid, former, present)),
        },
      clear("Leave it like this", uid, FORMER_NAME),
    ];
    const text = sought.get(former.id)
      ? `Blocks still look for “${former.name}”, and nothing in this scene has that name now.`
      : `Blocks may still look for “${former.name}”, and nothing in this scene has that name now.`;
    return [{ text, fixes: fixes.flatMap((fix) => fix || []) }];
  };

  const owners = [...objects, ...document.lists.prefabs.map(({ id }) => prefabOwner(id))];
  const all = new Map(owners.map((owner) => [owner, [...ofPicture(owner), ...ofLostName(owner)]]));
  for (const reference of missing)
    all.get(reference.owner)?.push({ text: reference.message, fixes: fixesOf(reference) });
  return new Map([...all].filter(([, problems]) => problems.length > 0));
}
