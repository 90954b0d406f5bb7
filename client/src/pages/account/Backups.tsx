import { $api, api, change, type Schemas } from "../../api/client";
import { Card } from "../../ui/Card";
import { ask } from "../../ui/Dialog";
import { Note } from "../../ui/Form";
import { Loaded } from "../../ui/states";
import { toast } from "../../ui/toast";
import { count, listed, showTime } from "../../ui/words";

const REFRESH_MS = 30_000;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const AGES = new Intl.RelativeTimeFormat("en");

function showAge(seconds: number): string {
  if (seconds < HOUR) return AGES.format(-Math.floor(Math.max(0, seconds) / MINUTE), "minute");
  return seconds < 2 * DAY
    ? AGES.format(-Math.floor(seconds / HOUR), "hour")
    : AGES.format(-Math.floor(seconds / DAY), "day");
}

function lastBackup({ at, age_seconds }: Schemas["BackupOutcome"]): string {
  if (age_seconds < -10 * MINUTE)
    return `The last backup is dated ${showTime(at)}. The server’s clock has been set back since.`;
  return age_seconds < MINUTE
    ? "The last backup was made less than a minute ago."
    : `The last backup was made ${showAge(age_seconds)}, on ${showTime(at)}.`;
}

/** For admins: the last backup, and what came back with a restore. */
export function Backups() {
  const query = $api.useQuery("get", "/backups", undefined, { refetchInterval: REFRESH_MS });
  return (
    <Loaded query={query}>
      {({ made, failed, folder, restore }) => (
        <>
          {restore && <Restored {...restore} />}
          <Card title="Backups" about={made?.detail} style={{ overflowWrap: "anywhere" }}>
            {failed && (
              <Note tone="error">
                <p>
                  <b>A backup failed on {showTime(failed.at)}.</b>
                </p>
                <p>{failed.detail}</p>
              </Note>
            )}
            <p>{made ? lastBackup(made) : "This server has no record of a backup."}</p>
            {folder === null && (
              <small>
                None are scheduled. Start the server with <code>--backups FOLDER</code> to get one every six hours.
              </small>
            )}
          </Card>
        </>
      )}
    </Loaded>
  );
}

function Restored({ at, as_of, credentials }: Schemas["LastRestore"]) {
  const { sessions, personal_tokens, build_tokens, passwords } = credentials;
  const working = [
    sessions > 0 && count(sessions, "login"),
    personal_tokens > 0 && count(personal_tokens, "personal token"),
    build_tokens > 0 && count(build_tokens, "build token"),
    passwords > 0 && count(passwords, "password"),
  ].filter((it) => it !== false);
  const askToEnd = (): void =>
    ask({
      title: "End the old credentials?",
      body: (
        <>
          <p>
            Every login and token from the backup stops working, except the login that you are using. People log in
            again, and lose no work. Games and build scripts need new tokens.
          </p>
          {passwords > 0 && (
            <label className="line-up">
              <input type="checkbox" name="passwords" />
              <span className="wide">
                End the old passwords and connected sign-ins too, except yours. Each person then needs a new password
                from you or their teacher.
              </span>
            </label>
          )}
        </>
      ),
      submit: "End them",
      danger: true,
      async run(read) {
        const body = { passwords: read("passwords") !== "" };
        await change(api.POST("/backups/restore/revoke", { body }), "/backups");
        toast(
          body.passwords ? "The old logins, tokens and passwords have ended." : "The old logins and tokens have ended.",
        );
      },
    });
  const askToDismiss = (): void =>
    ask({
      title: "Dismiss this notice?",
      body: <p>It goes for all admins. Any old credentials that are left keep working.</p>,
      submit: "Dismiss",
      run: () => change(api.DELETE("/backups/restore"), "/backups"),
    });
  return (
    <Card
      title="This server was restored from a backup"
      about={`That was on ${showTime(at)}. The backup’s newest change is from ${showTime(as_of)}.`}
    >
      {working.length > 0 && (
        <Note tone="hint">
          These credentials from the backup work, even if they were revoked or changed after it was made:{" "}
          {listed(working)}.
        </Note>
      )}
      <p>
        Accounts that were disabled or erased since the backup are back, and so are members who were removed from a
        project or a class. Disable, erase or remove them again. Invitations from before the restore have ended, and
        play links are off until their owners turn them on again.
      </p>
      <div className="line-up">
        {working.length > 0 && (
          <button type="button" className="button primary" onClick={askToEnd}>
            End the old credentials
          </button>
        )}
        <button type="button" className="button" onClick={askToDismiss}>
          Dismiss
        </button>
      </div>
    </Card>
  );
}
