import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Catalog } from "../model/catalog";
import { useAnswer } from "../project/answers";
import { Mirror } from "../project/mirror";
import { useDocument } from "../sync/useDocument";
import { ScopeContext, useWatch } from "./context";
import { attachInput } from "./input";
import type { EditorProps } from "./props";
import { type Host, Session } from "./state/session";
import { CARRY, PANEL, STATUS } from "./state/topics";
import { Completions } from "./view/Completions";
import { Ghost } from "./view/Ghost";
import { Header } from "./view/Header";
import { Announcer } from "./view/Notices";
import { Popups } from "./view/Popups";
import { Sidebar } from "./view/Sidebar";
import { Workspace } from "./view/Workspace";
import "./style/layout.css";
import "./style/sidebar.css";
import "./style/canvas.css";
import "./style/sentence.css";
import "./style/row.css";
import "./style/carrying.css";
import "./style/overlays.css";

/** The whole page of one script. */
export function Editor(props: EditorProps) {
  const { registry, project, scriptId } = props;
  const catalog = useMemo(
    () => new Catalog(registry, project.data, project.hidden_blocks),
    [registry, project.data, project.hidden_blocks],
  );
  const readOnly = !project.canEdit;
  const host = useRef<Host>({ ...props, catalog, readOnly });
  host.current = { ...props, catalog, readOnly };

  const [session, reopen] = useDocument(scriptId, (connection) => {
    Mirror.of(project.id).hold(connection);
    return new Session(connection, host);
  });
  const scope = useMemo(() => session && { session, catalog, readOnly }, [session, catalog, readOnly]);
  return (
    scope && (
      <ScopeContext value={scope}>
        <EditorBody {...props} session={scope.session} reopen={reopen} />
      </ScopeContext>
    )
  );
}

/** In a narrower window the panel takes much of the script's room, so it starts closed. */
const ROOM_FOR_PANEL = matchMedia("(width >= 1100px)");

type EditorBodyProps = EditorProps & { session: Session; reopen(): void };

function EditorBody({ session, reopen, pins, revealUid, actions, panel }: EditorBodyProps) {
  const root = useRef<HTMLDivElement>(null);
  const ghost = useRef<HTMLDivElement>(null);
  const [panelOpen, setPanelOpen] = useState(ROOM_FOR_PANEL.matches);

  useEffect(() => {
    const follow = (): void => setPanelOpen(ROOM_FOR_PANEL.matches);
    ROOM_FOR_PANEL.addEventListener("change", follow);
    return () => ROOM_FOR_PANEL.removeEventListener("change", follow);
  }, []);

  useLayoutEffect(() => session.signals.subscribe(PANEL, () => setPanelOpen(true)), [session]);
  useEffect(() => attachInput(session, root.current as HTMLElement, ghost.current as HTMLElement), [session]);

  return (
    <div className="editor" ref={root}>
      <Header
        actions={actions}
        panelOpen={panel ? panelOpen : undefined}
        togglePanel={() => setPanelOpen(!panelOpen)}
      />
      <Sidebar />
      <Workspace key={session.connection.doc.clientID} reopen={reopen} />
      {panel && (
        <aside className="editor-panel" aria-label="About this script" hidden={!panelOpen} data-region>
          {panelOpen && panel}
        </aside>
      )}
      <Popups />
      <Completions />
      <Ghost ref={ghost} />
      <Announcer />
      <MarkFeed pins={pins} />
      <Arrival uid={revealUid} />
    </div>
  );
}

/** New problems and pins wait until a drag is over, as they would push the places about. */
function MarkFeed({ pins }: Pick<EditorProps, "pins">) {
  const { session } = useWatch(CARRY);
  const dragging = session.carried?.dragged;
  const problems = useAnswer(session.host.project.id, "problems_of", { key: session.connection.documentId }).data;
  useLayoutEffect(() => {
    if (dragging) return;
    session.setProblems(problems ?? []);
    session.setPins(pins);
  }, [session, problems, pins, dragging]);
  return null;
}

/** Shows the node that a link pointed to, once the script is there. */
function Arrival({ uid }: { uid?: string }) {
  const { session } = useWatch(STATUS);
  const found = session.tree.find(uid)?.id;
  useEffect(() => {
    if (found) session.reveal(found, { focus: true });
  }, [session, found]);
  return null;
}
