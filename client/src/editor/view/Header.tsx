import { type ReactNode, useState } from "react";
import { HISTORY } from "../../model/history";
import { SaveBadge } from "../../sync/SaveBadge";
import { Icon } from "../../ui/Icon";
import { useScope, useWatch } from "../context";
import { STATUS } from "../state/topics";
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
  const [guideOpen, setGuideOpen] = useState(false);
  return (
    <header className="editor-header" data-region>
      <button type="button" className="button shrinks" aria-label="Back" onClick={onBack}>
        <Icon name="back" /> <span>Back</span>
      </button>
      <div className="trail">
        <span>{project.name} /</span>
        <h1>{project.scripts.find(({ id }) => id === scriptId)?.name}</h1>
      </div>
      <SaveStatus />
      {readOnly && (
        <span className="tag" title="To edit, ask the project’s owner to make you an editor.">
          {project.role === "commenter" ? "Comment only" : "View only"}
        </span>
      )}
      <People />
      {!readOnly && <Revert direction="undo" label="Undo" />}
      {!readOnly && <Revert direction="redo" label="Redo" />}
      {actions}
      <button type="button" className="button" aria-label="Keys" title="Keys" onClick={() => setGuideOpen(true)}>
        <Icon name="keys" />
      </button>
      {panelOpen !== undefined && (
        <button
          type="button"
          className="button"
          aria-label="Side panel"
          title={panelOpen ? "Hide the side panel" : "Show the Prose and the problems"}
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

const SaveStatus = () => <SaveBadge connection={useWatch(STATUS).session.connection} />;

function Revert({ direction, label }: { direction: "undo" | "redo"; label: string }) {
  const { session } = useWatch(HISTORY);
  const next = session.history.next(direction);
  return (
    <button
      type="button"
      className={`button ${direction}`}
      title={next ? `${label}: ${next}` : `Nothing to ${direction}`}
      aria-label={label}
      aria-disabled={!next}
      onClick={() => session.revert(direction)}
    >
      <Icon name={direction} /> <span>{label}</span>
    </button>
  );
}
