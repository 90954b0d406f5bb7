import { navigate } from "wouter/use-browser-location";
import { api, statusOf } from "../api/client";
import { setUser, type User } from "../api/session";
import { hasDrafts } from "../local/drafts";
import { hasLosses, rereadLosses } from "../local/losses";
import { forgetOverflow } from "../local/safe";
import { ask } from "../ui/Dialog";

/** Settles once no logging out is under way. */
let loggedOut: Promise<unknown> = Promise.resolve();

/**
 * Most logins end without Log out: the browser is closed, or the password is changed elsewhere. So when someone logs
 * in, other people's copies go, except for work that only this computer has. A person who comes back to their own computer
 * still has theirs, which show what they have lost meanwhile.
 */
export async function forgetOthers(userId: string): Promise<void> {
  const { forgetSavedWork } = await import("../sync");
  // Opening a store that is being erased would make it again.
  await loggedOut;
  await forgetSavedWork(userId);
}

const RISKS = {
  unsent:
    "Changes to a script or a scene have not reached the server. To keep them, stay logged in, open it, and wait until it says “Saved”.",
  drafts:
    "You typed text, or designed a block, and have not saved it. To keep it, go back there and press Save or Apply.",
  losses:
    "Someone else’s change replaced or deleted work of yours. To keep it, open the project and look under “Work to take back”.",
};

/** Logs out and erases what this browser keeps for the user, asking first if that would lose anything. */
export async function logOut(user: User): Promise<void> {
  const { forgetUser, hasUnsentWork } = await import("../sync");
  const leave = async (): Promise<void> => {
    await api.DELETE("/session").catch((error) => {
      // The session has already ended elsewhere.
      if (statusOf(error) !== 401) throw error;
    });
    const forgotten = forgetUser(user.id);
    forgetOverflow();
    rereadLosses();
    setUser(null);
    navigate("/");
    await forgotten;
  };
  const run = (): Promise<void> => {
    const leaving = leave();
    loggedOut = Promise.allSettled([leaving]);
    return leaving;
  };
  const risk =
    ((await hasUnsentWork(user.id)) && "unsent") ||
    (hasDrafts(user.id) && "drafts") ||
    (hasLosses(user.id) && "losses");
  if (!risk) return run();
  ask({
    title: "Some of your work is not saved",
    body: <p>{RISKS[risk]} Logging out erases unsaved work from this computer.</p>,
    submit: "Log out and lose it",
    danger: true,
    run,
  });
}
