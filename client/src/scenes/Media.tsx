import { useEffect, useMemo, useState } from "react";
import { api, change } from "../api/client";
import { useProject } from "../api/project";
import { Swatch } from "../stage/art/Canvas";
import { SPRITES } from "../stage/art/sprites";
import { baseOf, type Upload, uploadUrl } from "../stage/art/uploads";
import { useStage } from "../stage/paths";
import { MUSIC, SOUNDS } from "../stage/sound/library";
import { Speaker } from "../stage/sound/speaker";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/Form";
import { chooseFile } from "../ui/files";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { messageOf } from "../ui/words";
import { useEditing } from "./context";
import { putEntry } from "./scenes";

const AUDIO = ".wav,.mp3,.ogg,.m4a,.flac";
const SHELVES = {
  images: { title: "Images", accept: ".png,.jpg,.jpeg,.gif,.webp", list: "assets", builtIn: [...SPRITES.keys()] },
  sounds: { title: "Sounds", accept: AUDIO, list: "sounds", builtIn: [...SOUNDS.keys()] },
  music: { title: "Music", accept: AUDIO, list: "music", builtIn: [...MUSIC.keys()] },
} as const;

const NO_UPLOADS: Upload[] = [];
const capitalised = (id: string): string => id.replace(/^./, (first) => first.toUpperCase());

/** What the Dress and Play blocks offer: built in, or uploaded. */
export function Media({ onClose }: { onClose(): void }) {
  const { id } = useProject();
  const uploads = useStage(id)?.uploads ?? NO_UPLOADS;
  const speaker = useMemo(
    () => new Speaker((shelf, entry) => uploadUrl(baseOf(id), uploads, shelf, entry)),
    [id, uploads],
  );
  useEffect(() => () => speaker.close(), [speaker]);
  return (
    <Dialog title="Images and sounds" onClose={onClose}>
      {(["images", "sounds", "music"] as const).map((shelf) => (
        <Shelf
          key={shelf}
          shelf={shelf}
          uploads={uploads.filter((upload) => upload.shelf === shelf)}
          speaker={speaker}
        />
      ))}
    </Dialog>
  );
}

function Shelf({ shelf, uploads, speaker }: { shelf: Upload["shelf"]; uploads: Upload[]; speaker: Speaker }) {
  const { id: project, data } = useProject();
  const { canEdit, image } = useEditing();
  const [failure, setFailure] = useState<string>();
  const { title, accept, list, builtIn } = SHELVES[shelf];
  const kind = shelf === "images" ? "image" : undefined;
  const listed = shelf === "images" ? data.assets.filter((asset) => asset.kind === kind) : data[shelf];
  const isListed = (id: string): boolean => listed.some((entry) => entry.id === id);
  const entries = [...listed, ...uploads.filter(({ id }) => !isListed(id)).map(({ id }) => ({ id, name: id }))];
  const outdated = ["/projects/{project}", "/projects/{project}/stage"] as const;

  const upload = async (file: File): Promise<void> => {
    setFailure(undefined);
    const params = { path: { project, shelf }, query: { name: file.name.replace(/\.\w+$/, "").slice(0, 50) } };
    await change(
      api.POST("/projects/{project}/uploads/{shelf}", { params, body: "", bodySerializer: () => file }),
      ...outdated,
    );
  };
  const remove = (upload: string): Promise<unknown> =>
    change(
      api.DELETE("/projects/{project}/uploads/{shelf}/{upload}", { params: { path: { project, shelf, upload } } }),
      ...outdated,
    );
  const listen = (id: string): void => {
    speaker.close();
    if (shelf === "music") speaker.setMusic(id);
    else speaker.play(id);
  };
  return (
    <section className="media-shelf" aria-label={title}>
      <h3>{title}</h3>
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
                <Icon name="sound" />
              </button>
            )}
            {name}
            {canEdit && uploads.some((other) => other.id === id) && (
              <Menu
                label={`Actions for ${name}`}
                actions={[{ label: "Delete the file", danger: true, run: () => remove(id) }]}
              />
            )}
          </li>
        ))}
      </ul>
      {canEdit && (
        <div className="line-up">
          <button
            type="button"
            className="button"
            onClick={() =>
              chooseFile(accept)
                .then(upload)
                .catch((error) => setFailure(messageOf(error)))
            }
          >
            <Icon name="upload" /> Upload
          </button>
          <Menu
            label={`Add built-in ${title.toLowerCase()}`}
            actions={builtIn.map(
              (id) =>
                !isListed(id) && {
                  label: capitalised(id),
                  run: () => putEntry(project, list, { id, name: capitalised(id), kind }),
                },
            )}
          >
            <Icon name="plus" /> Built in
          </Menu>
        </div>
      )}
      {failure && <Note tone="error">{failure}</Note>}
    </section>
  );
}
