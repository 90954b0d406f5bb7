/** Hebrew and Greek keyboards have these signs where others have letters. */
const SIGNS_AMONG_LETTERS = ["KeyW '", "KeyQ /", "KeyQ ;"];

/** Whether a letter key is on a keyboard that has no Latin letters. An input method does not say what it types. */
const isOtherAlphabet = (key: string, code: string): boolean =>
  /[^\p{ASCII}\p{Script=Latin}]|^(Process|Unidentified)$/u.test(key) || SIGNS_AMONG_LETTERS.includes(`${code} ${key}`);

/** The stage's name for a key. Digits, and the letters of other alphabets, go by their place on the keyboard. */
export function keyOf({ key, code }: { key: string; code: string }): string | undefined {
  const name = key === " " ? "space" : key.replace("Arrow", "").toLowerCase();
  if (/^([a-z\d]|left|right|up|down|space|enter|escape|shift)$/.test(name)) return name;
  // A Latin keyboard has each letter somewhere. AZERTY's comma is only in the place of QWERTY's M.
  const [, row, place] = /^(Key|Digit)(.)$/.exec(code) ?? [];
  return row === "Digit" || isOtherAlphabet(key, code) ? place?.toLowerCase() : undefined;
}
