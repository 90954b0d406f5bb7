import { useEffect, useLayoutEffect, useState } from "react";
import { useAnswer } from "../../project/answers";
import { useWatch } from "../context";
import { elementAt, stopOf } from "../state/focus";
import { localNames } from "../state/localNames";
import type { Option } from "../state/menus";
import { DRAFT } from "../state/topics";
import { LIST, Options, optionId, stepped } from "./Options";
import { PopupBox } from "./Popups";

const MOST_COMPLETIONS = 8;

/** The project's or the script's names, under a field that holds one. The field keeps the focus, and typing on is always allowed. */
export function Completions() {
  const { session, catalog } = useWatch(DRAFT);
  const [stop, setStop] = useState<string>();
  const [active, setActive] = useState(-1);
  const node = session.focus.nodeAt(stop);
  const field = stop?.split("|")[1] ?? "";
  const holds = catalog.slot(node?.kind, field)?.holds ?? "";
  const typed = node && session.typing.textAt(node, field);
  const names = useAnswer(session.host.project.id, "names", {}).data;
  useEffect(() => {
    session.names = names ?? [];
  }, [session, names]);
  const used = names?.flatMap(({ kind, name }) => (kind === holds ? name : [])) ?? [];
  const local = node ? localNames(session, node, field) : [];
  const known = [...used, ...local, ...(holds === "page" ? session.viewport.pages : [])];
  const start = (name: string): number => name.toLowerCase().indexOf(typed?.toLowerCase() ?? "");
  const options: Option[] = (node ? [...new Set(known)] : [])
    .filter((name) => name !== "" && name !== (typed ?? node?.values.get(field)) && start(name) >= 0)
    .sort((a, b) => start(a) - start(b))
    .slice(0, MOST_COMPLETIONS)
    .map((name) => ({
      label: name,
      run() {
        if (node) session.typing.type(node, field, "STRING", name);
        setStop(undefined);
      },
    }));

  useEffect(() => {
    const listening = new AbortController();
    const onChange = ({ type, target }: Event): void => {
      const at = type !== "focusout" && (target as Element).matches("input:read-write") ? stopOf(target) : undefined;
      const slot = session.catalog.slot(session.focus.nodeAt(at)?.kind, at?.split("|")[1] ?? "");
      setStop(slot?.holds || slot?.type === "NAME" ? at : undefined);
      setActive(-1);
    };
    // Not on focus, so that the arrow keys can pass through the field. After React, which must see `input` first.
    for (const type of ["click", "input", "focusout"]) addEventListener(type, onChange, listening);
    return () => listening.abort();
  }, [session]);

  useLayoutEffect(() => {
    const input = stop === undefined || options.length === 0 ? null : elementAt(stop);
    if (!input) return;
    const onKey = (event: KeyboardEvent): void => {
      if (stopOf(event.target) !== stop || event.isComposing) return;
      const next = stepped(event.key, active, options.length);
      // Enter then goes on to confirm the field, as it does without a list.
      if (event.key === "Enter") options[active]?.run();
      if (event.key === "Escape") setStop(undefined);
      else if (next !== undefined) setActive(next);
      else return;
      event.preventDefault();
    };
    const aria = { role: "combobox", "aria-expanded": "true", "aria-controls": LIST, "aria-autocomplete": "list" };
    const attributes = Object.entries({
      ...aria,
      ...(options[active] && { "aria-activedescendant": optionId(active) }),
    });
    for (const [name, value] of attributes) input.setAttribute(name, value);
    addEventListener("keydown", onKey, true);
    return () => {
      for (const [name] of attributes) input.removeAttribute(name);
      removeEventListener("keydown", onKey, true);
    };
  });

  if (stop === undefined || options.length === 0 || session.popup) return null;
  const label = holds ? "Names in this project" : "Names in this script";
  return (
    <PopupBox stop={stop} label={label}>
      <Options label={label} options={options} active={active} onChoose={(option) => option.run()} />
    </PopupBox>
  );
}
