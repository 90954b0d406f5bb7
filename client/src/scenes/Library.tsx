import { useState } from "react";
import { Link } from "wouter";
import { putEntry, useProject } from "../api/project";
import { Swatch } from "../stage/art/Canvas";
import { SPRITES, spriteOf } from "../stage/art/sprites";
import { scenePath } from "../stage/paths";
import { entryActions } from "../ui/entryActions";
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
                    run: () => putEntry(project.id, "scenes", { ...entry, first: true }),
                  },
                  { label: "Duplicate", run: () => askForScene(project, document, entry) },
                  ...entryActions(project.id, "scenes", entry),
                ]}
              />
            )}
          </li>
        ))}
      </ul>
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
  const { document, scene, chosen, canEdit, image } = useEditing();
  const looks = useLooks();
  const [mediaOpen, setMediaOpen] = useState(false);
  const fieldsOf = (look: string): Fields => {
    const picture = image?.(look);
    const [width, height] =
      picture instanceof HTMLImageElement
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
          {looks.map(({ id, name }) => (
            <Source key={id} aria-label={`Add ${name}`} title={name} look={id} fields={() => fieldsOf(id)}>
              <Swatch look={id} image={image} />
            </Source>
          ))}
        </div>
      )}
      <button type="button" className="button" onClick={() => setMediaOpen(true)}>
        <Icon name="upload" /> Images and sounds
      </button>
      {mediaOpen && <Media onClose={() => setMediaOpen(false)} />}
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
    </>
  );
}
