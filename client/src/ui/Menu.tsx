import { type KeyboardEvent, type ReactNode, useRef, useState } from "react";
import { followArrows } from "./arrows";
import { Floating } from "./Floating";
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

const takeFocus = (item: HTMLElement | null): void => item?.focus({ preventScroll: true });

/** A button with a menu. Closed, it is only the button, so a long list can have one on every row. */
export function Menu({ label, actions, children }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const offered = actions.filter((action) => action !== false);
  const close = (): void => {
    setOpen(false);
    button.current?.focus({ preventScroll: true });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Escape would go on to close a dialog that the menu is in.
    if (event.key === "Escape") event.preventDefault();
    if (event.key === "Escape" || event.key === "Tab") close();
    else followArrows(event, "ArrowUp", "ArrowDown");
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
        onClick={({ currentTarget }) => {
          // A key can press it while it is out of sight.
          currentTarget.scrollIntoView({ block: "nearest" });
          setOpen(!open);
        }}
      >
        {children ?? <Icon name="more" />}
      </button>
      {open && (
        <Floating
          className="menu"
          role="menu"
          aria-label={label}
          anchor={() => button.current}
          placement="bottom-end"
          onPressOutside={(target) => button.current?.contains(target) || close()}
          onAnchorHidden={close}
          onKeyDown={onKeyDown}
        >
          {offered.map(({ label, danger, run }, index) => (
            <button
              type="button"
              role="menuitem"
              key={label}
              ref={index === 0 ? takeFocus : undefined}
              tabIndex={index === 0 ? 0 : -1}
              className={danger ? "danger" : undefined}
              onClick={() => {
                close();
                attempt(run);
              }}
            >
              {label}
            </button>
          ))}
        </Floating>
      )}
    </>
  );
}
