import { createContext, use } from "react";
import type { Loss } from "../model/losses";
import type { ProjectData } from "../model/registry";
import { createStore } from "../ui/store";
import type { ProjectDocument } from "./document";

interface OpenEditor {
  scriptId: string;
  dock: HTMLElement;
  takeBack(losses: Loss[]): void;
  whenSaved(): Promise<void>;
}

/** The pages' way to the project's shared document. It holds no Yjs itself, so no page waits for that to load. */
export class DocumentHandle {
  /** It is replaced when the server refuses its work. */
  readonly opened = createStore<{ document: ProjectDocument; reopen(): void } | undefined>(undefined);
  /** Nothing until the document knows at least as much as the project's HTTP answer, or is all that there is. */
  readonly lists = createStore<ProjectData | undefined>(undefined);
  /** The ids of the people who have the scene editor open. */
  readonly inScenes = createStore<string[]>([]);
  /** The script that is open. It has a place of its own for the list of losses. */
  readonly editor = createStore<OpenEditor | undefined>(undefined);

  private arrive = (): void => {};
  private arrival = new Promise<void>((resolve) => {
    this.arrive = resolve;
  });

  constructor(readonly project: string) {}

  attach(document: ProjectDocument, reopen: () => void): void {
    this.opened.set({ document, reopen });
    this.arrive();
  }

  /** The document, once it can be edited. Fails, with a message for people, if it cannot be. */
  async open(): Promise<ProjectDocument> {
    await this.arrival;
    const document = this.opened.get()?.document as ProjectDocument;
    await document.whenReady();
    return document;
  }

  /** Settles once HTTP reads reflect my edits of the lists and scenes. Fails while those cannot be sent. */
  async whenSaved(): Promise<void> {
    const connection = this.opened.get()?.document.connection;
    if (connection?.unsent) await connection.whenSaved();
  }
}

export const HandleContext = createContext<DocumentHandle | null>(null);

export const useDocumentHandle = (): DocumentHandle => use(HandleContext) as DocumentHandle;

/** The project's document, once its code has loaded. */
export const useProjectDocument = (): ProjectDocument | undefined => useDocumentHandle().opened.use()?.document;
