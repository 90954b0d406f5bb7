// What an object or a prefab refers to that is not there. This is worked out here, so that it shows at once, offline too.

import { useQueries } from "@tanstack/react-query";
import { $api } from "../api/client";
import { isSource, undelete, useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import type { ListEntry } from "../model/lists";
import { text } from "../stage/art/figures";
import { MISSING_PICTURE, type Picture } from "../stage/art/paint";
import { baseOf, cannotUse, useUnusable } from "../stage/art/uploads";
import { useStage } from "../stage/paths";
import type { Action } from "../ui/Menu";
import { nameIn, useScriptFiles } from "./context";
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
export function useProblems(document: SceneDocument, scene: string, image: Picture["image"]): Map<Owner, Problem[]> {
  const project = useProject();
  const files = useScriptFiles();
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

  const ofEntry = (owner: Owner, field: "prefab" | "name"): Problem[] => {
    const [id, list] = [document.own(owner)[field], field === "prefab" ? "prefabs" : "objects"] as const;
    if (typeof id !== "string" || nameIn(document.lists[list], id) !== undefined) return [];
    const entry = document.shared.deleted[list].find((other) => other.id === id);
    const name = entry?.name ?? id;
    const restore = entry ? [{ label: `Restore “${name}”`, run: () => document.shared.restoreEntry(list, entry) }] : [];
    const text =
      field === "prefab"
        ? `The prefab “${name}” is missing, so it gives this object nothing.`
        : `The name “${name}” is missing, so blocks cannot find this object.`;
    return [{ text, fixes: [...restore, clear("Go on without it", owner, field)] }];
  };

  const ofScripts = (owner: Owner): Problem[] =>
    document.scripts(owner).flatMap((key) => {
      if (!files || files.includes(key) || nameIn(project.scripts, key) !== undefined) return [];
      const name = nameIn(project.deleted_scripts, key) ?? key;
      const fixes = [...restoring(`scripts/${key}`), ...restoring(`text/${key}`)];
      return { text: `The script “${name}” is missing, so it does not run.`, fixes };
    });

  const ofPicture = (owner: Owner): Problem[] => {
    const look = text(document.fields(owner).look, "circle");
    if (image?.(look) !== MISSING_PICTURE) return [];
    const name = nameIn(document.lists.assets, look) ?? look;
    const broken = unusable.find(({ shelf, id }) => shelf === "images" && id === look);
    if (broken) return [{ text: cannotUse(name, broken), fixes: [] }];
    return [{ text: `The picture “${name}” is missing.`, fixes: restoring(`uploads/images/${look}`) }];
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
  const all = owners.map((owner): [Owner, Problem[]] => [
    owner,
    [ofEntry(owner, "prefab"), ofEntry(owner, "name"), ofScripts(owner), ofPicture(owner), ofLostName(owner)].flat(),
  ]);
  return new Map(all.filter(([, problems]) => problems.length > 0));
}
