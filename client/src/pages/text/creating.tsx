import { navigate } from "wouter/use-browser-location";
import { refreshAll, statusOf } from "../../api/client";
import { textFile } from "../../api/files";
import { textPath } from "../../api/project";
import { ask } from "../../ui/Dialog";
import { Input, options, Select, VERBATIM } from "../../ui/Form";
import { KINDS } from "./kinds";

/** A file's name, whether or not its extension was typed. */
export const withExtension = (typed: string, extension: string): string =>
  typed.trim().replace(/\.(prose|stuck)$/i, "") + extension;

async function createFile(project: string, name: string, text: string): Promise<void> {
  try {
    await textFile(project, name).write(text, null);
  } catch (error) {
    throw statusOf(error) === 412 ? new Error(`There already is a file called “${name}”.`) : error;
  }
}

export function askForNewFile(project: string): void {
  ask({
    title: "New text file",
    body: (
      <>
        <Input label="Name" name="name" required {...VERBATIM} />
        <Select label="Kind" name="kind">
          {options(Object.fromEntries(KINDS.map(({ label }, index) => [index, label])))}
        </Select>
      </>
    ),
    submit: "Create file",
    async run(read) {
      const { extension, example } = KINDS[Number(read("kind"))] as (typeof KINDS)[number];
      const name = withExtension(read("name"), extension);
      await createFile(project, name, example);
      await refreshAll();
      navigate(textPath(project, name));
    },
  });
}
