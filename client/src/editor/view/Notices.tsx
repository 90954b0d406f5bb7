import { useLayoutEffect, useRef } from "react";
import { useDocumentHandle } from "../../project/handle";
import { Icon } from "../../ui/Icon";
import { useWatch } from "../context";
import { NOTICES } from "../state/topics";

const AT_A_TIME = 3;

/** The editor's own notices, and under them the room for the project's list of losses. */
export function NoticeList() {
  const { session } = useWatch(NOTICES);
  const { notices } = session;
  const handle = useDocumentHandle();
  const dock = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    handle.editor.set({
      scriptId: session.connection.documentId,
      dock: dock.current as HTMLElement,
      takeBack: (losses) => session.takeBack(losses),
      whenSaved: () => session.connection.whenSaved(),
    });
    return () => handle.editor.set(undefined);
  }, [handle, session]);
  return (
    <div className="dock">
      <div className="notices" ref={dock}>
        <div role="log" aria-label="Notices">
          {notices.shown.slice(-AT_A_TIME).map(({ key, text }) => (
            <div className="notice" key={key}>
              <p>{text}</p>
              <button type="button" className="tool" aria-label="Dismiss" onClick={() => notices.dismiss(key)}>
                <Icon name="close" />
              </button>
            </div>
          ))}
        </div>
      </div>
    </div>
  );
}

export function Announcer() {
  const { notices } = useWatch(NOTICES).session;
  return (
    <p className="visually-hidden announcer" aria-live="polite" aria-atomic="true">
      {notices.spoken}
    </p>
  );
}
