import { api, bodyOf, change, type Schemas } from "../../api/client";
import { ask, askName } from "../../ui/Dialog";
import { Input, VERBATIM } from "../../ui/Form";
import { downloadFrom } from "../../ui/files";
import type { Action } from "../../ui/Menu";
import { toast } from "../../ui/toast";
import { count } from "../../ui/words";
import { askToEraseAccount } from "../erasure";
import type { LoginCard } from "./LoginCards";

type Student = Schemas["Enrolment"];
type Deal = (cards: LoginCard[]) => void;

const at = (id: string, { username }: Student) => ({ params: { path: { class: id, username } } });

const changeStudents = <T,>(call: Promise<{ data?: T }>): Promise<T> => change(call, "/classes/{class}/students");

const resetPassword = (id: string, student: Student, password?: string): Promise<LoginCard> =>
  bodyOf(api.POST("/classes/{class}/students/{username}/password", { ...at(id, student), body: { password } }));

export function askForNewCards(id: string, students: Student[], deal: Deal): void {
  const managed = students.filter((student) => student.managed && !student.from_provider);
  ask({
    title: "New login cards for all?",
    body: <p>{count(managed.length, "student")} will be logged out, and their old passwords will stop working.</p>,
    submit: "Make new cards",
    danger: true,
    async run() {
      for (const student of managed) deal([await resetPassword(id, student)]);
    },
  });
}

export function studentActions(id: string, student: Student, deal: Deal): (Action | false)[] {
  const { name, username, managed, former } = student;
  const update = (body: Schemas["StudentChange"]): Promise<unknown> =>
    changeStudents(api.PATCH("/classes/{class}/students/{username}", { ...at(id, student), body }));
  const reset = (): void =>
    ask({
      title: `New password for ${name}`,
      body: (
        <Input label="Password" name="password" help="Leave it empty to get one of a few short words." {...VERBATIM} />
      ),
      submit: "Reset password",
      run: async (read) => deal([await resetPassword(id, student, read("password") || undefined)]),
    });
  const rename = (): void =>
    askName({ title: "Correct the name", name, submit: "Save", run: (name) => update({ name }) });
  const remove = async (): Promise<void> => {
    await changeStudents(api.DELETE("/classes/{class}/students/{username}", at(id, student)));
    toast(`Removed ${name}. Their work is kept.`, () => update({ readmit: true }));
  };
  const save = async (): Promise<void> => {
    // It can be gigabytes, which the page cannot hold. Beginning it here first lets a refusal be shown in words.
    const { response } = await api.GET("/classes/{class}/students/{username}/export", {
      ...at(id, student),
      parseAs: "stream",
    });
    await response.body?.cancel();
    downloadFrom(response.url, `${username}.zip`);
  };
  const erase = (): void =>
    askToEraseAccount({
      person: student,
      preview: () => bodyOf(api.GET("/classes/{class}/students/{username}/erase", at(id, student))),
      erase: (tag) => api.POST("/classes/{class}/students/{username}/erase", { ...at(id, student), body: { tag } }),
    });
  return [
    managed && !former && !student.from_provider && { label: "Reset password", run: reset },
    managed && !former && { label: "Correct the name", run: rename },
    { label: "Export their data", run: save },
    former ? { label: "Take back", run: () => update({ readmit: true }) } : { label: "Remove from class", run: remove },
    managed && { label: "Erase their data", danger: true, run: erase },
  ];
}
