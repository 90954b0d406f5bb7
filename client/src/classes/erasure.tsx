import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { queryClient, refreshAll, type Schemas } from "../api/client";
import { ask } from "../ui/Dialog";
import { Input, Note, VERBATIM } from "../ui/Form";
import { Some } from "../ui/Some";
import { Loaded } from "../ui/states";
import { toast } from "../ui/toast";
import { useSettled } from "../ui/useSettled";
import { count, listed } from "../ui/words";

type Preview = Schemas["ErasurePreview"];
type Entry = Schemas["ErasureEntry"];

interface Erasure {
  person: Pick<Schemas["Person"], "name" | "username">;
  /** Who takes over a class that would have no teacher, unless another is named. */
  successor?: string;
  preview(successor?: string): Promise<Preview>;
  erase(tag: string, successor?: string): Promise<{ response: Response }>;
}

const KEY = ["erasure preview"];

/** Shows what erasing an account would do, and does exactly that. */
export function askToEraseAccount(erasure: Erasure): void {
  const { name, username } = erasure.person;
  ask({
    title: `Erase ${name}?`,
    body: (
      <>
        <Consequences {...erasure} />
        <Input label={`Type ${username} to be sure`} name="username" required {...VERBATIM} />
      </>
    ),
    submit: "Erase for good",
    danger: true,
    async run(read) {
      if (!read("tag")) throw new Error("Wait until you can see what would be erased.");
      if (read("username").trim() !== username) throw new Error("That is not their username.");
      const { response } = await erasure
        .erase(read("tag"), read("successor").trim() || undefined)
        .catch(async (error) => {
          await queryClient.refetchQueries({ queryKey: KEY, type: "active" });
          throw error;
        });
      await refreshAll();
      toast(
        response.status === 202 ? `${name} is locked out, and their work is still being erased.` : `Erased ${name}.`,
      );
    },
  });
}

function Consequences({ person, preview, successor: first = "" }: Erasure) {
  const [typed, setTyped] = useState(first);
  const successor = useSettled(typed.trim());
  const query = useQuery({
    queryKey: [...KEY, person.username, successor],
    queryFn: () => preview(successor || undefined),
    placeholderData: keepPreviousData,
    // It must not change under the reader's eyes, nor come back from an earlier look.
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(shown) => (
        <>
          <input type="hidden" name="tag" value={shown.tag} />
          <Fates preview={shown} />
          {shown.classes.some(({ fate }) => fate === "passes") && (
            <Input
              label="Teacher who takes over"
              name="successor"
              help="The username of a teacher or an admin."
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
              {...VERBATIM}
            />
          )}
          {shown.obstacle && <Note tone="hint">{shown.obstacle}</Note>}
        </>
      )}
    </Loaded>
  );
}

interface Line {
  name: string;
  kind: string;
  fate?: string;
}

function fateOf({ fate, keepers }: Entry): string | undefined {
  const names = listed(keepers.map(({ name }) => name));
  if (fate === "stays") return `Stays with ${names}`;
  if (fate === "passes") return keepers.length > 0 ? `Passes to ${names}` : "Needs a teacher";
}

function Fates({ preview }: { preview: Preview }) {
  const { projects, works, classes, comments, invitations, build_tokens } = preview;
  const line = (entry: Entry, kind: string): Line => ({ name: entry.name, kind, fate: fateOf(entry) });
  const lines: Line[] = [
    ...classes.map((entry) => line(entry, "Class")),
    ...projects.map((entry) => line(entry, entry.in_trash ? "Deleted project" : "Project")),
    ...works.map((entry) => line(entry, `Work in ${entry.class}`)),
    ...build_tokens.map(({ name, project_name }) => ({
      name,
      kind: `Build token of ${project_name}`,
      fate: "Goes on working",
    })),
  ];
  const gone: Line[] = [
    { name: preview.user.username, kind: "Account" },
    ...(comments > 0 ? [{ name: count(comments, "comment"), kind: "" }] : []),
    ...(invitations > 0 ? [{ name: count(invitations, "open invitation"), kind: "" }] : []),
    ...lines.filter(({ fate }) => !fate),
  ];
  const kept = lines.filter(({ fate }) => fate);
  return (
    <>
      <Lines title="Deleted for good" lines={gone}>
        History, hand-ins and marks go with the work that they belong to.
      </Lines>
      {kept.length > 0 && (
        <Lines title="Kept for others" lines={kept}>
          What they did in shared work stays, without their name.
        </Lines>
      )}
    </>
  );
}

const Lines = ({ title, lines, children }: { title: string; lines: Line[]; children: ReactNode }) => (
  <section aria-label={title}>
    <h3>{title}</h3>
    <small>{children}</small>
    <Some items={lines} first={8} className="rows">
      {({ name, kind, fate }, index) => (
        <li key={index}>
          <b className="wide">
            {name} <small>{kind}</small>
          </b>
          {fate}
        </li>
      )}
    </Some>
  </section>
);
