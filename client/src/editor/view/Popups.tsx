import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { Floating } from "../../ui/Floating";
import { useScope, useWatch } from "../context";
import { elementAt } from "../state/focus";
import type { Option, Popup } from "../state/menus";
import { LAYOUT, POPUP } from "../state/topics";
import { LIST, Options, optionId, stepped } from "./Options";

export function Popups() {
  const { popup } = useWatch(POPUP).session;
  return popup && <Picker key={popup.anchor + popup.label} popup={popup} />;
}

interface BoxProps {
  stop: string;
  label: string;
  onPressOutside?(target: Node): void;
  children: ReactNode;
}

/** Floats beside one of the editor's focus stops. */
export function PopupBox({ stop, label, ...rest }: BoxProps) {
  useWatch(LAYOUT);
  return <Floating className="popup" role="dialog" aria-label={label} anchor={() => elementAt(stop)} {...rest} />;
}

/** A dropdown, a menu, or the blocks that fit a place. */
function Picker({ popup }: { popup: Popup }) {
  const { session } = useScope();
  const [query, setQuery] = useState(popup.search?.initial ?? "");
  const options = popup.options(query);
  const [index, setIndex] = useState(() => options.findIndex((option) => option.current));
  const active = Math.max(0, Math.min(index, options.length - 1));
  const box = useRef<HTMLDivElement>(null);

  const close = (): void => {
    session.open(undefined);
    const anchor = elementAt(popup.anchor);
    (anchor?.closest(".action-bar") ? elementAt(popup.anchor.split("|")[0] ?? "") : anchor)?.focus({
      preventScroll: true,
    });
  };
  const choose = (option: Option | undefined): void => {
    if (!option) return;
    close();
    option.run();
  };

  useEffect(() => {
    // On a touch screen the text box would raise a keyboard over the list, so there it waits to be tapped.
    const listFirst = !popup.search?.initial && matchMedia("(pointer: coarse)").matches;
    const parts = [...(box.current?.querySelectorAll<HTMLElement>("input, [role=listbox]") ?? [])];
    // After any focus that the opening gesture has queued.
    queueMicrotask(() => parts.at(listFirst ? -1 : 0)?.focus({ preventScroll: true }));
  }, [popup]);

  const onPressOutside = (target: Node): void => {
    // The button that opened it has a click of its own to come.
    const anchor = elementAt(popup.anchor);
    if (!anchor?.matches("button") || !anchor.contains(target)) session.open(undefined);
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    const initial = (option: Option, at: number): boolean =>
      at > active && option.label.toLowerCase().startsWith(event.key);
    const byLetter = popup.search || event.key.length > 1 ? -1 : options.findIndex(initial);
    const next = stepped(event.key, active, options.length) ?? byLetter;
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape" || event.key === "Tab") close();
    else if (event.key === "Enter" || (event.key === " " && !popup.search)) choose(options[active]);
    else if (next >= 0) setIndex(next);
    else return;
    event.preventDefault();
  };

  return (
    <PopupBox stop={popup.anchor} label={popup.label} onPressOutside={onPressOutside}>
      <div ref={box} onKeyDown={onKeyDown} role="none">
        {popup.search && (
          <input
            className="input"
            role="combobox"
            aria-label={popup.search.placeholder}
            aria-expanded={options.length > 0}
            aria-controls={LIST}
            aria-activedescendant={options.length > 0 ? optionId(active) : undefined}
            placeholder={popup.search.placeholder}
            autoCapitalize="off"
            value={query}
            onChange={(event) => {
              setQuery(event.target.value);
              setIndex(0);
            }}
          />
        )}
        {options.length > 0 ? (
          <Options label={popup.label} options={options} active={active} onPoint={setIndex} onChoose={choose} />
        ) : (
          <p role="status">{popup.empty}</p>
        )}
        {options[active]?.detail && <p className="detail">{options[active].detail}</p>}
      </div>
    </PopupBox>
  );
}
