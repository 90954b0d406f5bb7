import { useEffect, useMemo, useState } from "react";
import { undelete, useProject } from "../api/project";
import { HistoryLink } from "../history/HistoryLink";
import type { ListEntry } from "../model/lists";
import { entryActions } from "../project/entryActions";
import { useDocumentHandle } from "../project/handle";
import { Swatch } from "../stage/art/Canvas";
import { baseOf, cannotUse, hasUpload, type Upload, useUnusable } from "../stage/art/uploads";
import { builtIn } from "../stage/builtIn";
import { useStage } from "../stage/paths";
import { Speaker } from "../stage/sound/speaker";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/Form";
import { useStanding } from "../ui/failures";
import { chooseFile } from "../ui/files";
import { Icon } from "../ui/Icon";
import { type Action, Menu } from "../ui/Menu";
import { messageOf } from "../ui/words";
import { useEditing } from "./context";
import { addUpload, deleteUpload, replaceUpload } from "./uploading";

const AUDIO = ".wav,.mp3,.ogg,.m4a,.flac";
const SHELVES = {
  images: {
    title: "Images",
    about: "Upload a drawing or a photo, and it shows under “Add an object”. The Dress block offers what is here.",
    accept: ".png,.jpg,.jpeg,.gif,.webp",
    list: "assets",
  },
  sounds: { title: "Sounds", about: "For the “Play sound” block.", accept: AUDIO, list: "sounds" },
  music: { title: "Music", about: "For the “Play music” block.", accept: AUDIO, list: "music" },
} as const;

type Shelf = Upload["shelf"];

/** What the Dress and Play blocks offer: built in, or uploaded. */
export function Media({ onClose }: { onClose(): void }) {
  const { id } = useProject();
  const { uploads, missing_uploads } = useStage(id) ?? {};
  const speaker = useMemo(
    () => new Speaker(() => ({ base: baseOf(id), uploads, missing_uploads })),
    [id, uploads, missing_uploads],
  );
  useEffect(() => () => speaker.close(), [speaker]);
  return (
    <Dialog title="Images and sounds" onClose={onClose}>
      {(["images", "sounds", "music"] as const).map((shelf) => (
        <Assets key={shelf} shelf={shelf} speaker={speaker} />
      ))}
      <div className="line-up">
        <HistoryLink>History of the project</HistoryLink>
      </div>
    </Dialog>
  );
}

function Assets({ shelf, speaker }: { shelf: Shelf; speaker: Speaker }) {
  const { id: project, data } = useProject();
  const { document, canEdit, image } = useEditing();
  const stage = useStage(project);
  const { uploads = [], missing_uploads } = stage ?? {};
  const unusable = useUnusable(baseOf(project), uploads).filter((upload) => upload.shelf === shelf);
  const handle = useDocumentHandle();
  const [outcome, setOutcome] = useState<string>();
  const [failure, setFailure] = useState<unknown>();
  const error = useStanding(failure);
  const { title, about, accept, list } = SHELVES[shelf];
  const kind = shelf === "images" ? "image" : undefined;
  const listed = shelf === "images" ? data.assets.filter((asset) => asset.kind === kind) : data[shelf];
  const isListed = (id: string): boolean => listed.some((entry) => entry.id === id);
  const unlisted = uploads.filter((upload) => upload.shelf === shelf && !isListed(upload.id));
  const entries = [...listed, ...unlisted.map(({ id }) => ({ id, name: id }))];
  const taken = [...builtIn(list, kind), ...listed];

  /** A toast would be behind the dialog, so what the action says, or why it failed, shows here. */
  const report = async (action: () => unknown): Promise<void> => {
    setOutcome(undefined);
    setFailure(undefined);
    try {
      const text = await action();
      if (typeof text === "string") setOutcome(text);
    } catch (error) {
      setFailure(error);
    }
  };
  const actionsOf = (entry: ListEntry): (Action | false)[] => [
    hasUpload(missing_uploads, shelf, entry.id) && {
      label: "Bring the file back",
      run: () => report(() => undelete(project, `uploads/${shelf}/${entry.id}`)),
    },
    isListed(entry.id) && {
      label: "Use another file…",
      run: () => report(async () => replaceUpload(handle, shelf, entry, await chooseFile(accept))),
    },
    // An entry is deleted only after its file, which would otherwise stay without a name.
    ...(isListed(entry.id) ? entryActions(handle, list, entry) : []).filter(
      ({ danger }) => !danger || !hasUpload(uploads, shelf, entry.id),
    ),
    hasUpload(uploads, shelf, entry.id) && {
      label: "Delete the file",
      danger: true,
      run: () => report(() => deleteUpload(handle, shelf, entry)),
    },
  ];
  const listen = (id: string): void => {
    speaker.close();
    // Until the uploads are known, a tune would play in place of the file.
    if (!stage) return;
    if (shelf === "music") speaker.setMusic(id);
    else speaker.play(id);
  };
  return (
    <section className="media-shelf" aria-label={title}>
      <div>
        <h3>{title}</h3>
        <small>{about}</small>
      </div>
      <ul>
        {entries.map(({ id, name }) => (
          <li key={id}>
            {shelf === "images" ? (
              <Swatch look={id} image={image} />
            ) : (
              <button
                type="button"
                className="button quiet square"
                aria-label={`Listen to ${name}`}
                onClick={() => listen(id)}
              >
                <Icon name={hasUpload(missing_uploads, shelf, id) ? "muted" : "sound"} />
              </button>
            )}
            {name}
            {hasUpload(missing_uploads, shelf, id) && <span className="badge hint">Missing</span>}
            {canEdit && <Menu label={`Actions for ${name}`} actions={actionsOf({ id, name })} />}
          </li>
        ))}
      </ul>
      {unusable.map((upload) => (
        <Note tone="error" key={upload.id}>
          {cannotUse(entries.find(({ id }) => id === upload.id)?.name ?? upload.id, upload)}
        </Note>
      ))}
      {canEdit && (
        <div className="line-up">
          <button
            type="button"
            className="button"
            onClick={() => report(async () => addUpload(handle, shelf, await chooseFile(accept), taken))}
          >
            <Icon name="upload" /> Upload
          </button>
          <Menu
            label={`Add built-in ${title.toLowerCase()}`}
            actions={builtIn(list, kind).map(
              (entry) =>
                !isListed(entry.id) && {
                  label: entry.name,
                  run: () => report(() => document.shared.addEntry(list, entry)),
                },
            )}
          >
            <Icon name="plus" /> Built in
          </Menu>
        </div>
      )}
      {outcome && <Note tone="hint">{outcome}</Note>}
      {error !== undefined && <Note tone="error">{messageOf(error)}</Note>}
    </section>
  );
}
