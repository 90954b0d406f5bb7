import { queryOptions } from "@tanstack/react-query";
import { createContext, use } from "react";
import { api, bodyOf, queryClient, type Schemas, SESSION_KEY, statusOf } from "./client";

export type User = Schemas["User"];

export const mayTeach = (user: User): boolean => user.admin || user.kind === "teacher";

function forgetAllBut(user: User | null): void {
  const before = queryClient.getQueryData<User | null>(SESSION_KEY);
  if (before !== undefined && before?.id !== user?.id) queryClient.removeQueries({ queryKey: ["get"] });
}

/** Makes `user` the one who is logged in, and drops what was fetched for anyone else. */
export function setUser(user: User | null): void {
  // An answer that is still on its way speaks of the login before this one.
  void queryClient.cancelQueries({ queryKey: SESSION_KEY });
  forgetAllBut(user);
  queryClient.setQueryData(SESSION_KEY, user);
}

export const sessionQuery = queryOptions({
  queryKey: SESSION_KEY,
  // Another tab may have logged someone else in.
  refetchOnWindowFocus: "always",
  async queryFn({ signal }) {
    const user = await bodyOf(api.GET("/session", { signal })).catch((error) => {
      if (statusOf(error) !== 401) throw error;
      return null;
    });
    signal.throwIfAborted();
    forgetAllBut(user);
    return user;
  },
});

export const checkSession = (): Promise<void> => queryClient.invalidateQueries({ queryKey: SESSION_KEY });

export const UserContext = createContext<User | null>(null);

/** Who is logged in, on the pages that need a login. */
export const useUser = (): User => use(UserContext) as User;
