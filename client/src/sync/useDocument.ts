import { useCallback, useEffectEvent, useLayoutEffect, useState } from "react";
import { checkSession, useUser } from "../api/session";
import { Connection } from "./connection";
import { comebacks } from "./missing";

/**
 * Opens a script, or with a project's id its lists and scenes, and gives what `open` makes of it and a way to open it anew. When
 * the server refuses the work, the copy is set aside and the document opens without it.
 */
export function useDocument<T>(id: string, open: (connection: Connection) => T): [T | undefined, () => void] {
  const user = useUser();
  const [opened, setOpened] = useState<T>();
  const [attempt, setAttempt] = useState(0);
  const make = useEffectEvent(open);
  useLayoutEffect(() => {
    const connection = new Connection(user.id, id);
    const stop = connection.subscribe(() => {
      if (!connection.closure || connection.phase === "settingAside") return;
      stop();
      if (connection.closure.cause === "signed-out") void checkSession();
      if (connection.phase === "replaced") setAttempt(attempt + 1);
    });
    const noteComeback = (document: string): void => void (document === id && setAttempt(attempt + 1));
    comebacks.add(noteComeback);
    setOpened(make(connection));
    return () => {
      comebacks.delete(noteComeback);
      stop();
      connection.release();
    };
  }, [user.id, id, attempt]);
  return [opened, useCallback(() => setAttempt((last) => last + 1), [])];
}
