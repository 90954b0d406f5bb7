import { useEffect } from "react";
import { queryClient } from "../../api/client";
import { useProject } from "../../api/project";
import { registryQuery } from "../../api/queries";
import { TourOffer } from "../projects/TourOffer";
import { Lists } from "./Lists";
import { ProjectPage } from "./ProjectPage";
import { Scripts } from "./Scripts";
import { StageCard } from "./StageCard";
import "./overview.css";

/** A project's first page: what is in its game, beside the properties panel. */
export default function OverviewPage() {
  const { id } = useProject();
  useEffect(() => {
    // A script is nearly always next. If this fails, opening one tries again.
    import("./ScriptPage").catch(console.warn);
    queryClient.prefetchQuery(registryQuery(id));
  }, [id]);
  return (
    <ProjectPage section="Project" layout="split overview">
      <section className="side properties stack" aria-label="Properties">
        <Scripts />
      </section>
      <div className="column">
        {history.state?.isStarter && <TourOffer starter={id} leads />}
        <StageCard />
        <Lists />
      </div>
    </ProjectPage>
  );
}
