import { useEffect } from "react";
import { useRoute } from "wouter";
import { $api } from "../api/client";
import { useProject } from "../api/project";
import { inProject, LIVE } from "../api/queries";
import { useUser } from "../api/session";
import { dropLabel, labelsOf, writeLabel } from "../local/labels";
import { LostBanners, offerWith, useMissing } from "../sync/MissingWork";

/** Keeps the labels of the project's local copies current, and offers back the scripts that the server has lost. */
export function Recovery({ isClosed }: { isClosed: boolean }) {
  const userId = useUser().id;
  const { id: project, name, canEdit, assignment, scripts, deleted_scripts } = useProject();
  const open = useRoute("/projects/:project/scripts/:script")[1]?.script;
  const [isInScenes] = useRoute("/projects/:project/scenes");
  const options = { ...LIVE, enabled: canEdit && !assignment };
  const members = $api.useQuery("get", "/projects/{project}/members", inProject(project), options).data;

  useEffect(() => {
    const known = new Map(labelsOf(userId, project).map((label) => [label.document, label]));
    const own = { members: members ?? known.get(project)?.members, isReadOnly: !canEdit };
    writeLabel(userId, { document: project, project, name, ...own });
    for (const { id, name } of scripts) {
      if (id === open || known.has(id)) writeLabel(userId, { document: id, project, name });
    }
    for (const { id } of deleted_scripts) if (known.has(id)) dropLabel(userId, id);
  }, [userId, project, name, canEdit, members, scripts, deleted_scripts, open]);

  const listed = new Set([project, ...[...scripts, ...deleted_scripts].map(({ id }) => id)]);
  const unlisted = labelsOf(userId, project).flatMap(({ document }) => (listed.has(document) ? [] : document));
  const { offers } = useMissing(project, isClosed ? "closed" : unlisted.sort().join());
  // An open document makes its own offer.
  const own = offerWith(offers, isInScenes ? project : open);
  return <LostBanners offers={offers.filter((offer) => offer !== own)} />;
}
