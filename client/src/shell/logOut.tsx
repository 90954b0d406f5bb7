import { navigate } from "wouter/use-browser-location";
import { api, statusOf } from "../api/client";
import { setUser, type User } from "../api/session";
import { forgetOverflow, hasDrafts } from "../local/drafts";
import { ask } from "../ui/Dialog";

/** Settles once no logging out is under way. */
let loggedOut: Promise<unknown> = Promise.resolve();

/**
 * Most logins end without Log out: the browser is closed, or the password is changed elsewhere. So whenever the page
 * learns who is here, other people's copies go, except for work that only this computer has.
 */
export async function forgetOthers(userId: string | undefined): Promise<void> {
  const { forgetSavedWork } = await import("../sync");
  // Opening a store that is being erased would make it again.
  await loggedOut;
  await forgetSavedWork(userId);
}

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
    setUser(null);
    navigate("/");
    await forgotten;
  };
  const run = (): Promise<void> => {
    const leaving = leave();
    loggedOut = Promise.allSettled([leaving]);
    return leaving;
  };
  const unsent = await hasUnsentWork(user.id);
  if (!unsent && !hasDrafts(user.id)) return run();
  ask({
    title: "Some of your work is not saved",
    body: (
      <p>
        {unsent
          ? "Changes to a script or a scene have not reached the server. To keep them, stay logged in, open it, and wait until it says “Saved”."
          : "You typed text, or designed a block, and have not saved it. To keep it, go back there and press Save or Apply."}{" "}
        Logging out erases unsaved work from this computer.
      </p>
    ),
    submit: "Log out and lose it",
    danger: true,
    run,
  });
}
