import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import type { Schemas } from "../../api/client";
import { addEntry, scriptPath, useProject, useVisitors } from "../../api/project";
import { namesQuery, problemsQuery, registryQuery } from "../../api/queries";
import { checkSession, useUser } from "../../api/session";
import { Editor } from "../../editor";
import { namesByKind } from "../../panel/names";
import { Panel } from "../../panel/Panel";
import { Loaded } from "../../ui/states";
import { Title } from "../Page";
import { ShareButton } from "./ShareButton";

const NO_PROBLEMS: Schemas["Diagnostic"][] = [];
const ACTIONS = <ShareButton />;
const PANEL = <Panel />;

export default function ScriptPage({ params: { script } }: { params: { script: string } }) {
  const user = useUser();
  const project = useProject();
  const people = useVisitors();
  const [search] = useSearchParams();
  const registry = useQuery(registryQuery(project.id));
  const problems = useQuery(problemsQuery(project.id, script)).data?.[0]?.diagnostics;
  const used = useQuery(namesQuery(project.id)).data;
  const names = useMemo(() => namesByKind(used ?? []), [used]);
  return (
    <>
      <Title>{`${project.scripts.find(({ id }) => id === script)?.name ?? "Script"} · ${project.name}`}</Title>
      <Loaded query={registry}>
        {(registry) => (
          <Editor
            user={user}
            project={project}
            registry={registry}
            scriptId={script}
            revealUid={search.get("show") ?? undefined}
            problems={problems ?? NO_PROBLEMS}
            names={names}
            people={people}
            onBack={() => navigate(`/projects/${project.id}`, { state: { script } })}
            onOpenScript={(other) => navigate(scriptPath(project.id, other))}
            onSignedOut={checkSession}
            onAddEntry={(list, name, kind) => addEntry(project.id, list, { name, kind })}
            actions={ACTIONS}
            panel={PANEL}
          />
        )}
      </Loaded>
    </>
  );
}
