import { useQuery, useSuspenseQueries } from "@tanstack/react-query";
import { useEffect } from "react";
import { useLocation, useSearchParams } from "wouter";
import { api, bodyOf, queryClient } from "../api/client";
import { useLiveProject } from "../api/live";
import { problemsQuery, projectQuery, registryQuery } from "../api/queries";
import { checkSession, useUser } from "../api/session";
import { Editor, type EditorProps } from "../editor";
import { sendUnsentWork } from "../sync";

const NO_PROBLEMS: EditorProps["problems"] = [];
const NO_NAMES = {};

export default function ScriptPage({ params }: { params: { project: string; script: string } }) {
  const user = useUser();
  const [, navigate] = useLocation();
  const [search] = useSearchParams();
  const [{ data: project }, { data: registry }] = useSuspenseQueries({
    queries: [projectQuery(params.project), registryQuery(params.project)],
  });
  const people = useLiveProject(project.id);
  const problems = useQuery(problemsQuery(project.id, params.script)).data?.[0]?.diagnostics;
  useEffect(() => sendUnsentWork(user.id), [user.id]);
  return (
    <Editor
      user={user}
      project={project}
      registry={registry}
      scriptId={params.script}
      revealUid={search.get("show") ?? undefined}
      problems={problems ?? NO_PROBLEMS}
      names={NO_NAMES}
      people={people}
      onBack={() => navigate(`/projects/${project.id}`)}
      onOpenScript={(script) => navigate(`/projects/${project.id}/scripts/${script}`)}
      onSignedOut={checkSession}
      onAddEntry={async (list, name, kind) => {
        const path = { project: project.id, list };
        const entry = await bodyOf(
          api.POST("/projects/{project}/lists/{list}", { params: { path }, body: { name, kind } }),
        );
        await queryClient.invalidateQueries(projectQuery(project.id));
        return entry;
      }}
    />
  );
}
