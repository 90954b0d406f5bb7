import { Icon } from "../../ui/Icon";
import { useWatch } from "../context";
import { NOTICES } from "../state/topics";

const AT_A_TIME = 3;

export function NoticeList() {
  const { notices } = useWatch(NOTICES).session;
  const waiting = notices.shown.length - AT_A_TIME;
  return (
    <div className="dock">
      <div className="notices" role="log" aria-label="Notices">
        {notices.shown.slice(0, AT_A_TIME).map(({ key, text, action }) => (
          <div className="notice" key={key}>
            <p>{text}</p>
            {action && (
              <button
                type="button"
                className="button"
                onClick={() => {
                  notices.dismiss(key);
                  action.run();
                }}
              >
                {action.label}
              </button>
            )}
            <button type="button" className="tool" aria-label="Dismiss" onClick={() => notices.dismiss(key)}>
              <Icon name="close" />
            </button>
          </div>
        ))}
        {waiting > 0 && <p className="badge">and {waiting} more</p>}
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
