import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api, change, type Schemas } from "../api/client";
import { mayTeach, useUser } from "../api/session";
import { MissingWorkOffers } from "../shell/MissingWorkOffers";
import { Page } from "../shell/Page";
import { SignInFailure } from "../shell/provider";
import { Card } from "../ui/Card";
import { askName } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Empty, Loaded } from "../ui/states";
import { count } from "../ui/words";
import { MyAssignments } from "./class/MyAssignments";
import { classesQuery } from "./queries";
import "./classes.css";

type Entry = Schemas["ClassEntry"];

const askForClass = (): void =>
  askName({
    title: "New class",
    help: "Such as “7B Computing”. Students see it.",
    submit: "Create class",
    async run(name) {
      const { id } = await change(api.POST("/classes", { body: { name } }), "/classes");
      navigate(`/classes/${id}/students`);
    },
  });

export default function ClassesPage() {
  const teaches = mayTeach(useUser());
  return (
    <Page title="Classes">
      <MissingWorkOffers />
      <SignInFailure />
      <div className="line-up">
        <h1 className="wide">Classes</h1>
        {teaches ? (
          <button type="button" className="button primary" onClick={askForClass}>
            <Icon name="plus" /> New class
          </button>
        ) : (
          <Link href="/classes/join" className="button">
            Join a class
          </Link>
        )}
      </div>
      <Loaded query={useQuery(classesQuery)}>{(all) => <Classes all={all} teaches={teaches} />}</Loaded>
    </Page>
  );
}

function Classes({ all, teaches }: { all: Entry[]; teaches: boolean }) {
  const current = all.filter((entry) => entry.archived_at === null);
  const archived = all.filter((entry) => entry.archived_at !== null);
  return (
    <>
      {current.length === 0 && (
        <Empty title="No classes yet">
          <p>
            {teaches
              ? "Make a class, add your students, and set the ready lesson. It takes about two minutes."
              : "Ask your teacher for the class code."}
          </p>
        </Empty>
      )}
      {current
        .filter((entry) => entry.role === "student")
        .map(({ id, name }) => (
          <Card key={id} title={name}>
            <MyAssignments id={id} />
          </Card>
        ))}
      <Cards entries={current.filter((entry) => entry.role === "teacher")} />
      {archived.length > 0 && (
        <details>
          <summary>Archived classes ({archived.length})</summary>
          <Cards entries={archived} />
        </details>
      )}
    </>
  );
}

const Cards = ({ entries }: { entries: Entry[] }) => (
  <ul className="class-cards">
    {entries.map(({ id, name, students, assignments }) => (
      <li key={id} className="card">
        <h2>
          <Link href={`/classes/${id}`} className="card-link">
            {name}
          </Link>
        </h2>
        <small>
          {count(students, "student")} · {count(assignments, "assignment")}
        </small>
      </li>
    ))}
  </ul>
);
