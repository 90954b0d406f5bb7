import { api, change } from "../api/client";
import type { ListEntry } from "../model/lists";
import { deleteOnServer } from "../project/deleting";
import type { DocumentHandle } from "../project/handle";
import type { Upload } from "../stage/art/uploads";
import { shrunk } from "./shrink";

type Shelf = Upload["shelf"];

const MAX_NAME_LENGTH = 50;
const OUTDATED = ["/projects/{project}", "/projects/{project}/stage/status", "/projects/{project}/outline"] as const;

async function send(handle: DocumentHandle, shelf: Shelf, file: File, query: { name: string; existing?: "keep" }) {
  const content = shelf === "images" ? await shrunk(file) : file;
  // The server finds an entry by its name, which I may just have changed.
  await handle.whenSaved();
  const params = { path: { project: handle.project, shelf }, query };
  const request = { params, body: "", bodySerializer: () => content };
  return change(api.POST("/projects/{project}/uploads/{shelf}", request), ...OUTDATED);
}

/** Adds a file beside those that are `taken`, and never in place of one. It says so if that changed its name. */
export async function addUpload(
  handle: DocumentHandle,
  shelf: Shelf,
  file: File,
  taken: ListEntry[],
): Promise<string | undefined> {
  const wanted = [...file.name.replace(/\.\w+$/, "")].slice(0, MAX_NAME_LENGTH).join("").trim();
  const names = new Set(taken.map(({ name }) => name.toLowerCase()));
  let name = wanted;
  for (let number = 2; names.has(name.toLowerCase()); number++) name = `${wanted} ${number}`;
  // Someone else may have taken the name just now.
  const added = await send(handle, shelf, file, { name, existing: "keep" });
  return added.name === wanted ? undefined : `The name “${wanted}” is taken, so this one is called “${added.name}”.`;
}

export async function replaceUpload(
  handle: DocumentHandle,
  shelf: Shelf,
  { name }: ListEntry,
  file: File,
): Promise<string> {
  await send(handle, shelf, file, { name });
  return `“${name}” has a new file.`;
}

export function deleteUpload(handle: DocumentHandle, shelf: Shelf, { id, name }: ListEntry): Promise<void> {
  const params = { path: { project: handle.project, shelf, upload: id } };
  return deleteOnServer(handle, {
    item: `uploads/${shelf}/${id}`,
    name,
    consequence:
      shelf === "images"
        ? "Objects that look like this will show a question mark until you bring it back."
        : "Blocks that play it will be silent until you bring it back.",
    remove: () => change(api.DELETE("/projects/{project}/uploads/{shelf}/{upload}", { params }), ...OUTDATED),
  });
}
