import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, bodyOf, queryClient, type Schemas, SESSION_KEY, statusOf } from "./client";
import { endSession, finishEnding, loggedOutUser } from "./ending";

export type User = Schemas["User"];

export const mayTeach = (user: User): boolean => user.admin || user.kind === "teacher";

/** A browser's windows share one session, so each tells the others what becomes of it. */
const windows = new BroadcastChannel("prose:session");
const tell = (news: "changed" | "ended"): void => windows.postMessage(news);
windows.onmessage = ({ data }) => (data === "ended" ? show(null) : checkSession());

const shownUser = (): User | null | undefined => queryClient.getQueryData(SESSION_KEY);

function forgetAllBut(user: User | null): void {
  const before = shownUser();
  if (before !== undefined && before?.id !== user?.id) queryClient.removeQueries({ queryKey: ["get"] });
}

function show(user: User | null): void {
  // An answer that is still on its way speaks of the login before this one.
  void queryClient.cancelQueries({ queryKey: SESSION_KEY });
  forgetAllBut(user);
  queryClient.setQueryData(SESSION_KEY, user);
}

/** Makes `user` the one who is logged in, in every window, and drops what was fetched for anyone else. */
export function setUser(user: User): void {
  show(user);
  tell("changed");
}

/** Logs out in every window at once, whether or not the server answers. */
export function leaveSession(user: User): void {
  endSession(user.id);
  show(null);
  tell("ended");
}

async function fetchUser(signal: AbortSignal): Promise<User | null> {
  if (loggedOutUser()) {
    void finishEnding();
    return null;
  }
  return bodyOf(api.GET("/session", { signal })).catch((error) => {
    if (statusOf(error) !== 401) throw error;
    return null;
  });
}

export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  // A window that was asleep has missed what the others told.
  refetchOnWindowFocus: "always",
  async queryFn({ signal }) {
    const user = await fetchUser(signal);
    signal.throwIfAborted();
    // Signing in with a provider ends in a page load, which is all that this browser sees of it.
    if (user && shownUser() === undefined) tell("changed");
    forgetAllBut(user);
    return user;
  },
});

export const checkSession = (): Promise<void> => queryClient.invalidateQueries({ queryKey: SESSION_KEY });

export const UserContext = createContext<User | null>(null);

/** Who is logged in, on the pages that need a login. */
export const useUser = (): User => use(UserContext) as User;
