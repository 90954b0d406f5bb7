import { useEffect } from "react";
import { Icon } from "../../ui/Icon";
import { useScope } from "../context";
import { showKeys } from "../input/commands";
import type { Option } from "../state/menus";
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
