import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { statusOf } from "../../api/client";
import { Missing, Page } from "../../frame/Page";
import { Card } from "../../ui/Card";
import { askName } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { Menu } from "../../ui/Menu";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { type Class, changeClass, classQuery } from "../queries";
import { Sections } from "../Sections";
import { Assignments } from "./Assignments";
import { MyAssignments } from "./MyAssignments";
import { People } from "./People";
import "../classes.css";

const SECTIONS = { "": "Assignments", students: "Students" };

export default function ClassPage({ params }: { params: { class: string; section?: string } }) {
  const query = useQuery(classQuery(params.class));
  if (statusOf(query.error) === 404) return <Missing what="page" />;
  return <Loaded query={query}>{(group) => <Frame group={group} section={params.section ?? ""} />}</Loaded>;
}

function Frame({ group, section }: { group: Class; section: string }) {
  const { id, name, role } = group;
  const isArchived = group.archived_at !== null;
  const rename = (): void =>
    askName({ title: "Rename class", name, submit: "Rename", run: (name) => changeClass(id, { name }) });
  const archive = async (): Promise<void> => {
    await changeClass(id, { archived: true });
    toast(`Archived “${name}”.`, () => changeClass(id, { archived: false }));
  };
  const bar = (
    <>
      <Link href="/classes" className="crumb">
        Classes
      </Link>
      <h1>{name}</h1>
      {role === "teacher" && (
        <>
          <Menu
            label="Class actions"
            actions={[
              { label: "Rename class", run: rename },
              isArchived
                ? { label: "Take out of the archive", run: () => changeClass(id, { archived: false }) }
                : { label: "Archive class", run: archive },
            ]}
          />
          <Sections label="Class" base={`/classes/${id}`} sections={SECTIONS} current={section} />
        </>
      )}
    </>
  );
  return (
    <Page title={name} bar={bar}>
      {isArchived && <Note tone="hint">This class is archived. Its work can be looked at, but not changed.</Note>}
      {role === "student" ? (
        <Card title="Assignments" about={`With ${group.teachers.map((teacher) => teacher.name).join(", ")}`}>
          <MyAssignments id={id} />
        </Card>
      ) : section === "students" ? (
        <People group={group} />
      ) : (
        <Assignments group={group} />
      )}
    </Page>
  );
}
