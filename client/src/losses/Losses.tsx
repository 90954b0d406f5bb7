import { useQuery } from "@tanstack/react-query";
import { useMemo, useRef, useState } from "react";
import { createPortal } from "react-dom";
import { Link } from "wouter";
import { $api } from "../api/client";
import { scriptName, scriptPath, undelete, useProject } from "../api/project";
import { inProject, LIVE, registryQuery } from "../api/queries";
import { useUser } from "../api/session";
import { KeptLosses, useLosses } from "../local/losses";
import { Catalog } from "../model/catalog";
import type { Loss } from "../model/losses";
import { useDocumentHandle, useProjectDocument } from "../project/handle";
import { ask } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Some } from "../ui/Some";
import { attempt } from "../ui/toast";
import { type Description, describeInProject, describeInScript } from "./words";
import "./losses.css";

type Entry = ReturnType<typeof useLosses>[number] & { deletedScript?: string };

/** All that other people's edits have cost me in this project, on whichever of its pages is showing. */
export default function Losses() {
  const project = useProject();
  const editor = useDocumentHandle().editor.use();
  const all = useLosses();
  const isLive = ({ documentId }: Entry): boolean =>
    documentId === project.id || project.scripts.some(({ id }) => id === documentId);
  const options = { ...LIVE, enabled: !all.every(isLive) };
  const deleted = $api.useQuery("get", "/projects/{project}/deleted", inProject(project.id), options).data;
  const entries = all.flatMap((entry): Entry[] => {
    const deletedScript = deleted?.find(({ item }) => item === `scripts/${entry.documentId}`)?.name;
    return isLive(entry) ? [entry] : deletedScript ? [{ ...entry, deletedScript }] : [];
  });
  if (entries.length === 0) return null;
  const list = <List entries={entries} />;
  return editor ? createPortal(list, editor.dock) : list;
}

function List({ entries }: { entries: Entry[] }) {
  const project = useProject();
  const user = useUser();
  const document = useProjectDocument();
  const editor = useDocumentHandle().editor.use();
  const registry = useQuery(registryQuery(project.id)).data;
  const catalog = useMemo(() => new Catalog(registry ?? { categories: [] }, project.data), [registry, project.data]);
  // A new loss opens the list again.
  const newest = entries[0]?.loss.at ?? 0;
  const [foldedAt, setFoldedAt] = useState(0);
  const isOpen = newest > foldedAt;
  const heading = useRef<HTMLButtonElement>(null);
  if (!document) return null;

  /** An entry takes its buttons with it when it goes, and the focus would fall out of the page. */
  const passFocus = (): void => (entries.length > 1 ? heading.current : window.document.querySelector("main"))?.focus();

  const describe = ({ documentId, loss }: Entry): Description =>
    documentId === project.id ? describeInProject(loss, document, project.scripts) : describeInScript(loss, catalog);
  /** A script must be open for that. */
  const takerOf = (documentId: string): ((losses: Loss[]) => void) | undefined => {
    if (!project.canEdit) return undefined;
    if (documentId === project.id) return (losses) => document.takeBack(losses);
    return documentId === editor?.scriptId ? editor.takeBack : undefined;
  };
  const dismiss = ({ documentId, loss }: Entry): void => new KeptLosses(user.id, documentId).delete(loss.id);
  // What was spared is others' work, which nobody should delete without looking.
  const atHand = entries.filter(({ documentId, loss }) => takerOf(documentId) && loss.cause !== "spared");
  const takeAllBack = (): void => {
    for (const id of new Set(atHand.map(({ documentId }) => documentId))) {
      takerOf(id)?.(atHand.flatMap(({ documentId, loss }) => (documentId === id ? loss : [])).reverse());
    }
  };
  const askToDismissAll = (): void =>
    ask({
      title: "Dismiss all of these?",
      body: <p>The project stays as it is now, and this work is no longer offered back.</p>,
      submit: "Dismiss all",
      danger: true,
      run: () => entries.forEach(dismiss),
    });

  const draw = (entry: Entry) => {
    const { documentId, loss, deletedScript } = entry;
    const [{ text, within }, take] = [describe(entry), takerOf(documentId)];
    const isElsewhere = documentId !== project.id && documentId !== editor?.scriptId;
    const script = deletedScript ?? (isElsewhere ? scriptName(project, documentId) : undefined);
    return (
      <li key={documentId + loss.id}>
        <p>
          {text}
          {(script || within) && <small>{[script, within].filter(Boolean).join(" › ")}</small>}
        </p>
        {take && (
          <button
            type="button"
            className="button"
            onClick={() =>
              attempt(() => {
                passFocus();
                take([loss]);
              })
            }
          >
            {loss.cause === "spared" ? "Delete it anyway" : "Take it back"}
          </button>
        )}
        {deletedScript && project.canEdit && (
          <button
            type="button"
            className="button"
            onClick={() => attempt(() => undelete(project.id, `scripts/${documentId}`))}
          >
            Bring the script back
          </button>
        )}
        {isElsewhere && !deletedScript && (
          <Link className="button" href={scriptPath(project.id, documentId, loss.subject)}>
            Open the script
          </Link>
        )}
        <button
          type="button"
          className="button quiet square"
          aria-label="Dismiss"
          onClick={() => {
            passFocus();
            dismiss(entry);
          }}
        >
          <Icon name="close" />
        </button>
      </li>
    );
  };

  return (
    <section className="losses" aria-label="Work to take back" data-region>
      <header>
        <button
          type="button"
          className="button quiet"
          ref={heading}
          aria-expanded={isOpen}
          onClick={() => setFoldedAt(isOpen ? newest : 0)}
        >
          <Icon name="alert" /> Work to take back <span className="badge">{entries.length}</span> <Icon name="fold" />
        </button>
        {isOpen && atHand.length > 1 && (
          <button type="button" className="button" onClick={() => attempt(takeAllBack)}>
            Take all back
          </button>
        )}
        {isOpen && entries.length > 1 && (
          <button type="button" className="button quiet" onClick={askToDismissAll}>
            Dismiss all
          </button>
        )}
      </header>
      {isOpen && (
        <div role="alert" aria-atomic="false">
          <Some items={entries} first={20}>
            {draw}
          </Some>
        </div>
      )}
    </section>
  );
}
