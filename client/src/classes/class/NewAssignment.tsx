import { useQueries, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { $api, api, change } from "../../api/client";
import { ask } from "../../ui/Dialog";
import { Input, options, Select } from "../../ui/Form";
import { assignmentsQuery, classesQuery, inClass } from "../queries";

interface Source {
  /** The field of the request that takes its id. */
  field: "lesson" | "starter" | "copy_of";
  id: string;
  name: string;
  label: string;
  about: string;
}

const keyOf = ({ field, id }: Source): string => `${field} ${id}`;

export const askForAssignment = (id: string): void =>
  ask({
    title: "New assignment",
    body: <Fields />,
    submit: "Set assignment",
    async run(read) {
      const [field = "", source] = read("source").split(" ");
      const body = { name: read("name"), hidden: read("hidden") !== "", [field]: source };
      const call = api.POST("/classes/{class}/assignments", { ...inClass(id), body });
      const assignment = await change(call, "/classes/{class}/assignments");
      navigate(`/assignments/${assignment.id}${body.hidden || field === "starter" ? "/setup" : ""}`);
    },
  });

function useSources(): Source[] {
  const lessons = $api.useQuery("get", "/lessons").data ?? [];
  const projects = $api.useQuery("get", "/projects").data?.filter((project) => project.deleted_at === null) ?? [];
  const classes = useQuery(classesQuery).data?.filter(({ role, assignments }) => role === "teacher" && assignments);
  const earlier = useQueries({
    queries: (classes ?? []).map(({ id }) => ({ ...assignmentsQuery(id), refetchInterval: false as const })),
  });
  return [
    ...lessons.map(
      ({ id, name, about }): Source => ({ field: "lesson", id, name, label: `Ready lesson: ${name}`, about }),
    ),
    ...projects.map(
      ({ id, name }): Source => ({
        field: "starter",
        id,
        name,
        label: `My project: ${name}`,
        about: "Each student gets a copy of it. You add instructions and checks next.",
      }),
    ),
    ...earlier.flatMap(({ data = [] }, index) =>
      data.map(
        ({ id, name }): Source => ({
          field: "copy_of",
          id,
          name,
          label: `As set for ${classes?.[index]?.name}: ${name}`,
          about: "It brings the starter, instructions, palette and checks, and nobody’s work.",
        }),
      ),
    ),
  ];
}

function Fields() {
  const sources = useSources();
  const [key, setKey] = useState<string>();
  const chosen = sources.find((source) => keyOf(source) === key) ?? sources.find(({ field }) => field === "lesson");
  return (
    <>
      <Select
        label="Start from"
        name="source"
        help={chosen?.about}
        value={chosen ? keyOf(chosen) : ""}
        onChange={({ target }) => setKey(target.value)}
        required
      >
        {options(Object.fromEntries(sources.map((source) => [keyOf(source), source.label])))}
      </Select>
      <Input key={chosen?.id} label="Name" name="name" defaultValue={chosen?.name} required />
      <label className="line-up">
        <input key={chosen?.field} type="checkbox" name="hidden" defaultChecked={chosen?.field === "starter"} /> Hide it
        from students until I am ready
      </label>
    </>
  );
}
