import type { ComponentType, ReactNode } from "react";
import type { Schemas } from "../api/client";
import type { OpenProject } from "../api/project";
import type { ExternalStep } from "../model/history";
import type { NewEntry } from "../model/listEdits";
import type { Entry, ListName, Registry } from "../model/registry";

export type Person = Schemas["Person"];
/** A person, and the script that they are in. */
export type Visitor = Schemas["Visitor"];

/** How many comments the open threads on each node have, by uid. */
export type Pins = ReadonlyMap<string, { count: number; unread: boolean }>;

export interface EditorProps {
  user: Person;
  project: OpenProject;
  registry: Registry;
  /** May change while the editor stays mounted, which lets it follow someone into another script. */
  scriptId: string;
  /** A block or sentence to select and show once the script is there. */
  revealUid?: string;
  pins: Pins;
  /** Who is in the project, and in which script. */
  people: readonly Visitor[];
  /** What a list can have without an upload, such as the stage's own sounds. */
  builtIn(list: ListName, kind?: string): Entry[];
  onBack(): void;
  onOpenScript(scriptId: string): void;
  /** Gives the entry, and the step that takes it out of the list again. */
  onAddEntry(list: ListName, entry: NewEntry): Promise<{ entry: Entry; step: ExternalStep }>;
  /** Someone wants to read the comments on the selection, or to write one. The editor opens its panel. */
  onComments(wish: "read" | "write"): void;
  /** More buttons for the header. */
  actions?: ReactNode;
  /** Buttons for the page of the script that is shown. */
  PageActions: ComponentType<{ page: string }>;
  /** The right-hand panel. It and all these buttons may call `useEditor`. */
  panel?: ReactNode;
}
