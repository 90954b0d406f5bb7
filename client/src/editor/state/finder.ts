import { queryClient } from "../../api/client";
import { namesQuery } from "../../api/queries";
import type { components } from "../../api/schema";
import type { Entry } from "../../model/registry";
import { type Offer, search } from "../../model/search";
import { unlisted } from "./builtIn";
import type { Session } from "./session";

/** As they were last fetched. If an edit has outdated them, the next letter that is typed gets fresh ones. */
function namesInUse({ host }: Session, holds: string): Entry[] {
  const query = namesQuery(host.project.id);
  void queryClient.prefetchQuery(query);
  const names = queryClient.getQueryData<components["schemas"]["ProjectName"][]>(query.queryKey) ?? [];
  return names.flatMap(({ kind, name }) => (kind === holds ? { id: name, name } : []));
}

/** The blocks that answer to some typing in this project, best first. */
export const findBlocks = (session: Session, query: string): Offer[] =>
  search(session.catalog, query, (slot) => (slot.holds ? namesInUse(session, slot.holds) : unlisted(session, slot)));
