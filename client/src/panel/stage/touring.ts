import { createStore } from "../../ui/store";

/** The script in which the tour is going on. It lives only in this page, so an address never brings a tour with it. */
export const touring = createStore<string | undefined>(undefined);

/** Not among the user's own keys, which logging out erases. */
const key = (user: string): string => `prose-toured:${user}`;

export function hasToured(user: string): boolean {
  try {
    return localStorage.getItem(key(user)) !== null;
  } catch {
    return true;
  }
}

export const noteToured = (user: string): void => localStorage.setItem(key(user), "");
