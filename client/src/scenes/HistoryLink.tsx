import { Link } from "wouter";
import { useProject } from "../api/project";
import { Icon } from "../ui/Icon";

/** Leads to the history of a scene or a prefab, or else of the whole project. */
export function HistoryLink({ item }: { item?: string }) {
  const query = item ? `?${new URLSearchParams({ item })}` : "";
  return (
    <Link href={`/projects/${useProject().id}/history${query}`} className="button quiet history-link">
      <Icon name="history" /> History
    </Link>
  );
}
