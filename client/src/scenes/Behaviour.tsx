import { Link } from "wouter";
import { navigate } from "wouter/use-browser-location";
import { createScript, scriptPath, textPath, useProject } from "../api/project";
import { askName } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { Menu } from "../ui/Menu";
import { unusedName } from "../ui/words";
import { nameIn, useEditing, useScriptFiles } from "./context";
import type { Owner } from "./layout";

/** Takes something off an object, or says that it is its prefab's. */
export function Remove({ owner, field, name }: { owner: Owner; field: string; name: string }) {
  const { document, canEdit } = useEditing();
  if (document.own(owner)[field] === undefined) return <span className="badge">Prefab</span>;
  return (
    canEdit && (
      <button
        type="button"
        className="button quiet square"
        aria-label={`Remove ${name}`}
        onClick={() => document.set(`remove ${name}`, owner, { [field]: undefined })}
      >
        <Icon name="close" />
      </button>
    )
  );
}

/** A name for an object's new script that no other script has. */
function nameFor(title: string, scripts: { name: string }[]): string {
  const stem =
    title
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("_")
      .slice(0, 30) ?? "script";
  return unusedName(
    stem,
    scripts.map(({ name }) => name),
  );
}

export function Scripts({ owner, title }: { owner: Owner; title: string }) {
  const project = useProject();
  const { document, scene, canEdit } = useEditing();
  const files = useScriptFiles();
  const pathOf = (script: string): string =>
    `${scriptPath(project.id, script)}?${new URLSearchParams({ scene, chosen: owner })}`;
  const all = [
    ...project.scripts.map(({ id, name }) => ({ key: id, name, href: pathOf(id) })),
    ...(files ?? []).map((name) => ({ key: name, name, href: textPath(project.id, name) })),
  ];
  const attached = document.scripts(owner);
  const missing = files ? attached.filter((key) => !all.some((script) => script.key === key)) : [];
  const attach = (key: string): void => document.set("add a script", owner, { [`script:${key}`]: true });
  const create = (): void =>
    askName({
      title: "New script",
      name: nameFor(title, project.scripts),
      submit: "Create script",
      async run(name) {
        const id = await createScript(project.id, name);
        attach(id);
        navigate(pathOf(id));
      },
    });
  const others = all.filter(({ key }) => !attached.includes(key));
  return (
    <div>
      <div className="line-up">
        <h3 className="wide">Scripts</h3>
        {canEdit && (
          <Menu
            label="Add a script"
            actions={[
              { label: "New script…", run: create },
              ...others.map(({ key, name }) => ({ label: name, run: () => attach(key) })),
            ]}
          >
            <Icon name="plus" /> Add
          </Menu>
        )}
      </div>
      {attached.length === 0 && <small>None yet, so it does nothing.</small>}
      <ul className="choices-list">
        {all
          .filter(({ key }) => attached.includes(key))
          .map(({ key, name, href }) => (
            <li key={key}>
              <Link href={href}>
                <Icon name="script" /> <span className="wide">{name}</span>
              </Link>
              <Remove owner={owner} field={`script:${key}`} name={name} />
            </li>
          ))}
        {missing.map((key) => {
          const name = nameIn(project.deleted_scripts, key) ?? key;
          return (
            <li key={key} className="missing-script">
              <Icon name="script" /> <s className="wide">{name}</s> <span className="badge hint">Missing</span>
              <Remove owner={owner} field={`script:${key}`} name={name} />
            </li>
          );
        })}
      </ul>
    </div>
  );
}
