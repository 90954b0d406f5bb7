// The rules for the names and ids of list entries. tests/vectors/lists.json holds them to the server's.

import { BUILT_IN_LOOKS, MAX_ENTRY_CHARS, MAX_NAME_LENGTH, OBJECTS } from "./constants";
import type { ListName } from "./registry";

/** The lists whose ids name files in a folder: always for a scene, and for the others once they have an upload. */
const NAMING_FILES: ListName[] = ["scenes", "assets", "sounds", "music"];

const FORBIDDEN_IN_FILE_NAMES = /[\p{Cc}/\\:*?"<>|\u200B\u200E\u200F\uFEFF\u2028-\u202E\u2060-\u206F]/u;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com\d|lpt\d)\p{White_Space}*(\.|$)/u;

/** Two names with the same key would be one file on a disk that ignores letter case or how accents are encoded. */
export function fileKey(name: string): string {
  const letters = (text: string, change: (letter: string) => string): string => Array.from(text, change).join("");
  const bare = name.normalize("NFKD").replace(/\u200C|\u200D/g, "");
  // Going by way of upper case makes ß and ss the same. Letter by letter, so that a final σ stays one.
  const upper = letters(bare, (letter) => letter.toLowerCase().toUpperCase());
  return letters(upper, (letter) => letter.toLowerCase()).normalize("NFC");
}

function isFileName(name: string): boolean {
  const key = fileKey(name);
  return (
    key !== "" &&
    [...name].length <= MAX_NAME_LENGTH &&
    !FORBIDDEN_IN_FILE_NAMES.test(name) &&
    !/^[.\p{White_Space}]|[.\p{White_Space}]$/u.test(key) &&
    !WINDOWS_DEVICE.test(key)
  );
}

/** Why a trimmed text cannot be a name, if it cannot. */
export function faultOfName(name: string): string | undefined {
  if (name === "") return "Type a name first.";
  if ([...name].length > MAX_ENTRY_CHARS) return `A name can have ${MAX_ENTRY_CHARS} characters at most.`;
  return /\p{Cc}/u.test(name) ? "A name cannot hold line breaks or other control characters." : undefined;
}

/** Whether people can be shown this as a name. */
export const isEntryName = (name: unknown): name is string =>
  typeof name === "string" && !faultOfName(name) && !/^\p{White_Space}|\p{White_Space}$/u.test(name);

export const isValidId = (list: ListName, id: string): boolean =>
  isEntryName(id) && !OBJECTS.includes(id) && (list !== "scenes" || isFileName(id));

/** Readable, because games and the Prose text use it: "High score" becomes `high_score`. It is none of `taken`. */
export function freshId(
  list: ListName,
  name: string,
  kind: string | undefined,
  taken: readonly string[],
  tail = "",
): string {
  const words = name.toLowerCase().match(/[\p{Alphabetic}\p{N}]+/gu) ?? ["entry"];
  const joined = [...words.join("_")].slice(0, MAX_NAME_LENGTH - `${tail}_99999`.length).join("");
  // A few letters fold to signs that no file's name may start with, and then no number would help.
  const stem = (isFileName(`${joined}_2`) ? joined : "entry") + tail;
  const keys = new Set(taken.map(fileKey));
  const builtIn = kind === "image" ? [...OBJECTS, ...BUILT_IN_LOOKS] : OBJECTS;
  const isFree = (id: string): boolean =>
    !builtIn.includes(id) && !keys.has(fileKey(id)) && (!NAMING_FILES.includes(list) || isFileName(id));
  let id = stem;
  for (let number = 2; !isFree(id); number++) id = `${stem}_${number}`;
  return id;
}
