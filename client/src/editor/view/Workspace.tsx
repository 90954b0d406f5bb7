import type * as Y from "yjs";
import { scriptName } from "../../api/project";
import { toFile } from "../../model/file";
import { Script } from "../../model/script";
import { Guard } from "../../sync/Guard";
import { useScope } from "../context";
import { ActionBar } from "./ActionBar";
import { Canvas, Pages } from "./Canvas";
import { NoticeList } from "./Notices";
import { Tray } from "./Tray";

/** One element for good, so that nothing around the script draws it again. */
const SCRIPT = (
  <>
    <Pages />
    <Canvas />
    <NoticeList />
    <Tray />
    <ActionBar />
  </>
);

/** The middle of the editor: the script, or why it is not there. */
export function Workspace({ reopen }: { reopen(): void }) {
  const { connection, host } = useScope().session;
  const fileOf = (doc: Y.Doc) => ({
    name: scriptName(host.project, host.scriptId),
    content: toFile(new Script(doc).tree),
  });
  return (
    <main className="workspace" data-region>
      <Guard connection={connection} what="the script" fileOf={fileOf} reopen={reopen}>
        {SCRIPT}
      </Guard>
    </main>
  );
}
