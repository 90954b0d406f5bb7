import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { api, refresh, statusOf } from "../../api/client";
import { Missing, Page } from "../../shell/Page";
import { Card } from "../../ui/Card";
import { ask, askName } from "../../ui/Dialog";
import { Input } from "../../ui/Form";
import { Menu } from "../../ui/Menu";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { Archived } from "../Archived";
import { type Class, changeClass, classQuery, inClass } from "../queries";
import { Sections } from "../Sections";
import { Assignments } from "./Assignments";
import { MyAssignments } from "./MyAssignments";
import { People } from "./People";
import "../classes.css";

const SECTIONS = { "": "Assignments", students: "Students" };

export default function ClassPage({ params }: { params: { class: string; section?: string } }) {
  const query = useQuery(classQuery(params.class));
  if (statusOf(query.error) === 404) return <Missing what="page" />;
  return <Loaded query={query}>{(group) => <ClassBody group={group} section={params.section ?? ""} />}</Loaded>;
}

const askToErase = ({ id, name }: Class): void =>
  ask({
    title: `Erase “${name}”?`,
    body: (
      <>
        <p>
          Its assignments, work and marks go for good. So do the accounts that were made for it, with their own
          projects, unless another class has those students too. A project that they shared passes to whoever they
          shared it with. Download any results that you need first.
        </p>
        <Input label="Type the class’s name to be sure" name="name" required />
      </>
    ),
    submit: "Erase for good",
    danger: true,
    async run(read) {
      if (read("name").trim() !== name) throw new Error("That is not its name.");
      const { response } = await api.DELETE("/classes/{class}", inClass(id));
      await refresh({ queryKey: ["get", "/classes"] });
      navigate("/classes");
      toast(response.status === 202 ? `“${name}” is still being erased.` : `Erased “${name}”.`);
    },
  });

function ClassBody({ group, section }: { group: Class; section: string }) {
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
              isArchived && { label: "Erase class", danger: true, run: () => askToErase(group) },
            ]}
          />
          <Sections label="Class" base={`/classes/${id}`} sections={SECTIONS} current={section} />
        </>
      )}
    </>
  );
  return (
    <Page title={name} bar={bar}>
      <Archived group={group} />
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
