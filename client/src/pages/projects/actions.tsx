import { navigate } from "wouter/use-browser-location";
import { api, change, refresh } from "../../api/client";
import { inProject, type Project } from "../../api/queries";
import type { User } from "../../api/session";
import { ask, askName } from "../../ui/Dialog";
import { Input, Note, VERBATIM } from "../../ui/Form";
import type { Action } from "../../ui/Menu";
import { lazy } from "../../ui/states";
import { toast } from "../../ui/toast";
import { mayEdit } from "../project/roles";
import { exportZip, importInto } from "./zip";

type Named = Pick<Project, "id" | "name" | "role">;

const changeProjects = <T,>(call: Promise<{ data?: T }>): Promise<T> =>
  change(call, "/projects", "/projects/{project}", "/storage");

import "./starters.css";

const Starters = lazy(() => import("./Starters"));

export const askForNewProject = (): void =>
  ask({
    title: "New project",
    body: (
      <>
        <Input label="Name" name="name" help="A project is one game. You can change its name later." required />
        <div className="room-for-starters">
          <Starters />
        </div>
      </>
    ),
    submit: "Create project",
    async run(read) {
      const [body, example] = [{ name: read("name").trim() }, read("example")];
      const { id } = await (example
        ? changeProjects(api.POST("/examples/{example}/copies", { params: { path: { example } }, body }))
        : changeProjects(api.POST("/projects", { body })));
      navigate(`/projects/${id}`);
    },
  });

export const restoreProject = (id: string) => changeProjects(api.POST("/projects/{project}/restore", inProject(id)));

export const askToDelete = ({ id, name }: Pick<Project, "id" | "name">, afterwards?: () => void): void =>
  ask({
    title: `Delete “${name}”?`,
    body: <p>It closes for everyone, and games can no longer fetch it. You can restore it from your projects.</p>,
    submit: "Delete",
    danger: true,
    async run() {
      await changeProjects(api.DELETE("/projects/{project}", inProject(id)));
      afterwards?.();
      toast(`Deleted “${name}”.`, () => restoreProject(id));
    },
  });

export const askToPurge = ({ id, name }: Pick<Project, "id" | "name">): void =>
  ask({
    title: `Erase “${name}” for good?`,
    body: (
      <>
        <Note tone="error">
          This cannot be undone. Its scripts, scenes, pictures, sounds, releases, comments and history will be gone for
          everyone.
        </Note>
        <Input label="Type the project’s name to erase it" name="name" required {...VERBATIM} />
      </>
    ),
    submit: "Erase for good",
    danger: true,
    async run(read) {
      if (read("name").trim() !== name) throw new Error(`That is not its name. To erase it, type “${name}”.`);
      // If it fails because another owner restored or erased it, the list behind the dialog shows that.
      const { response } = await api
        .POST("/projects/{project}/purge", inProject(id))
        .finally(() => Promise.all(["/projects", "/storage"].map((path) => refresh({ queryKey: ["get", path] }))));
      toast(response.status === 202 ? `“${name}” is still being erased.` : `Erased “${name}” for good.`);
    },
  });

export const askToLeave = ({ id, name }: Named, { username }: User): void =>
  ask({
    title: `Leave “${name}”?`,
    body: <p>You will not be able to open it until an owner shares it with you again. Your work stays in it.</p>,
    submit: "Leave",
    danger: true,
    async run() {
      const path = { project: id, username };
      await changeProjects(api.DELETE("/projects/{project}/members/{username}", { params: { path } }));
      navigate("/projects");
    },
  });

/** What the user may do with a project as a whole. */
export function projectActions(project: Named, user: User): (Action | false)[] {
  const { id, name } = project;
  const isOwner = project.role === "owner";
  const rename = (): void =>
    askName({
      title: "Rename project",
      name,
      submit: "Rename",
      run: (name) => changeProjects(api.PATCH("/projects/{project}", { ...inProject(id), body: { name } })),
    });
  return [
    isOwner && { label: "Rename project", run: rename },
    { label: "Download as a zip", run: () => exportZip(id, name) },
    mayEdit(project.role) && { label: "Import a zip into it", run: () => importInto(id) },
    isOwner && { label: "Delete project", danger: true, run: () => askToDelete(project, () => navigate("/projects")) },
    !isOwner && { label: "Leave project", danger: true, run: () => askToLeave(project, user) },
  ];
}
