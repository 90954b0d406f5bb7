import { type ReactNode, useId } from "react";
import { followArrows } from "./arrows";

export interface Tab {
  id: string;
  label: ReactNode;
  /** Mounted only while the tab is chosen. */
  content: ReactNode;
}

interface Props {
  label: string;
  tabs: Tab[];
  chosen: string;
  onChoose(id: string): void;
}

export function Tabs({ label, tabs, chosen, onChoose }: Props) {
  const id = useId();
  const shown = tabs.find((tab) => tab.id === chosen) ?? tabs[0];
  return (
    <>
      <div
        className="tabs"
        role="tablist"
        aria-label={label}
        onKeyDown={(event) => followArrows(event, "ArrowLeft", "ArrowRight")?.click()}
      >
        {tabs.map((tab) => (
          <button
            type="button"
            role="tab"
            key={tab.id}
            id={id + tab.id}
            aria-selected={tab === shown}
            aria-controls={id}
            tabIndex={tab === shown ? 0 : -1}
            onClick={() => onChoose(tab.id)}
          >
            {tab.label}
          </button>
        ))}
      </div>
      <div className="tab-content" role="tabpanel" key={shown?.id} id={id} aria-labelledby={id + shown?.id}>
        {shown?.content}
      </div>
    </>
  );
}
