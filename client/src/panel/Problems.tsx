import { useEffect, useState } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../api/project";
import { useEditor } from "../editor";
import { useAnswer } from "../project/answers";
import { Note } from "../ui/Form";
import { ProblemRow } from "../ui/ProblemRow";
import { Some } from "../ui/Some";
import { Empty, Loaded, Loading } from "../ui/states";
import { attempt } from "../ui/toast";
import { Groups } from "./Groups";
import { type Origin, useGoTo } from "./useGoTo";

const MAY_BE_OLD = "The latest changes to other scripts could not be fetched, so this list may be out of date.";
const NOT_ALL_HERE = "Some scripts could not be fetched, so this list is not complete.";

/** The errors and hints of the whole project. */
export function Problems() {
  const query = useAnswer(useProject().id, "problems", {});
  const { scriptId, readOnly, applyFix, whenOpen } = useEditor();
  const goTo = useGoTo();

  // A fix is made by the editor of its script, so that it can be undone there. It waits until that script is open.
  const [wanted, setWanted] = useState<{ script: Origin["script"]; fix: Schemas["Fix"] }>();
  useEffect(() => {
    if (wanted?.script !== scriptId) return;
    setWanted(undefined);
    attempt(() => whenOpen().then(() => applyFix(wanted.fix)));
  }, [wanted, scriptId, applyFix, whenOpen]);

  const row = (origin: Origin, problem: Schemas["Diagnostic"], index: number) => {
    const { fix } = problem;
    const onShow = (): void => goTo(origin, problem);
    const onFix = (): void => {
      goTo(origin, { uid: problem.uid });
      if (fix && origin.script === scriptId) applyFix(fix);
      else if (fix) setWanted({ script: origin.script, fix });
    };
    const canFix = fix && origin.script && !readOnly;
    return <ProblemRow key={index} problem={problem} onShow={onShow} onFix={canFix ? onFix : undefined} />;
  };

  return (
    <Loaded query={query}>
      {({ groups, is_complete }) => (
        <>
          {query.error && <Note tone="hint">{is_complete ? MAY_BE_OLD : NOT_ALL_HERE}</Note>}
          {groups.length === 0 && is_complete && (
            <Empty title="No problems">
              <p>Everything in this project looks right. Errors and hints show up here as you work.</p>
            </Empty>
          )}
          <Groups groups={groups}>
            {(group) => (
              <Some items={group.diagnostics} first={20}>
                {(problem, index) => row(group, problem, index)}
              </Some>
            )}
          </Groups>
          {!is_complete && !query.error && <Loading />}
        </>
      )}
    </Loaded>
  );
}
