import { api, bodyOf, type Schemas } from "../api/client";
import type { DocumentHandle } from "./handle";

/** A network that drops packets gives no error, only silence. */
const TIMEOUT_MS = 8_000;

/** Nothing if the server cannot say, or lacks edits of mine that may use the item. */
export async function findUses(handle: DocumentHandle, item: string): Promise<Schemas["ItemUse"][] | undefined> {
  const params = { path: { project: handle.project }, query: { item } };
  const saved = Promise.all([handle.whenSaved(), handle.editor.get()?.whenSaved()]);
  const asked = saved.then(() => bodyOf(api.GET("/projects/{project}/uses", { params })));
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, TIMEOUT_MS));
  return Promise.race([asked, timeout]).catch(() => undefined);
}
