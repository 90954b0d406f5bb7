import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { Schemas } from "../api/client";
import { useProject } from "../api/project";
import { problemsQuery } from "../api/queries";
import { useEditor } from "../editor";
import { ProblemRow } from "../ui/ProblemRow";
import { Some } from "../ui/Some";
import { Empty, Loaded } from "../ui/states";
import { attempt } from "../ui/toast";
import { Groups } from "./Groups";
import { type Origin, useGoTo } from "./useGoTo";

/** The errors and hints of the whole project. */
export function Problems() {
  const query = useQuery(problemsQuery(useProject().id));
  const { scriptId, readOnly, applyFix, whenSaved } = useEditor();
  const goTo = useGoTo();

  // A fix is made by the editor of its script, so that it can be undone there. It waits until that script is open.
  const [wanted, setWanted] = useState<{ script: Origin["script"]; fix: Schemas["Fix"] }>();
  useEffect(() => {
    if (wanted?.script !== scriptId) return;
    setWanted(undefined);
    attempt(() => whenSaved().then(() => applyFix(wanted.fix)));
  }, [wanted, scriptId, applyFix, whenSaved]);

  const row = (origin: Origin, problem: Schemas["Diagnostic"], index: number) => {
    const { fix } = problem;
    const onShow = (): void => goTo(origin, problem);
    const onFix = (): void => {
      goTo(origin, { uid: problem.uid });
      if (fix) setWanted({ script: origin.script, fix });
    };
    const canFix = fix && origin.script && !readOnly;
    return <ProblemRow key={index} problem={problem} onShow={onShow} onFix={canFix ? onFix : undefined} />;
  };

  return (
    <Loaded query={query}>
      {(groups) =>
        groups.length === 0 ? (
          <Empty title="No problems">
            <p>Everything in this project looks right. Errors and hints show up here as you work.</p>
          </Empty>
        ) : (
          <Groups groups={groups}>
            {(group) => (
              <Some items={group.diagnostics} first={20}>
                {(problem, index) => row(group, problem, index)}
              </Some>
            )}
          </Groups>
        )
      }
    </Loaded>
  );
}
