import { ProjectHistory } from "../../history/project/ProjectHistory";
import { ProjectPage } from "../project/ProjectPage";

export default function HistoryPage() {
  return (
    <ProjectPage section="History" layout="split history-page">
      <ProjectHistory />
    </ProjectPage>
  );
}
