import { navigate } from "wouter/use-browser-location";
import { api, bodyOf, change } from "../../api/client";
import { scriptPath } from "../../api/project";
import { inProject, inScript } from "../../api/queries";
import { chosenTab } from "../../panel/chosenTab";
import { touring } from "../../panel/stage/touring";
import { useGuide } from "../../shell/guiding";
import { Swatch } from "../../stage/art/Canvas";
import { attempt } from "../../ui/toast";

export const STARTER = "My first game";

/** The tour speaks of the starter's script as it comes, so one that was changed will not do. */
async function untouchedScript(project: string): Promise<string | undefined> {
  const [script] = (await bodyOf(api.GET("/projects/{project}", inProject(project)))).scripts;
  const sittings = script && (await bodyOf(api.GET("/scripts/{script}/history", inScript(script.id))));
  return sittings?.[0]?.last === 1 ? script?.id : undefined;
}

async function startTour(starter: string | undefined): Promise<void> {
  let [project, script] = [starter, starter && (await untouchedScript(starter))];
  if (!project || !script) {
    const copy = { params: { path: { example: "starter" } }, body: { name: starter ? "Tour" : STARTER } };
    project = (await change(api.POST("/examples/{example}/copies", copy), "/projects")).id;
    script = (await untouchedScript(project)) as string;
  }
  touring.set({ script, reached: 0 });
  chosenTab.set("stage");
  navigate(scriptPath(project, script));
}

/** Nothing remembers who has taken the tour, so it is there for each person on each computer. */
export function TourOffer({ starter, leads }: { starter?: string; leads?: boolean }) {
  const guide = useGuide();
  if (guide.isOpen) return null;
  return (
    <section className="card line-up" aria-label="Welcome">
      <Swatch look="hero" />
      <p className="wide">
        <b>New here?</b> Take a two-minute tour, or make a whole game step by step.
      </p>
      <div className="line-up">
        <button
          type="button"
          className={leads ? "button primary" : "button"}
          onClick={() => attempt(() => startTour(starter))}
        >
          Take the tour
        </button>
        <button type="button" className="button" onClick={guide.open}>
          Make a whole game
        </button>
      </div>
    </section>
  );
}
