import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { scenePath, scriptName, scriptPath, useProject, useVisitors } from "../../api/project";
import { registryQuery } from "../../api/queries";
import { useUser } from "../../api/session";
import { usePins } from "../../comments/threads";
import { Editor } from "../../editor";
import { HistoryButton } from "../../history/HistoryButton";
import { Panel, showComments } from "../../panel/Panel";
import { RenamePage } from "../../panel/rename";
import { PlayButton } from "../../panel/stage/PlayButton";
import { PlayingScope } from "../../panel/stage/playing";
import { useDocumentHandle } from "../../project/handle";
import { Title } from "../../shell/Page";
import { builtIn } from "../../stage/builtIn";
import { Loaded } from "../../ui/states";
import { ShareButton } from "./ShareButton";

const ACTIONS = (
  <>
    <HistoryButton />
    <ShareButton />
    <PlayButton />
  </>
);
const PANEL = <Panel />;

export default function ScriptPage({ params: { script } }: { params: { script: string } }) {
  const user = useUser();
  const project = useProject();
  const handle = useDocumentHandle();
  const people = useVisitors();
  const [search] = useSearchParams();
  const registry = useQuery(registryQuery(project.id));
  const pins = usePins(script);
  const back = search.has("chosen")
    ? scenePath(project.id, search.get("scene"), search.get("chosen"))
    : `/projects/${project.id}`;
  // Someone who is followed into the scenes is in the document that has the project's id.
  const open = (other: string): void =>
    navigate(other === project.id ? scenePath(project.id) : scriptPath(project.id, other));
  return (
    <PlayingScope script={script}>
      <Title>{`${scriptName(project, script)} · ${project.name}`}</Title>
      <Loaded query={registry}>
        {(registry) => (
          <Editor
            user={user}
            project={project}
            registry={registry}
            scriptId={script}
            revealUid={search.get("show") ?? undefined}
            pins={pins}
            people={people}
            builtIn={builtIn}
            onBack={() => navigate(back, { state: { script } })}
            onOpenScript={open}
            onAddEntry={async (list, entry) => (await handle.open()).addEntryAsStep(list, entry)}
            onComments={showComments}
            actions={ACTIONS}
            PageActions={RenamePage}
            panel={PANEL}
          />
        )}
      </Loaded>
    </PlayingScope>
  );
}
