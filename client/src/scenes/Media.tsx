import { useEffect, useMemo, useState } from "react";
import { api, change } from "../api/client";
import { putEntry, useProject } from "../api/project";
import { Swatch } from "../stage/art/Canvas";
import { baseOf, type Upload, uploadUrl } from "../stage/art/uploads";
import { builtIn } from "../stage/builtIn";
import { useStage } from "../stage/paths";
import { Speaker } from "../stage/sound/speaker";
import { Dialog } from "../ui/Dialog";
import { Note } from "../ui/Form";
import { chooseFile } from "../ui/files";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { toast } from "../ui/toast";
import { messageOf } from "../ui/words";
import { useEditing } from "./context";
import { shrunk } from "./shrink";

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
const NO_UPLOADS: Upload[] = [];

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
        <Assets
          key={shelf}
          shelf={shelf}
          uploads={uploads.filter((upload) => upload.shelf === shelf)}
          speaker={speaker}
        />
      ))}
    </Dialog>
  );
}

function Assets({ shelf, uploads, speaker }: { shelf: Upload["shelf"]; uploads: Upload[]; speaker: Speaker }) {
  const { id: project, data } = useProject();
  const { canEdit, image } = useEditing();
  const [failure, setFailure] = useState<string>();
  const { title, about, accept, list } = SHELVES[shelf];
  const kind = shelf === "images" ? "image" : undefined;
  const listed = shelf === "images" ? data.assets.filter((asset) => asset.kind === kind) : data[shelf];
  const isListed = (id: string): boolean => listed.some((entry) => entry.id === id);
  const entries = [...listed, ...uploads.filter(({ id }) => !isListed(id)).map(({ id }) => ({ id, name: id }))];
  const outdated = ["/projects/{project}", "/projects/{project}/stage"] as const;

  const upload = async (file: File): Promise<void> => {
    setFailure(undefined);
    const params = { path: { project, shelf }, query: { name: file.name.replace(/\.\w+$/, "").slice(0, 50) } };
    const content = shelf === "images" ? await shrunk(file) : file;
    await change(
      api.POST("/projects/{project}/uploads/{shelf}", { params, body: "", bodySerializer: () => content }),
      ...outdated,
    );
  };
  const remove = async (upload: string, name: string): Promise<void> => {
    await change(
      api.DELETE("/projects/{project}/uploads/{shelf}/{upload}", { params: { path: { project, shelf, upload } } }),
      ...outdated,
    );
    toast(`Deleted the file of “${name}”. “Earlier files” can bring it back.`);
  };
  const listen = (id: string): void => {
    speaker.close();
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
                <Icon name="sound" />
              </button>
            )}
            {name}
            {canEdit && uploads.some((other) => other.id === id) && (
              <Menu
                label={`Actions for ${name}`}
                actions={[{ label: "Delete the file", danger: true, run: () => remove(id, name) }]}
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
            actions={builtIn(list, kind).map(
              (entry) => !isListed(entry.id) && { label: entry.name, run: () => putEntry(project, list, entry) },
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
