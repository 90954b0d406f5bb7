// Rules for the whole page, which stop a slip of the hand before any handler hears of it.
// A control that is meant to be pressed again and again, such as Undo, says so with `data-repeats`.

const CONTROL = "button, a, summary, [role=option]";
const REPEATS = "[data-repeats]";

/** A mouse counts its own clicks. Safari does not count taps, and no browser counts key presses. */
const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PX = 20;
const DOUBLE_ENTER_MS = 500;

const CHANGES_A_SELECT = /^(Arrow\w+|Home|End|Page\w+|\S)$/u;

/** The buttons whose actions are under way, each with the way to make it ready again. */
const waiting = new Map<Element, () => void>();
let lastClick: Event | undefined;

const closest = (event: Event | undefined, selector: string): Element | null =>
  event?.target instanceof Element ? event.target.closest(selector) : null;

function drop(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Makes the button that is being clicked, if any, ignore further clicks. Gives the way to end that. */
export function holdButton(): (() => void) | undefined {
  const button = lastClick?.eventPhase ? closest(lastClick, `button:not(${REPEATS})`) : null;
  if (!button || waiting.has(button)) return undefined;
  const isOursToMark = !button.hasAttribute("aria-disabled");
  const release = (): void => {
    if (waiting.get(button) !== release) return;
    waiting.delete(button);
    if (isOursToMark) button.removeAttribute("aria-disabled");
  };
  if (isOursToMark) button.setAttribute("aria-disabled", "true");
  waiting.set(button, release);
  return release;
}

/** For an action that may never end. */
export function releaseButtons(): void {
  for (const release of waiting.values()) release();
}

/** Drops the second half of a double click or tap, whatever is under the pointer by then. */
function preventDoubleClicks(options: AddEventListenerOptions): void {
  let [before, now] = [
    { onControl: false, repeats: false },
    { onControl: false, repeats: false },
  ];
  let lastTap: PointerEvent | undefined;
  let isSecondTap = false;
  let tap: PointerEvent | undefined;

  const onPointerDown = (event: PointerEvent): void => {
    [before, now] = [now, { onControl: !!closest(event, CONTROL), repeats: !!closest(event, REPEATS) }];
    isSecondTap =
      lastTap !== undefined &&
      event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP_PX;
    lastTap = undefined;
  };
  const onPointerUp = (event: PointerEvent): void => {
    tap = event.pointerType === "mouse" ? undefined : event;
  };
  // A click that a key or a script made has a count of 0.
  const isEcho = ({ detail: count }: MouseEvent): boolean =>
    (count > 1 || (count === 1 && isSecondTap)) && !(before.repeats && now.repeats);
  // It would take the focus from whatever the first click opened. In text, it must still select a word.
  const onMouseDown = (event: MouseEvent): void => {
    if (isEcho(event) && before.onControl) drop(event);
  };
  const onClick = (event: MouseEvent): void => {
    if (event.detail > 0) lastTap = tap;
    if (isEcho(event) || waiting.has(closest(event, "button") as Element)) drop(event);
    else lastClick = event;
  };

  addEventListener("pointerdown", onPointerDown, options);
  addEventListener("pointerup", onPointerUp, options);
  addEventListener("mousedown", onMouseDown, options);
  addEventListener("click", onClick, options);
}

/** Outside text, drops a held Enter or Delete, and a second Enter on one control or in the dialog that the first opened. */
function preventRepeatedKeys(options: AddEventListenerOptions): void {
  let lastEnter: KeyboardEvent | undefined;
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, repeat, target, timeStamp } = event;
    const before = lastEnter;
    lastEnter = key === "Enter" && !event.isComposing ? event : undefined;
    const sendsText = key === "Enter" && (event.ctrlKey || event.metaKey);
    if (closest(event, REPEATS) || (closest(event, "textarea, [contenteditable]") && !sendsText)) return;
    const isSoon = before !== undefined && timeStamp - before.timeStamp < DOUBLE_ENTER_MS;
    const pressesAgain = before?.target === target && closest(event, "button, a, form");
    const answersUnread = closest(event, "dialog form") && closest(event, "dialog") !== closest(before, "dialog");
    if (lastEnter && (repeat || (isSoon && (pressesAgain || answersUnread)))) drop(event);
    if ((key === "Delete" || key === "Backspace") && repeat && !closest(event, "input")) drop(event);
  };
  const forget = (): void => {
    lastEnter = undefined;
  };
  addEventListener("keydown", onKeyDown, options);
  addEventListener("input", forget, options);
  addEventListener("pointerdown", forget, options);
}

/**
 * Outside a form, a select acts as soon as it changes, and Windows and Linux change it with every arrow or letter.
 * Here such a key opens its list, as on a Mac. Where the page cannot open it, Space still does.
 */
function preventBlindChoices(options: AddEventListenerOptions): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const { target: select, key, altKey, ctrlKey, metaKey } = event;
    if (!(select instanceof HTMLSelectElement) || select.form) return;
    if (altKey || ctrlKey || metaKey || !CHANGES_A_SELECT.test(key)) return;
    event.preventDefault();
    if ("showPicker" in select) select.showPicker();
  };
  addEventListener("keydown", onKeyDown, options);
}

/** Gives the way to stop. */
export function preventAccidents(): () => void {
  const listening = new AbortController();
  for (const prevent of [preventDoubleClicks, preventRepeatedKeys, preventBlindChoices])
    prevent({ capture: true, signal: listening.signal });
  return () => listening.abort();
}
