import { useId } from "react";
import { Link } from "wouter";
import { $api, api, change, type Schemas } from "../../api/client";
import { inProject } from "../../api/queries";
import { ActionButton } from "../../ui/ActionButton";
import { Card } from "../../ui/Card";
import { Some } from "../../ui/Some";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { showBytes } from "../../ui/words";
import { askToDelete, askToPurge } from "../projects/actions";
import "./storage.css";

/** How much of their quota the user has used, and on what. */
export function Storage() {
  const query = $api.useQuery("get", "/storage", undefined, { staleTime: 0 });
  return (
    <Card
      title="Storage"
      about="A project’s size includes its history. To make room, delete a project and then erase it for good. You can download it as a zip first."
    >
      <Loaded query={query}>
        {({ bytes, class_bytes, quota, projects }) => (
          <>
            <Gauge label="Your projects" bytes={bytes} quota={quota} />
            {class_bytes > 0 && <Gauge label="Your class work" bytes={class_bytes} quota={quota} />}
            <Some items={projects} first={8} className="rows">
              {(project) => <Project key={project.id} project={project} />}
            </Some>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Gauge({ label, bytes, quota }: { label: string; bytes: number; quota: number }) {
  const id = useId();
  return (
    <div className="storage-gauge">
      <label htmlFor={id}>{label}</label>
      <span>
        {showBytes(bytes)} of {showBytes(quota)}
      </span>
      <meter id={id} value={bytes} max={quota || 1} high={quota * 0.9} />
    </div>
  );
}

function Project({ project }: { project: Schemas["OwnedProject"] }) {
  const { id, name, bytes, payer, inherited } = project;
  const isDeleted = project.deleted_at !== null;
  const takeOver = async (): Promise<void> => {
    await change(api.PUT("/projects/{project}/storage", inProject(id)), "/storage");
    toast(`You have taken over “${name}”.`);
  };
  return (
    <li>
      <b className="wide">
        {isDeleted ? name : <Link href={`/projects/${id}`}>{name}</Link>} <small>{showBytes(bytes)}</small>
        {payer !== null && <small className="storage-note">It counts towards {payer}’s storage.</small>}
        {payer === null && inherited && (
          <small className="storage-note">It was left to you, and stops growing when half your storage is used.</small>
        )}
      </b>
      {isDeleted && <span className="badge">deleted</span>}
      {!isDeleted && (payer !== null || inherited) && (
        <ActionButton aria-label={`Take over ${name}`} run={takeOver}>
          Take over
        </ActionButton>
      )}
      <button
        type="button"
        className="button danger"
        aria-label={isDeleted ? `Erase ${name} for good` : `Delete ${name}`}
        onClick={() => (isDeleted ? askToPurge(project) : askToDelete(project))}
      >
        {isDeleted ? "Erase for good" : "Delete"}
      </button>
    </li>
  );
}
