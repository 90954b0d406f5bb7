import { type ReactNode, useState } from "react";
import { scriptName } from "../../api/project";
import { HISTORY } from "../../model/history";
import { useProjectDocument } from "../../project/handle";
import { SaveBadge } from "../../sync/SaveBadge";
import { Icon } from "../../ui/Icon";
import { Revert } from "../../ui/Revert";
import { useScope, useWatch } from "../context";
import { OTHER_SCRIPTS, openScripts } from "../state/menus";
import { KeyGuide } from "./KeyGuide";
import { People } from "./People";

interface Props {
  actions: ReactNode;
  /** Absent when there is no panel. */
  panelOpen?: boolean;
  togglePanel(): void;
}

export function Header({ actions, panelOpen, togglePanel }: Props) {
  const { session, readOnly } = useScope();
  const { project, scriptId, onBack } = session.host;
  const lists = useProjectDocument();
  const [guideOpen, setGuideOpen] = useState(false);
  return (
    <header className="editor-header" data-region>
      <button type="button" className="button shrinks" aria-label="Back" onClick={onBack}>
        <Icon name="back" /> <span>Back</span>
      </button>
      <div className="trail">
        <span>{project.name} /</span>
        <h1>{scriptName(project, scriptId)}</h1>
      </div>
      {project.scripts.length > 1 && (
        <button
          type="button"
          className="button quiet square other-scripts"
          data-anchor={OTHER_SCRIPTS}
          aria-label="Open another script"
          aria-haspopup="listbox"
          title="Open another script"
          onClick={() => openScripts(session)}
        >
          <Icon name="fold" />
        </button>
      )}
      <SaveBadge connection={session.connection} also={lists?.connection} />
      {readOnly && (
        <span className="badge" title="To edit, ask the project’s owner to make you an editor.">
          {project.role === "commenter" ? "Comment only" : "View only"}
        </span>
      )}
      <People />
      {!readOnly && <Reverts />}
      {actions}
      <button
        type="button"
        className="button square keys"
        aria-label="Keys"
        title="Keys"
        onClick={() => setGuideOpen(true)}
      >
        <Icon name="keys" />
      </button>
      {panelOpen !== undefined && (
        <button
          type="button"
          className="button square"
          aria-label="Side panel"
          title={panelOpen ? "Hide the side panel" : "Show the stage, the Prose and the problems"}
          aria-expanded={panelOpen}
          onClick={togglePanel}
        >
          <Icon name="panel" />
        </button>
      )}
      {guideOpen && <KeyGuide onClose={() => setGuideOpen(false)} />}
    </header>
  );
}

function Reverts() {
  const { session } = useWatch(HISTORY);
  return (["undo", "redo"] as const).map((direction) => (
    <Revert
      key={direction}
      direction={direction}
      next={session.history.next(direction)}
      worded={direction === "undo"}
      onClick={() => session.revert(direction)}
    />
  ));
}
