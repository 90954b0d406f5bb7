import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, change, type Schemas } from "../../api/client";
import { useUser } from "../../api/session";
import { useCards } from "../../local/cards";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Face } from "../../ui/Faces";
import { Form, Input, type Read, VERBATIM } from "../../ui/Form";
import { Icon } from "../../ui/Icon";
import { Menu } from "../../ui/Menu";
import { Search } from "../../ui/Search";
import { Some } from "../../ui/Some";
import { Empty, Loaded } from "../../ui/states";
import { count, matches } from "../../ui/words";
import { type Class, studentsQuery } from "../queries";
import { JoinCode } from "./JoinCode";
import { type LoginCard, LoginCards } from "./LoginCards";
import { RosterDialog } from "./RosterDialog";
import { askForNewCards, studentActions } from "./studentActions";

export function People({ group }: { group: Class }) {
  const query = useQuery(studentsQuery(group.id));
  const [cards, setCards] = useCards(group.id);
  const [adding, setAdding] = useState(false);
  const [typed, setTyped] = useState("");
  const present = query.data?.filter((student) => !student.former) ?? [];
  const former = query.data?.filter((student) => student.former) ?? [];
  // An earlier card stays, since its password cannot be shown again, unless this one replaces it.
  const deal = (fresh: LoginCard[]): void =>
    setCards((old) => [...old.filter((card) => fresh.every(({ username }) => username !== card.username)), ...fresh]);
  const row = (student: Schemas["Enrolment"]) => (
    <PersonRow key={student.id} person={student} actions={studentActions(group.id, student, deal)} />
  );
  const actions = group.archived_at === null && (
    <>
      <Search label="Search students" among={present.length} value={typed} onChange={setTyped} />
      <button type="button" className="button primary" onClick={() => setAdding(true)}>
        <Icon name="plus" /> Add students
      </button>
      <Menu
        label="Actions for all students"
        actions={[
          present.length > 0 && {
            label: "New login cards for all",
            run: () => askForNewCards(group.id, present, deal),
          },
        ]}
      />
    </>
  );
  return (
    <>
      {cards.length > 0 && <LoginCards title={group.name} cards={cards} onDone={() => setCards(() => [])} />}
      <div className="with-aside">
        <Card title="Students" about={count(present.length, "student")} action={actions}>
          <Loaded query={query}>
            {() =>
              present.length === 0 && (
                <Empty title="Nobody is here yet">
                  <p>Add a list of names and print their login cards, or show the class code.</p>
                </Empty>
              )
            }
          </Loaded>
          <Some items={present.filter(({ name, username }) => matches(`${name} ${username}`, typed))} className="rows">
            {row}
          </Some>
          {former.length > 0 && (
            <details>
              <summary>Former students ({former.length})</summary>
              <ul className="rows">{former.map(row)}</ul>
            </details>
          )}
        </Card>
        <div className="stack">
          <JoinCode group={group} />
          <Teachers group={group} />
        </div>
      </div>
      {adding && <RosterDialog id={group.id} onAdded={deal} onClose={() => setAdding(false)} />}
    </>
  );
}

type Actions = Parameters<typeof Menu>[0]["actions"];

const PersonRow = ({ person, actions }: { person: Schemas["Person"]; actions: Actions }) => (
  <li>
    <Face person={person} />
    <span className="wide">
      <b>{person.name}</b>
      <small>{person.username}</small>
    </span>
    <Menu label={`Actions for ${person.name}`} actions={actions} />
  </li>
);

function Teachers({ group: { id, teachers } }: { group: Class }) {
  const user = useUser();
  const route = "/classes/{class}/teachers/{username}";
  const at = (username: string) => ({ params: { path: { class: id, username } } });
  const add = (read: Read) => change(api.PUT(route, at(read("username").trim())), "/classes/{class}");
  const askToRemove = ({ name, username }: Schemas["Person"]): void =>
    ask({
      title: `Remove ${name}?`,
      body: <p>They can no longer open this class, or its students’ work.</p>,
      submit: "Remove",
      danger: true,
      run: () => change(api.DELETE(route, at(username)), "/classes/{class}"),
    });
  const askToLeave = (): void =>
    ask({
      title: "Leave this class?",
      body: <p>Only one of its other teachers can add you again.</p>,
      submit: "Leave",
      danger: true,
      async run() {
        await change(api.DELETE(route, at(user.username)), "/classes");
        navigate("/classes");
      },
    });
  return (
    <Card title="Teachers" about="Each can do all that you can.">
      <ul className="rows">
        {teachers.map((person) => (
          <PersonRow
            key={person.id}
            person={person}
            actions={[
              teachers.length > 1 && {
                label: "Remove from class",
                danger: true,
                run: () => (person.id === user.id ? askToLeave() : askToRemove(person)),
              },
            ]}
          />
        ))}
      </ul>
      <Form submit="Add" run={add} inline>
        <Input label="Co-teacher’s username" name="username" required {...VERBATIM} />
      </Form>
    </Card>
  );
}
