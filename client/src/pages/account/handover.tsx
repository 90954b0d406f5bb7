import { api, bodyOf, refreshAll, type Schemas } from "../../api/client";
import { ask } from "../../ui/Dialog";
import { Input, VERBATIM } from "../../ui/Form";
import { toast } from "../../ui/toast";
import { paramsOf } from "./params";

/** Offers those of someone's projects and classes that nobody who can log in looks after. */
export async function askToHandOver({ id, name, disabled }: Schemas["UserEntry"]): Promise<void> {
  const params = paramsOf({ id });
  const { projects, classes } = await bodyOf(api.GET("/users/{username}/handover", { params }));
  if (projects.length + classes.length === 0)
    return toast(
      disabled
        ? `${name} has no project or class that is without an owner or a teacher.`
        : `${name} can still log in. If they have left, disable the account first.`,
    );
  const choice = ({ id, name }: { id: string; name: string }, kind: string) => (
    <label key={id} className="line-up">
      <input type="checkbox" name={id} defaultChecked />
      <span className="wide">
        {name} <small>{kind}</small>
      </span>
    </label>
  );
  ask({
    title: `Hand over the work of ${name}`,
    body: (
      <>
        <p>
          Whoever gets a project becomes its owner, and {name} stays as an editor. Whoever gets a class becomes its
          teacher.
        </p>
        <Input label="Hand over to" name="to" help="Their username." required {...VERBATIM} />
        {classes.map((group) => choice(group, "Class"))}
        {projects.map((project) => choice(project, project.in_trash ? "Deleted project" : "Project"))}
      </>
    ),
    submit: "Hand over",
    async run(read) {
      const chosen = (all: { id: string }[]): string[] => all.map(({ id }) => id).filter((id) => read(id));
      const body = { to: read("to").trim(), projects: chosen(projects), classes: chosen(classes) };
      await api.POST("/users/{username}/handover", { params, body });
      await refreshAll();
      toast(`Handed over to ${body.to}.`);
    },
  });
}
