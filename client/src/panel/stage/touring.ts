import { createStore } from "../../ui/store";

/**
 * The script in which the tour is going on, and the furthest step reached. It lives only in this page, so an address never
 * brings a tour with it.
 */
export const touring = createStore<{ script: string; reached: number } | undefined>(undefined);
