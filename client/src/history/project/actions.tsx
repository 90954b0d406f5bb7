// What History does to the project. Each is one new version, and is offered back at once.

import { api, bodyOf, queryClient, refreshAll, type Schemas } from "../../api/client";
import { type OpenProject, revertVersion, undelete } from "../../api/project";
import { sayBack, sayKept } from "../../project/outcomes";
import { ask } from "../../ui/Dialog";
import { download } from "../../ui/files";
import { Some } from "../../ui/Some";
import { toast } from "../../ui/toast";
import { Sign } from "../Marked";
import { byKind, mayRestore, nounOf, wayOf } from "./items";
import { type Action, type Difference, differencesQuery, inVersion, type NamedItem, type Pair } from "./queries";

const VERSION = "/projects/{project}/versions/{version}";

const postRestore = (project: string, version: number, body: Schemas["Restoring"]) =>
  bodyOf(api.POST(`${VERSION}/restore`, { ...inVersion(project, version), body }).finally(refreshAll));

const NOTHING_TO_UNDO = "There is nothing left to undo.";

interface Words {
  done: string;
  /** If others' later changes were kept. */
  partly: string;
  /** If there was nothing to change. */
  same: string;
}

function say({ version, kept }: Schemas["NewVersion"], { done, partly, same }: Words): string {
  if (kept.length === 0) return version ? done : same;
  return `${version ? partly : "Nothing was changed."} ${sayKept(kept)}`;
}

/** Says what was done, and offers back the version that it made, if any. */
function offerBack(project: string, version: number | null, text: string): void {
  const words = { done: "Undone.", partly: "Only part of it is undone.", same: NOTHING_TO_UNDO };
  toast(text, version ? async () => toast(say(await revertVersion(project, version), words)) : undefined);
}

async function announce(project: string, step: Promise<Schemas["NewVersion"]>, words: Words): Promise<void> {
  const answer = await step;
  offerBack(project, answer.version, say(answer, words));
}

const fetchDifferences = async (project: string, pair: Pair): Promise<Difference[]> =>
  (await queryClient.fetchQuery(differencesQuery(project, pair))).differences;

/** `seen` is the newest version that the page knows. What others did after it is kept. */
export const restoreItem = (project: string, { item, name }: NamedItem, version: number, seen: number): Promise<void> =>
  announce(project, postRestore(project, version, { items: [item], seen }), {
    done: `Restored “${name}”.`,
    partly: `Restored only part of “${name}”.`,
    same: `“${name}” is already like that.`,
  });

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
      announce(project.id, postRestore(project.id, version, { seen }), {
        done: "Restored the whole project.",
        partly: "Restored only part of the project.",
        same,
      }),
  });
}

/** `item` is the only item that the page shows. If the version changed others too, they are listed first. */
export async function undoVersion(project: string, version: number, item?: string): Promise<void> {
  const number = version.toLocaleString();
  const run = (): Promise<void> =>
    announce(project, revertVersion(project, version), {
      done: `Version ${number} is undone.`,
      partly: `Only part of version ${number} is undone.`,
      same: NOTHING_TO_UNDO,
    });
  const plan = item ? await fetchDifferences(project, { from: version, to: version - 1 }) : [];
  if (plan.every((difference) => difference.item === item)) return run();
  ask({ title: `Undo all of version ${number}?`, body: <Plan differences={plan} />, submit: "Undo", run });
}

export async function bringBack(project: string, { item, name }: NamedItem): Promise<void> {
  const { version, name: now } = await undelete(project, item);
  offerBack(project, version, version ? sayBack(name, now) : `“${now}” is already back.`);
}

export const restoreEarlierFile = (project: string, id: string): Promise<void> =>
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
