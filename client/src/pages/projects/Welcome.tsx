import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, bodyOf, change } from "../../api/client";
import { scriptPath } from "../../api/project";
import { inProject } from "../../api/queries";
import { useUser } from "../../api/session";
import { chosenTab } from "../../panel/chosenTab";
import { hasToured, noteToured, touring } from "../../panel/stage/touring";
import { Swatch } from "../../stage/art/Canvas";
import { attempt } from "../../ui/toast";

export const STARTER = "My first game";

async function startTour(starter: string | undefined): Promise<void> {
  const copy = { params: { path: { example: "starter" } }, body: { name: STARTER } };
  const project = starter ?? (await change(api.POST("/examples/{example}/copies", copy), "/projects")).id;
  const [script] = (await bodyOf(api.GET("/projects/{project}", inProject(project)))).scripts;
  if (!script) return startTour(undefined);
  touring.set(script.id);
  chosenTab.set("stage");
  navigate(scriptPath(project, script.id));
}

/** Offers the tour until it is taken or skipped. Without a fresh `starter` project, it makes one. */
export function Welcome({ starter }: { starter?: string }) {
  const user = useUser();
  const [isOffered, setOffered] = useState(() => !hasToured(user.id));
  if (!isOffered) return null;
  const dismiss = (): void => {
    noteToured(user.id);
    setOffered(false);
  };
  return (
    <section className="card line-up" aria-label="Welcome">
      <Swatch look="hero" />
      <p className="wide">
        <b>New here?</b> Make a hero move with a sentence of your own. It takes two minutes.
      </p>
      <button type="button" className="button primary" onClick={() => attempt(() => startTour(starter).then(dismiss))}>
        Take the tour
      </button>
      <button type="button" className="button quiet" onClick={dismiss}>
        No thanks
      </button>
    </section>
  );
}
