import { createStore } from "../ui/store";

/** Outlasts the panel, so the same tab is there in the next script. The first tab shows until one is chosen. */
export const chosenTab = createStore("");
