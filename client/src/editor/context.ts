import { createContext, useCallback, useContext, useSyncExternalStore } from "react";
import type { Catalog } from "../model/catalog";
import type { Session } from "./state/session";

interface Scope {
  session: Session;
  catalog: Catalog;
  readOnly: boolean;
}

export const ScopeContext = createContext<Scope | undefined>(undefined);

export function useScope(): Scope {
  const scope = useContext(ScopeContext);
  if (!scope) throw new Error("This component belongs inside <Editor>.");
  return scope;
}

/** Draws the component again whenever a node or topic changes. It then reads what it needs from the session. */
export function useWatch(key: string): Scope {
  const scope = useScope();
  const { signals } = scope.session;
  const subscribe = useCallback((listener: () => void) => signals.subscribe(key, listener), [signals, key]);
  useSyncExternalStore(subscribe, () => signals.version(key));
  return scope;
}
