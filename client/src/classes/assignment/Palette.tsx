import { useState } from "react";
import type { Category } from "../../model/registry";
import { Card } from "../../ui/Card";
import { Dialog } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { count } from "../../ui/words";
import { type Assignment, changeAssignment } from "../queries";

interface Props {
  assignment: Assignment;
  categories: Category[];
}

const kindsOf = ({ id, blocks }: Category): string[] => blocks.map((block) => `${id}.${block.id}`);

export function Palette(props: Props) {
  const [open, setOpen] = useState(false);
  const { palette } = props.assignment;
  return (
    <Card
      title="Palette"
      about={palette ? `Students get ${count(palette.length, "block")}.` : "Students get every block."}
    >
      <button type="button" className="button" onClick={() => setOpen(true)}>
        Choose blocks
      </button>
      {open && <Chooser {...props} close={() => setOpen(false)} />}
    </Card>
  );
}

function Chooser({ assignment, categories, close }: Props & { close(): void }) {
  const all = categories.flatMap(kindsOf);
  const [chosen, setChosen] = useState(all.filter((kind) => assignment.palette?.includes(kind) ?? true));
  const tick = (label: string, kinds: string[]) => {
    const checked = kinds.every((kind) => chosen.includes(kind));
    const others = chosen.filter((kind) => !kinds.includes(kind));
    return (
      <label key={kinds.join()}>
        <input
          type="checkbox"
          checked={checked}
          ref={(box) => {
            if (box) box.indeterminate = !checked && others.length < chosen.length;
          }}
          onChange={() => setChosen(checked ? others : [...others, ...kinds])}
        />
        {label}
      </label>
    );
  };
  const save = async (): Promise<void> => {
    await changeAssignment(assignment.id, { palette: chosen.length === all.length ? null : chosen });
    close();
  };
  return (
    <Dialog title="The students’ blocks" onClose={close}>
      <Form submit="Save palette" run={save} onCancel={close}>
        <small>
          Students get the ticked blocks, and any that the starter uses. Unless you tick every block, they cannot make
          blocks of their own or write Prose by hand.
        </small>
        <div className="block-chooser">
          {tick("Every block", all)}
          {categories.map((category) => (
            <fieldset key={category.id} style={{ borderColor: `rgb(${category.color.bg})` }}>
              <legend>{tick(category.name, kindsOf(category))}</legend>
              {category.blocks.map((block) => tick(block.name, [`${category.id}.${block.id}`]))}
            </fieldset>
          ))}
        </div>
      </Form>
    </Dialog>
  );
}
