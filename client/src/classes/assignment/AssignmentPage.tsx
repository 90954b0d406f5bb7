import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, Redirect } from "wouter";
import { statusOf } from "../../api/client";
import { Missing, Page } from "../../shell/Page";
import { Note } from "../../ui/Form";
import { Loaded, lazy } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { Archived } from "../Archived";
import { type Assignment, assignmentQuery, type Class, changeAssignment, classQuery, wallQuery } from "../queries";
import { Sections } from "../Sections";
import { Marks } from "./Marks";
import { Wall } from "./Wall";
import "../classes.css";

const Setup = lazy(() => import("./Setup"));
const Gallery = lazy(() => import("./Gallery"));

const SECTIONS = { "": "Wall", marks: "Marks", gallery: "Gallery", setup: "Set-up" };

export default function AssignmentPage({ params }: { params: { assignment: string; section?: string } }) {
  const section = params.section ?? "";
  const query = useQuery(assignmentQuery(params.assignment));
  const group = useQuery({ ...classQuery(query.data?.class ?? ""), enabled: query.data !== undefined });
  // Asked for at once, rather than after the two above.
  useQuery({
    ...wallQuery(params.assignment),
    enabled: section === "",
    refetchInterval: false,
    notifyOnChangeProps: [],
  });
  if (statusOf(query.error) === 404) return <Missing what="page" />;
  return (
    <Loaded query={query}>
      {(assignment) => (
        <Loaded query={group}>
          {(group) => <AssignmentBody assignment={assignment} group={group} section={section} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function AssignmentBody({ assignment, group, section }: { assignment: Assignment; group: Class; section: string }) {
  const teaches = group.role === "teacher";
  if (!teaches && section !== "gallery") return <Redirect to={`/classes/${group.id}`} replace />;
  const bar = (
    <>
      <Link href={`/classes/${group.id}`} className="crumb">
        {group.name}
      </Link>
      <h1>{assignment.name}</h1>
      {teaches && (
        <Sections label="Assignment" base={`/assignments/${assignment.id}`} sections={SECTIONS} current={section} />
      )}
    </>
  );
  const show = () => changeAssignment(assignment.id, { hidden: false });
  const pages: Record<string, ReactNode> = {
    marks: <Marks assignment={assignment} />,
    gallery: <Gallery assignment={assignment} group={group} />,
    setup: <Setup key={assignment.id} assignment={assignment} />,
  };
  return (
    <Page title={`${assignment.name} · ${group.name}`} bar={bar} layout={pages[section] ? "column" : "column full"}>
      <Archived group={group} />
      {assignment.hidden && (
        <Note tone="hint">
          <span className="line-up">
            <span className="wide">Students cannot see this assignment yet.</span>
            <button type="button" className="button primary" onClick={() => attempt(show)}>
              Show it to students
            </button>
          </span>
        </Note>
      )}
      {pages[section] ?? <Wall assignment={assignment} group={group} />}
    </Page>
  );
}
