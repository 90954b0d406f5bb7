import { useState } from "react";
import { Link } from "wouter";
import { scenePath, useProject } from "../api/project";
import { DeletedEntries } from "../project/DeletedEntries";
import { entryActions } from "../project/entryActions";
import { useDocumentHandle } from "../project/handle";
import { Swatch } from "../stage/art/Canvas";
import { LOADING_PICTURE, MISSING_PICTURE } from "../stage/art/paint";
import { SPRITES, spriteOf } from "../stage/art/sprites";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { useEditing } from "./context";
import { type Fields, prefabOwner } from "./layout";
import { Media } from "./Media";
import { Source } from "./Source";
import { askForScene } from "./scenes";

/** The scenes, and what can be put in them. */
export function Library() {
  const project = useProject();
  const handle = useDocumentHandle();
  const { document, scene, canEdit } = useEditing();
  return (
    <section className="scene-side stack" aria-label="Scenes and things to add">
      <div className="line-up">
        <h2 className="wide">Scenes</h2>
        {canEdit && (
          <button
            type="button"
            className="button square"
            aria-label="New scene"
            title="New scene"
            onClick={() => askForScene(project, document)}
          >
            <Icon name="plus" />
          </button>
        )}
      </div>
      <ul className="choices-list">
        {project.data.scenes.map((entry, at) => (
          <li key={entry.id}>
            <Link href={scenePath(project.id, entry.id)} aria-current={entry.id === scene ? "page" : undefined}>
              <span className="wide">{entry.name}</span>
              {at === 0 && <span className="badge">Start</span>}
            </Link>
            {canEdit && (
              <Menu
                label={`Actions for ${entry.name}`}
                actions={[
                  at > 0 && {
                    label: "Start the game here",
                    run: () => document.shared.moveEntryFirst("scenes", entry),
                  },
                  { label: "Duplicate", run: () => askForScene(project, document, entry) },
                  ...entryActions(handle, "scenes", entry),
                ]}
              />
            )}
          </li>
        ))}
      </ul>
      <DeletedEntries list="scenes" title="Deleted scenes" />
      <Things />
    </section>
  );
}

/** The built-in looks, and then the uploaded ones. */
export function useLooks(): { id: string; name: string }[] {
  const uploaded = useProject().data.assets.filter(({ id, kind }) => kind === "image" && !SPRITES.has(id));
  return [...[...SPRITES].map(([id, { name }]) => ({ id, name })), ...uploaded];
}

function Things() {
  const project = useProject();
  const { document, scene, chosen, canEdit, image, problems } = useEditing();
  const looks = useLooks();
  const fieldsOf = (look: string): Fields => {
    const frames = image?.(look);
    const picture = typeof frames === "object" ? frames[0]?.image : undefined;
    const [width, height] = picture
      ? [2, Math.round((200 * picture.height) / picture.width) / 100]
      : (spriteOf(look).size ?? []);

    return {
      look,
      width,
      height,
      label: { words: "Hello", button: "Play" }[look],
      solid: look === "bricks" || undefined,
    };
  };
  return (
    <>
      {canEdit && <h2>Add an object</h2>}
      {canEdit && (
        <div className="swatches">
          {looks
            // Until an image has arrived, its proportions are not known.
            .filter(({ id }) => image?.(id) !== MISSING_PICTURE && image?.(id) !== LOADING_PICTURE)
            .map(({ id, name }) => (
              <Source key={id} aria-label={`Add ${name}`} title={name} look={id} fields={() => fieldsOf(id)}>
                <Swatch look={id} image={image} />
              </Source>
            ))}
        </div>
      )}
      {/* The dialog closes when a link in it leads to another scene or object. */}
      <MediaButton key={`${scene} ${chosen}`} />
      <h2>Prefabs</h2>
      {project.data.prefabs.length === 0 && (
        <small>
          A prefab is a kind of object, such as Coin. Blocks can create them, count them and bump into them.
        </small>
      )}
      <ul className="choices-list">
        {project.data.prefabs.map(({ id, name }) => {
          const { look, color } = document.figure(prefabOwner(id)).looks;
          return (
            <li key={id}>
              <Link
                href={scenePath(project.id, scene, prefabOwner(id))}
                replace
                aria-current={chosen === prefabOwner(id) || undefined}
              >
                <Swatch look={look} color={color} image={image} />
                <span className="wide">{name}</span>
                {problems.has(prefabOwner(id)) && <span className="badge hint">Problem</span>}
              </Link>
              {canEdit && (
                <Source
                  className="button quiet square"
                  aria-label={`Place ${name}`}
                  title="Put one in the scene"
                  look={look}
                  color={color}
                  fields={() => ({ prefab: id })}
                >
                  <Icon name="plus" />
                </Source>
              )}
            </li>
          );
        })}
      </ul>
      <DeletedEntries list="prefabs" title="Deleted prefabs" />
    </>
  );
}

function MediaButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" className="button" onClick={() => setOpen(true)}>
        <Icon name="upload" /> Images and sounds
      </button>
      {isOpen && <Media onClose={() => setOpen(false)} />}
    </>
  );
}
