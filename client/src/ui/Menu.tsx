import { type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from "react";
import { followArrows } from "./arrows";
import { Icon } from "./Icon";
import { attempt } from "./toast";

export interface Action {
  label: string;
  danger?: boolean;
  run(): unknown;
}

interface Props {
  label: string;
  /** Those that are `false` are left out. */
  actions: (Action | false)[];
  /** The button's face; three dots by default. */
  children?: ReactNode;
}

const MARGIN = 6;

/** A button with a menu. Closed, it is only the button, so a long list can have one on every row. */
export function Menu({ label, actions, children }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const offered = actions.filter((action) => action !== false);
  const close = (): void => {
    setOpen(false);
    button.current?.focus();
  };
  if (offered.length === 0) return null;
  return (
    <>
      <button
        type="button"
        className={children ? "button quiet" : "button quiet square"}
        ref={button}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {children ?? <Icon name="more" />}
      </button>
      {open && <List label={label} actions={offered} anchor={button} close={close} />}
    </>
  );
}

interface ListProps {
  label: string;
  actions: Action[];
  anchor: RefObject<HTMLElement | null>;
  close(): void;
}

function List({ label, actions, anchor, close }: ListProps) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const menu = ref.current as HTMLElement;
    const { right, bottom } = (anchor.current as HTMLElement).getBoundingClientRect();
    menu.showPopover();
    menu.style.left = `${Math.max(MARGIN, right - menu.offsetWidth)}px`;
    menu.style.top = `${Math.max(0, Math.min(bottom + MARGIN, innerHeight - menu.offsetHeight - MARGIN))}px`;
    menu.querySelector("button")?.focus();
  }, [anchor]);
  useLayoutEffect(() => {
    const onPress = ({ target }: Event): void => {
      if (![ref, anchor].some(({ current }) => current?.contains(target as Node))) close();
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "wheel"]) addEventListener(type, onPress, { signal: listening.signal });
    return () => listening.abort();
  });
  return (
    <div
      className="menu"
      role="menu"
      aria-label={label}
      popover="manual"
      ref={ref}
      onKeyDown={(event) =>
        event.key === "Escape" || event.key === "Tab" ? close() : followArrows(event, "ArrowUp", "ArrowDown")
      }
    >
      {actions.map(({ label, danger, run }) => (
        <button
          type="button"
          role="menuitem"
          key={label}
          tabIndex={-1}
          className={danger ? "danger" : undefined}
          onClick={() => {
            close();
            attempt(run);
          }}
        >
          {label}
        </button>
      ))}
    </div>
  );
}
