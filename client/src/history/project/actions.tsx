// What History does to the project. Each is one new version, and is offered back at once.

import { api, bodyOf, queryClient, refreshAll, type Schemas } from "../../api/client";
import type { OpenProject } from "../../api/project";
import { inProject } from "../../api/queries";
import { ask } from "../../ui/Dialog";
import { download } from "../../ui/files";
import { Some } from "../../ui/Some";
import { toast } from "../../ui/toast";
import { Sign } from "../Marked";
import { byKind, mayRestore, nounOf, wayOf } from "./items";
import { type Action, type Difference, differencesQuery, inVersion, type NamedItem, type Pair } from "./queries";

type Step = Promise<{ data?: Schemas["NewVersion"] }>;

const VERSION = "/projects/{project}/versions/{version}";

const postUndo = (project: string, version: number): Step => api.POST(`${VERSION}/undo`, inVersion(project, version));

/** Says `done` once the page shows the step, or `same` if it changed nothing. */
async function announce(project: string, step: Step, done: string, same: string): Promise<void> {
  const { version } = await bodyOf(step.finally(refreshAll));
  if (version) toast(done, () => postUndo(project, version).then(refreshAll));
  else toast(same);
}

const fetchDifferences = async (project: string, pair: Pair): Promise<Difference[]> =>
  (await queryClient.fetchQuery(differencesQuery(project, pair))).differences;

/** `seen` is the newest version that the page knows. What others did after it is kept. */
export const restoreItem = (project: string, { item, name }: NamedItem, version: number, seen: number): Promise<void> =>
  announce(
    project,
    api.POST(`${VERSION}/restore`, { ...inVersion(project, version), body: { items: [item], seen } }),
    `Restored “${name}”.`,
    `“${name}” is already like that.`,
  );

export async function askToRestoreProject(project: OpenProject, version: number, seen: number): Promise<void> {
  const same = "The project is already like that.";
  const differences = await fetchDifferences(project.id, { from: seen, to: version });
  const plan = differences.filter(({ item, action }) => mayRestore(project, item, action));
  if (plan.length === 0) return toast(same);
  ask({
    title: `Restore the whole project to version ${version.toLocaleString()}?`,
    body: (
      <>
        <Plan differences={plan} />
        <p>This changes the project for everyone. Nothing is lost from History, and you can undo it.</p>
      </>
    ),
    submit: "Restore",
    run: () =>
      announce(
        project.id,
        api.POST(`${VERSION}/restore`, { ...inVersion(project.id, version), body: { seen } }),
        "Restored the whole project.",
        same,
      ),
  });
}

/** `item` is the only item that the page shows. If the version changed others too, they are listed first. */
export async function undoVersion(project: string, version: number, item?: string): Promise<void> {
  const number = version.toLocaleString();
  const run = (): Promise<void> =>
    announce(project, postUndo(project, version), `Version ${number} is undone.`, "There is nothing left to undo.");
  const plan = item ? await fetchDifferences(project, { from: version, to: version - 1 }) : [];
  if (plan.every((difference) => difference.item === item)) return run();
  ask({ title: `Undo all of version ${number}?`, body: <Plan differences={plan} />, submit: "Undo", run });
}

export const bringBack = (project: string, { item, name }: NamedItem): Promise<void> =>
  announce(
    project,
    api.POST("/projects/{project}/deleted", { ...inProject(project), body: { item } }),
    `“${name}” is back.`,
    `“${name}” is already back.`,
  );

export const restoreEarlierFile = (project: string, id: string): Promise<unknown> =>
  api.POST("/projects/{project}/earlier-files/{id}/restore", { params: { path: { project, id } } }).then(refreshAll);

export async function downloadVersion(project: string, name: string, version: number): Promise<void> {
  const zip = await bodyOf(api.GET(`${VERSION}/folder`, { ...inVersion(project, version), parseAs: "blob" }));
  download(`${name} (version ${version}).zip`, zip);
}

const OUTCOMES: Record<Action, string> = {
  added: "Comes back",
  changed: "Changes back",
  renamed: "Gets this name back",
  moved: "Moves back",
  removed: "Is deleted",
};

/** What going back would do to each item. Deletions come first, so that none hides behind "Show more". */
function Plan({ differences }: { differences: Difference[] }) {
  const isDeleted = ({ action }: Difference): number => Number(action === "removed");
  return (
    <Some items={byKind(differences).sort((a, b) => isDeleted(b) - isDeleted(a))} first={8} className="rows">
      {({ item, name, action }) => (
        <li key={item}>
          <Sign way={wayOf(action)} />
          <span className="wide">
            <b>{name}</b> <small>{nounOf(item)}</small>
          </span>{" "}
          <span className={action === "removed" ? "badge error" : "badge"}>{OUTCOMES[action]}</span>
        </li>
      )}
    </Some>
  );
}
