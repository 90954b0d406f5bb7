import { createStore } from "../../ui/store";

/** The script in which the tour is going on. It lives only in this page, so an address never brings a tour with it. */
export const touring = createStore<string | undefined>(undefined);
