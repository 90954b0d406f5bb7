import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useProject } from "../../api/project";
import { registryQuery } from "../../api/queries";
import { BlockPreview } from "../../editor/BlockPreview";
import { Card } from "../../ui/Card";
import { askName } from "../../ui/Dialog";
import { Input } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { BlockForm } from "./BlockForm";
import { freshBlockId, type TakenIds } from "./ids";
import { assign, set, swap } from "./json";
import { type Block, type Category, fromHex, plainOutput, shapeFields, toHex, type Write } from "./registryFile";

interface Props {
  category: Category;
  text: string;
  edit(text: string): void;
  taken: TakenIds;
}

/** A category's blocks as they will look, and forms that change the file. */
export function Design({ category, text, edit, taken }: Props) {
  const { id, data, canEdit } = useProject();
  const others = useQuery(registryQuery(id)).data?.categories.filter((other) => other.id !== category.id);
  const [chosenId, setChosenId] = useState<string>();
  const { blocks } = category;
  const chosen = blocks.find((block) => block.id === chosenId) ?? blocks[0];
  const picture = (block: Block) => <BlockPreview category={category} block={block} data={data} others={others} />;

  const add = (name: string): void => {
    const id = freshBlockId(name, category, taken);
    edit(
      set(text, ["blocks", id], {
        name,
        description: "",
        ...shapeFields("action"),
        content: [],
        output: plainOutput(id, []),
      }),
    );
    setChosenId(id);
  };
  const askForBlock = (): void =>
    askName({ title: "New block", help: "Such as “Jump” or “Open the door”.", submit: "Add block", run: add });
  const actionsFor = (block: Block) => {
    const move = (label: string, step: number) => {
      const other = blocks[blocks.indexOf(block) + step];
      const run = (): void => {
        setChosenId(block.id);
        edit(swap(text, ["blocks", block.id], ["blocks", other?.id ?? ""]));
      };
      return other !== undefined && { label, run };
    };
    const remove = (): void => edit(set(text, ["blocks", block.id], undefined));
    return [move("Move up", -1), move("Move down", 1), { label: "Delete block", danger: true, run: remove }];
  };

  return (
    <div className="design">
      <section className="stack" aria-label="Blocks">
        {canEdit && (
          <button type="button" className="button" onClick={askForBlock}>
            <Icon name="plus" /> New block
          </button>
        )}
        <ul className="gallery">
          {blocks.map((block) => (
            <li key={block.id}>
              <button type="button" aria-pressed={block === chosen} onClick={() => setChosenId(block.id)}>
                {picture(block)}
              </button>
            </li>
          ))}
        </ul>
        {blocks.length === 0 && (
          <small>No blocks here yet.{canEdit && " Press “New block” to design the first."}</small>
        )}
      </section>
      <div className="stack">
        {chosen && (
          <section className="card stack" aria-label="Chosen block">
            <div className="showcase">
              {picture(chosen)}
              {canEdit && <Menu label="Block actions" actions={actionsFor(chosen)} />}
            </div>
            {canEdit ? (
              <BlockForm key={chosen.id} category={category.id} block={chosen} text={text} edit={edit} taken={taken} />
            ) : (
              <>
                <p>{chosen.description}</p>
                <code>{chosen.output}</code>
              </>
            )}
          </section>
        )}
        {canEdit && <CategoryForm category={category} write={(fields) => edit(assign(text, ["category"], fields))} />}
      </div>
    </div>
  );
}

function CategoryForm({ category: { name, description, color }, write }: { category: Category; write: Write }) {
  const paint = (part: "bg" | "text", hex: string): void => write({ color: { ...color, [part]: fromHex(hex) } });
  return (
    <Card title="The category" about="Colours that would be hard to read are adjusted when blocks are drawn.">
      <div className="form-grid">
        <Input label="Category name" value={name} onChange={({ target }) => write({ name: target.value })} />
        <Input
          label="Block colour"
          type="color"
          value={toHex(color.bg)}
          onChange={({ target }) => paint("bg", target.value)}
        />
        <Input
          label="Text colour"
          type="color"
          value={toHex(color.text)}
          onChange={({ target }) => paint("text", target.value)}
        />
      </div>
      <Input
        label="What its blocks are for"
        value={description}
        onChange={({ target }) => write({ description: target.value })}
      />
    </Card>
  );
}
