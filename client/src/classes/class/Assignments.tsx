import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { $api, api, change } from "../../api/client";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Input, options, Select } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Empty, Loaded } from "../../ui/states";
import { showTime } from "../../ui/words";
import { assignmentsQuery, type Class, inClass } from "../queries";
import { JoinCode } from "./JoinCode";

const LESSON = "lesson:";

const askForAssignment = (id: string): void =>
  ask({
    title: "New assignment",
    body: <Sources />,
    submit: "Set assignment",
    async run(read) {
      const source = read("source");
      const isLesson = source.startsWith(LESSON);
      const body = {
        name: read("name"),
        ...(isLesson ? { lesson: source.slice(LESSON.length) } : { starter: source }),
      };
      const call = api.POST("/classes/{class}/assignments", { ...inClass(id), body });
      const assignment = await change(call, "/classes/{class}/assignments");
      navigate(`/assignments/${assignment.id}${isLesson ? "" : "/setup"}`);
    },
  });

function Sources() {
  const lessons = $api.useQuery("get", "/lessons").data ?? [];
  const projects = $api.useQuery("get", "/projects").data?.filter((project) => project.deleted_at === null) ?? [];
  const sources = [
    ...lessons.map(({ id, name, about }) => ({ value: LESSON + id, name, label: `Ready lesson: ${name}`, about })),
    ...projects.map(({ id, name }) => ({ value: id, name, label: `My project: ${name}`, about: undefined })),
  ];
  const [value, setValue] = useState<string>();
  const chosen = sources.find((source) => source.value === value) ?? sources[0];
  return (
    <>
      <Select
        label="Start from"
        name="source"
        help={chosen?.about ?? "Each student gets a copy of it. You add instructions and checks next."}
        value={chosen?.value ?? ""}
        onChange={({ target }) => setValue(target.value)}
        required
      >
        {options(Object.fromEntries(sources.map(({ value, label }) => [value, label])))}
      </Select>
      <Input key={chosen?.value} label="Name" name="name" defaultValue={chosen?.name} required />
    </>
  );
}

/** A class's assignments, as its teachers see them. */
export function Assignments({ group }: { group: Class }) {
  const add = group.archived_at === null && (
    <button type="button" className="button primary" onClick={() => askForAssignment(group.id)}>
      <Icon name="plus" /> New assignment
    </button>
  );
  return (
    <div className="with-aside">
      <Card title="Assignments" action={add}>
        <Loaded query={useQuery(assignmentsQuery(group.id))}>
          {(entries) =>
            entries.length === 0 ? (
              <Empty title="No assignments yet">
                <p>Set the ready lesson, or start from one of your own projects.</p>
              </Empty>
            ) : (
              <ul className="rows assignments">
                {entries.map(({ id, name, due_at, started, handed_in, returned }) => (
                  <li key={id}>
                    <span className="wide">
                      <Link href={`/assignments/${id}`}>{name}</Link>
                      {due_at !== null && <small>Due {showTime(due_at)}</small>}
                    </span>
                    <span className="badge">{started} started</span>
                    <span className="badge accent">{handed_in} handed in</span>
                    <span className="badge good">{returned} returned</span>
                  </li>
                ))}
              </ul>
            )
          }
        </Loaded>
      </Card>
      <JoinCode group={group} />
    </div>
  );
}
