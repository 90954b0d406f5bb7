import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { $api, refreshAll, type Schemas } from "../../api/client";
import { blockFile } from "../../api/files";
import { useProject } from "../../api/project";
import { inProject, LIVE, registryQuery } from "../../api/queries";
import { HistoryLink } from "../../history/HistoryLink";
import { useDraftNames } from "../../local/drafts";
import { askName } from "../../ui/Dialog";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded } from "../../ui/states";
import { attempt } from "../../ui/toast";
import { ProjectPage } from "../project/ProjectPage";
import { CategoryEditor } from "./CategoryEditor";
import { blocksPath, upload } from "./changes";
import { idFor, newCategoryFile, toHex } from "./registryFile";
import "./blocks.css";

const STATUSES: Record<Schemas["BlockFileStatus"], string> = {
  standard: "",
  own: "",
  changed: "changed",
  newer_on_offer: "update",
  missing: "not added",
};

/** The block designer. */
export default function BlocksPage({ params: { category: chosen } }: { params: { category?: string } }) {
  const project = useProject();
  const files = $api.useQuery("get", "/projects/{project}/blocks", inProject(project.id), LIVE);
  const categories = useQuery(registryQuery(project.id)).data?.categories;
  const drafts = useDraftNames(`${project.id}/blocks/`).map((file) => file.replace(/\.json$/, ""));
  const statuses = new Map(files.data?.map(({ category, status }) => [category, status]));
  const ids = [...new Set([...statuses.keys(), ...drafts])];

  const create = async (name: string): Promise<void> => {
    const id = idFor(name, ids, "mine");
    await blockFile(project.id, id).write(newCategoryFile(id, name), null);
    await refreshAll();
    navigate(blocksPath(project.id, id));
  };
  const askForCategory = (): void =>
    askName({
      title: "New category",
      help: "A group of blocks in the sidebar, such as “Magic”.",
      submit: "Create category",
      run: create,
    });

  const row = (id: string) => {
    const category = categories?.find((category) => category.id === id);
    const note = drafts.includes(id) ? "not saved" : STATUSES[statuses.get(id) ?? "own"];
    return (
      <li key={id}>
        <Link href={blocksPath(project.id, id)} aria-current={id === chosen ? "page" : undefined}>
          <span className="category-dot" style={category && { background: toHex(category.color.bg) }} />
          <span className="wide">{category?.name || id}</span>
          {note && <span className="badge">{note}</span>}
        </Link>
      </li>
    );
  };

  return (
    <ProjectPage section="Blocks" layout="split designer">
      <nav className="side stack" aria-label="Categories">
        <Loaded query={files}>{() => <ul className="choices-list">{ids.map(row)}</ul>}</Loaded>
        {project.canEdit && (
          <>
            <button type="button" className="button" onClick={askForCategory}>
              <Icon name="plus" /> New category
            </button>
            <button type="button" className="button" onClick={() => attempt(() => upload(project.id))}>
              <Icon name="upload" /> Upload a file
            </button>
          </>
        )}
        {chosen && <HistoryLink item={`blocks/${chosen}`}>Category history</HistoryLink>}
      </nav>
      <div className="column filled">
        {chosen ? (
          <CategoryEditor key={chosen} id={chosen} status={statuses.get(chosen)} />
        ) : (
          <Empty title={project.canEdit ? "Design your own blocks" : "This project’s blocks"}>
            <p>
              Choose a category to see its blocks and the Prose that they write.
              {project.canEdit &&
                " To give your game words of its own, press “New category”. Changes here touch only this project."}
            </p>
          </Empty>
        )}
      </div>
    </ProjectPage>
  );
}
