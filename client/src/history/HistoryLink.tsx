import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProject } from "../api/project";
import { Icon } from "../ui/Icon";
import { historyPath } from "./project/address";

/** Leads to the project's History; with `item`, to that of one item in it. */
export function HistoryLink({ item, children }: { item?: string; children: ReactNode }) {
  return (
    <Link href={historyPath(useProject().id, { item })} className="button quiet">
      <Icon name="history" /> {children}
    </Link>
  );
}
