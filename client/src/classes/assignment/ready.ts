/** What a ready check asks the teacher for. The first four are chosen from the starter. */
export type Blank = "block" | "object" | "prefab" | "variable" | "key" | "text" | "number";

/** What was chosen: `code` is how Prose writes it, and `name` how people do. */
export type Filled = Record<Blank, { code: string; name: string }>;

interface Ready {
  label: string;
  blanks: Blank[];
  write(filled: Filled): { name: string; lines: string[] };
}

const unless = (holds: string, message: string): string => `if (not (${holds})) fail(${JSON.stringify(message)});`;

export const READY_CHECKS: Ready[] = [
  {
    label: "Has no errors",
    blanks: [],
    write: () => ({
      name: "No block has an error",
      lines: [unless("errors() == 0", "Look for a block with a red mark.")],
    }),
  },
  {
    label: "Uses a block",
    blanks: ["block"],
    write: ({ block }) => ({
      name: `Uses “${block.name}”`,
      lines: [unless(`uses(${block.code})`, `Use the block “${block.name}” in a sentence.`)],
    }),
  },
  {
    label: "Has enough sentences",
    blanks: ["number"],
    write: ({ number }) => ({
      name: `Has ${number.name} sentences or more`,
      lines: [unless(`count_sentences() >= ${number.code}`, "Add another sentence.")],
    }),
  },
  {
    label: "Plays without going wrong",
    blanks: [],
    write: () => ({
      name: "Plays for 5 seconds without going wrong",
      lines: ["run(300);", unless("faults() == 0", "Press Play, and see which block goes wrong.")],
    }),
  },
  {
    label: "A key moves an object",
    blanks: ["key", "object"],
    write: ({ key, object }) => ({
      name: `The ${key.name} key moves ${object.name}`,
      lines: [
        `var mover = object(${object.code});`,
        "run(1);",
        "var x = x_of(mover);",
        "var y = y_of(mover);",
        `hold(${key.code});`,
        "run(20);",
        unless("x_of(mover) != x or y_of(mover) != y", `Holding ${key.name} should move ${object.name}.`),
      ],
    }),
  },
  {
    label: "A bump changes a variable",
    blanks: ["object", "prefab", "variable"],
    write: ({ object, prefab, variable }) => ({
      name: `Bumping into ${prefab.name} changes ${variable.name}`,
      lines: [
        "run(5);",
        `var before = wbget(world, ${variable.code});`,
        `place(object(${object.code}), x_of(first(${prefab.code})), y_of(first(${prefab.code})));`,
        "run(5);",
        unless(
          `wbget(world, ${variable.code}) != before`,
          `When ${object.name} bumps into ${prefab.name}, change ${variable.name}.`,
        ),
      ],
    }),
  },
  {
    label: "A message changes a variable",
    blanks: ["text", "variable"],
    write: ({ text, variable }) => ({
      name: `The message “${text.name}” changes ${variable.name}`,
      lines: [
        "run(5);",
        `var before = wbget(world, ${variable.code});`,
        `tell_all(${text.code});`,
        "run(5);",
        unless(`wbget(world, ${variable.code}) != before`, `When told “${text.name}”, change ${variable.name}.`),
      ],
    }),
  },
  {
    label: "Shows some words",
    blanks: ["text"],
    write: ({ text }) => ({
      name: `Shows “${text.name}”`,
      lines: ["run(120);", unless(`said(${text.code})`, `Say or show “${text.name}” in the first two seconds.`)],
    }),
  },
];
