import { useState } from "react";
import type { Project } from "../../api/queries";
import type { Category } from "../../model/registry";
import { Dialog } from "../../ui/Dialog";
import { Form, Input, options, type Read, Select } from "../../ui/Form";
import { type Blank, type Filled, READY_CHECKS } from "./ready";

interface Props {
  starter: Project;
  categories: Category[];
  add(check: { name: string; prose: string }): Promise<unknown>;
  close(): void;
}

const LABELS: Record<Blank, string> = {
  block: "Block",
  object: "Object",
  prefab: "Prefab",
  variable: "Variable",
  key: "Key",
  text: "Words",
  number: "How many",
};

const KEYS = ["right", "left", "up", "down", "space", "w", "a", "s", "d"];

export function ReadyCheck({ starter: { data }, categories, add, close }: Props) {
  const [label, setLabel] = useState<string>();
  const ready = READY_CHECKS.find((ready) => ready.label === label) ?? (READY_CHECKS[0] as (typeof READY_CHECKS)[0]);
  const choices: Partial<Record<Blank, { id: string; name: string }[]>> = {
    block: categories.flatMap(({ id, blocks }) =>
      blocks.map((block) => ({ id: `${id}.${block.id}`, name: block.name })),
    ),
    object: data.objects,
    prefab: data.prefabs,
    variable: data.variables,
    key: KEYS.map((id) => ({ id, name: id })),
  };
  const save = async (read: Read): Promise<void> => {
    const filled = ready.blanks.map((blank) => {
      const name = choices[blank]?.find(({ id }) => id === read(blank))?.name ?? read(blank);
      return [blank, { name, code: JSON.stringify(blank === "number" ? Number(name) : read(blank)) }];
    });
    const { name, lines } = ready.write(Object.fromEntries(filled) as Filled);
    await add({ name, prose: `${lines.join("\n")}\n` });
    close();
  };
  const field = (blank: Blank) => {
    const common = { label: LABELS[blank], name: blank, required: true };
    const offered = choices[blank];
    if (!offered) return <Input key={blank} {...common} type={blank} min={1} maxLength={40} />;
    return (
      <Select key={blank} {...common} help={offered.length === 0 && "The starter has none yet."}>
        {options(Object.fromEntries(offered.map(({ id, name }) => [id, name])))}
      </Select>
    );
  };
  return (
    <Dialog title="Add a ready check" onClose={close}>
      <Form submit="Add check" run={save} onCancel={close}>
        <Select
          label="What to check"
          help="You can change its words and numbers afterwards."
          value={ready.label}
          onChange={({ target }) => setLabel(target.value)}
        >
          {options(Object.fromEntries(READY_CHECKS.map(({ label }) => [label, label])))}
        </Select>
        {ready.blanks.map(field)}
      </Form>
    </Dialog>
  );
}
