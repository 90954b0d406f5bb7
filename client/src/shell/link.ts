import { useLocationProperty } from "wouter/use-browser-location";

/** The token or code after the `#`, without the punctuation that a link takes along from the sentence it stood in. */
export const useLinkSecret = (): string => useLocationProperty(() => /^#([\w-]*)/.exec(location.hash)?.[1] ?? "");
