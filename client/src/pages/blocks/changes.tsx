// Changes to a whole registry file, each shown with the scripts that it would break before it is made.

import { parse } from "jsonc-parser";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { ApiError, api, bodyOf, refreshAll } from "../../api/client";
import { blockFile } from "../../api/files";
import { scriptPath } from "../../api/project";
import { causeOf } from "../../code/marks";
import { ask, dismissQuestion } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { chooseFile, download, readText } from "../../ui/files";
import { Some } from "../../ui/Some";
import { toast } from "../../ui/toast";
import { count } from "../../ui/words";
import { type Breakage, preview } from "./preview";

export const blocksPath = (project: string, category: string): string => `/projects/${project}/blocks/${category}`;

export function Breaks({ project, breaks }: { project: string; breaks: Breakage[] }) {
  if (breaks.length === 0) return null;
  return (
    <Note tone="hint">
      <p>
        <b>This would break {count(breaks.length, "script")}.</b> No block is lost, and games go on with the last
        version that worked.
      </p>
      <Some items={breaks} first={3}>
        {({ script, name, errors: [error, ...more] }) => (
          <li key={script}>
            <Link href={scriptPath(project, script, error?.uid)} onClick={dismissQuestion}>
              {name}
            </Link>
            : {error?.message} {more.length > 0 && `(and ${more.length} more)`}
          </li>
        )}
      </Some>
    </Note>
  );
}

/** Asks before `text`, which people know as `source`, becomes the category's file. `content` is its very bytes. */
async function askToStore(project: string, id: string, text: string, source: string, content: string | Blob = text) {
  const file = blockFile(project, id);
  const [{ category, breaks }, old] = await Promise.all([preview(project, id, text || undefined), file.read()]);
  if (!category) throw new Error(`${source} is empty. Choose a registry file, such as one downloaded from this page.`);
  ask({
    title: `${old ? "Replace" : "Add"} “${category.name}”?`,
    body: (
      <>
        <p>
          {source} has {count(category.blocks.length, "block")}.{" "}
          {old && "It takes the place of this project’s version, and of any changes and comments in that."}
        </p>
        {old && (
          <button type="button" className="button" onClick={() => download(file.name, old.text)}>
            Download this project’s version first
          </button>
        )}
        <Breaks project={project} breaks={breaks} />
      </>
    ),
    submit: old ? "Replace" : "Add",
    danger: breaks.length > 0,
    async run() {
      const stored = { tag: await file.write(content, old) };
      await refreshAll();
      navigate(blocksPath(project, id));
      const undo = () => (old ? file.write(old.text, stored) : file.remove(stored)).then(refreshAll);
      toast(`${old ? "Replaced" : "Added"} “${category.name}”.`, undo);
    },
  });
}

export async function askToTakeStandard(project: string, category: string): Promise<void> {
  const text = await bodyOf(
    api.GET("/standard/blocks/{category}", { params: { path: { category } }, parseAs: "text" }),
  );
  await askToStore(project, category, text, "The standard version");
}

export async function upload(project: string): Promise<void> {
  const file = await chooseFile(".json,.jsonc");
  const text = await readText(file);
  // The file says which category it is. If it is too broken to say, the preview tells why under any name.
  const id: unknown = parse(text)?.category?.id;
  try {
    await askToStore(project, typeof id === "string" && /^[\w-]+$/.test(id) ? id : "uploaded", text, file.name, file);
  } catch (error) {
    if (!(error instanceof ApiError && error.problem.line)) throw error;
    throw new Error(`${file.name}, line ${error.problem.line}: ${causeOf(error)} Nothing was changed.`);
  }
}
