import type { Schemas } from "../../api/client";

export const ROLES: Record<Schemas["Role"], { name: string; can: string }> = {
  owner: { name: "Owner", can: "Can do everything, even share the project or delete it." },
  editor: { name: "Editor", can: "Can change the scripts, the blocks and the lists." },
  commenter: { name: "Commenter", can: "Can look, play and write comments, but not change anything." },
  viewer: { name: "Viewer", can: "Can look and play." },
};

export const mayEdit = (role: Schemas["Role"]): boolean => role === "owner" || role === "editor";
