import { Note } from "../ui/Form";
import type { Class } from "./queries";

export const Archived = ({ group }: { group: Class }) =>
  group.archived_at !== null && (
    <Note tone="hint">This class is archived. Its work can be looked at, but not changed.</Note>
  );
