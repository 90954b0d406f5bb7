import { navigate } from "wouter/use-browser-location";
import { api, bodyOf, change, type Schemas } from "../../api/client";
import { scriptPath } from "../../api/project";
import { inProject } from "../../api/queries";
import { chosenTab } from "../../panel/chosenTab";
import { type Touring, useTouring } from "../../panel/stage/touring";
import { useGuide } from "../../shell/guiding";
import { Swatch } from "../../stage/art/Canvas";
import { attempt } from "../../ui/toast";

export const STARTER = "My first game";
/** For the tour of someone whose starter has become another game. */
const SPARE = "Tour";

/** The project's first script, if it still has the sentence that the tour speaks of: the one that moves the hero right. */
async function tourScript(project: string): Promise<string | undefined> {
  const [script] = (await bodyOf(api.GET("/projects/{project}", inProject(project)))).scripts;
  if (!script) return undefined;
  const path = { project, file: `${script.name}.json` };
  const file = await bodyOf(api.GET("/projects/{project}/scripts/{file}", { params: { path } }));
  const second = (file as Schemas["Script"]).sentences[1];
  const goesRight = (row: Schemas["Block"][] | undefined, id: string): boolean =>
    row?.some((block) => block.id === id && block.inputs?.[1] === "right") === true;
  const fits =
    second?.uid === "s2" && !second.disabled && goesRight(second.when, "key_held") && goesRight(second.then, "move");
  return fits ? script.id : undefined;
}

/** Goes on with a tour that was begun. Otherwise it takes a project that will do, and makes one only if there is none. */
async function findTour(begun: Touring | undefined, starter: string | undefined): Promise<Touring> {
  const own = (await bodyOf(api.GET("/projects"))).filter(({ role, deleted_at }) => role === "owner" && !deleted_at);
  const wanted = [begun?.project, starter];
  const candidates = [
    ...wanted.flatMap((project) => own.filter(({ id }) => id === project)),
    ...own.filter(({ name }) => name === STARTER || name === SPARE),
  ];
  for (const { id: project } of new Set(candidates)) {
    const script = await tourScript(project);
    if (script) return script === begun?.script ? begun : { project, script, reached: 0 };
  }
  const copy = { params: { path: { example: "starter" } }, body: { name: starter ? SPARE : STARTER } };
  const { id: project } = await change(api.POST("/examples/{example}/copies", copy), "/projects");
  return { project, script: (await tourScript(project)) as string, reached: 0 };
}

/** Nothing remembers who has finished the tour, so it is there for each person on each computer. */
export function TourOffer({ starter, leads }: { starter?: string; leads?: boolean }) {
  const guide = useGuide();
  const [begun, keep] = useTouring();
  const start = async (): Promise<void> => {
    const tour = await findTour(begun, starter);
    keep(tour);
    chosenTab.set("stage");
    navigate(scriptPath(tour.project, tour.script));
  };
  if (guide.isOpen) return null;
  return (
    <section className="card line-up" aria-label="Welcome">
      <Swatch look="hero" />
      <p className="wide">
        <b>New here?</b> Take a two-minute tour, or make a whole game step by step.
      </p>
      <div className="line-up">
        <button type="button" className={leads ? "button primary" : "button"} onClick={() => attempt(start)}>
          Take the tour
        </button>
        <button type="button" className="button" onClick={guide.open}>
          Make a whole game
        </button>
      </div>
    </section>
  );
}
