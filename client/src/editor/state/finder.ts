import type { Entry } from "../../model/registry";
import { type Offer, search } from "../../model/search";
import { unlisted } from "./builtIn";
import type { Session } from "./session";

const namesInUse = ({ names }: Session, holds: string): Entry[] =>
  names.flatMap(({ kind, name }) => (kind === holds ? { id: name, name } : []));

/** The blocks that answer to some typing in this project, best first. */
export const findBlocks = (session: Session, query: string): Offer[] =>
  search(session.catalog, query, (slot) => (slot.holds ? namesInUse(session, slot.holds) : unlisted(session, slot)));
