import { Icon } from "../ui/Icon";

/** For a script, a hand-written file, a scene or a prefab. */
export function ItemIcon({ item }: { item: string }) {
  return <Icon name={item.startsWith("scripts/") ? "script" : item.startsWith("text/") ? "text" : "scene"} />;
}
