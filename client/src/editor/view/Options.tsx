import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { Icon } from "../../ui/Icon";
import { useScope, useWatch } from "../context";
import { showKeys } from "../input/commands";
import { elementAt } from "../state/focus";
import type { Option } from "../state/menus";
import { LAYOUT } from "../state/topics";
import { Preview } from "./Preview";

export const LIST = "editor-options";
export const optionId = (index: number): string => `${LIST}-${index}`;

/** The option that an arrow key leads to, going round at the ends. */
export function stepped(key: string, active: number, count: number): number | undefined {
  const next = { ArrowDown: active + 1, ArrowUp: Math.max(active, 0) - 1 + count }[key];
  return next === undefined || count === 0 ? undefined : next % count;
}

interface OptionsProps {
  label: string;
  options: Option[];
  active: number;
  onPoint?(index: number): void;
  onChoose(option: Option): void;
}

export function Options({ label, options, active, onPoint, onChoose }: OptionsProps) {
  const { catalog } = useScope();
  useEffect(() => {
    document.getElementById(optionId(active))?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <div
      id={LIST}
      role="listbox"
      aria-label={label}
      aria-activedescendant={options[active] && optionId(active)}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.map((option, index) => (
        // biome-ignore lint/a11y/useKeyWithClickEvents: the keys go to the list, or to its text box
        <div
          // biome-ignore lint/suspicious/noArrayIndexKey: two options may share a label
          key={index}
          id={optionId(index)}
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          aria-label={option.label}
          aria-description={option.detail ?? option.keys}
          onPointerMove={() => onPoint?.(index)}
          onClick={() => onChoose(option)}
        >
          {option.block ? <Preview catalog={catalog} block={option.block} /> : <span>{option.label}</span>}
          {option.keys && <kbd className="by-mouse">{showKeys(option.keys)}</kbd>}
          {option.current && <Icon name="check" />}
        </div>
      ))}
    </div>
  );
}

/** Hangs below its anchor, or above it where there is more room, and follows it about. */
export function Floating({ anchor, label, children }: { anchor: string; label: string; children: ReactNode }) {
  useWatch(LAYOUT);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current;
    const to = elementAt(anchor)?.getBoundingClientRect();
    if (!element || !to) return;
    const clamp = (value: number, most: number): number => Math.max(8, Math.min(value, most - 8));
    const [top, bottom] = [clamp(to.top, innerHeight), clamp(to.bottom, innerHeight)];
    const below = innerHeight - bottom >= Math.min(top, 300);
    Object.assign(element.style, {
      top: below ? `${bottom + 6}px` : "",
      bottom: below ? "" : `${innerHeight - top + 6}px`,
      maxHeight: `${(below ? innerHeight - bottom : top) - 14}px`,
      left: `${clamp(to.left, innerWidth - element.offsetWidth)}px`,
    });
  });
  return (
    <div className="popup" ref={box} role="dialog" aria-label={label}>
      {children}
    </div>
  );
}
