import { navigate } from "wouter/use-browser-location";
import { leaveSession, type User } from "../api/session";
import { hasCards } from "../local/cards";
import { hasDrafts } from "../local/drafts";
import { hasLosses, rereadLosses } from "../local/losses";
import { forgetOverflow } from "../local/safe";
import { ask } from "../ui/Dialog";
import { dismissToast, toast } from "../ui/toast";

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
  refused:
    "The server did not accept some changes to a script or a scene. To keep them, open it, and send them again or download your copy.",
  deleted:
    "You changed something that has since been deleted, or is no longer shared with you. To keep your changes, have it restored or shared again, and then open it.",
  missing:
    "The server has lost a script or a project, and this computer still has a copy. To keep it, go to your projects and press “Put it back”.",
  cards:
    "You have login cards whose passwords cannot be shown again. Print them on the class’s Students page, and then press Done.",
  drafts:
    "You typed text, or designed a block, and have not saved it. To keep it, go back there and press Save or Apply.",
  losses:
    "Someone else’s change replaced or deleted work of yours. To keep it, open the project and look under “Work to take back”.",
};

/** Logs out and erases what this browser keeps for the user, asking first if that would lose anything. */
export async function logOut(user: User): Promise<void> {
  toast("Logging out…");
  const { forgetUser, unsavedWork } = await import("../sync");
  const run = (): void => {
    loggedOut = forgetUser(user.id);
    forgetOverflow();
    rereadLosses();
    leaveSession(user);
    navigate("/");
  };
  const risks: (keyof typeof RISKS)[] = await unsavedWork(user.id);
  if (hasDrafts(user.id)) risks.push("drafts");
  if (hasLosses(user.id)) risks.push("losses");
  if (hasCards()) risks.push("cards");
  dismissToast();
  if (risks.length === 0) return run();
  ask({
    title: "Some of your work is not saved",
    body: (
      <>
        {risks.map((risk) => (
          <p key={risk}>{RISKS[risk]}</p>
        ))}
        <p>Logging out erases unsaved work from this computer.</p>
      </>
    ),
    submit: "Log out and lose it",
    danger: true,
    run,
  });
}
