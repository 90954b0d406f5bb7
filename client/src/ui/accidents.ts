// Rules for the whole page, which stop a slip of the hand before any handler hears of it.
// A control that is meant to be pressed again and again, such as Undo, says so with `data-repeats`.

const CONTROL = "button, a, summary, [role=option]";
const TAKES_ENTER = `${CONTROL}, form, [role=listbox], [role=combobox]`;
const REPEATS = "[data-repeats]";

/** A mouse counts its own clicks. Safari does not count taps, and no browser counts key presses. */
const DOUBLE_TAP_MS = 300;
const DOUBLE_TAP_PX = 20;
const DOUBLE_ENTER_MS = 500;
/** Clicks that go on for longer than this are meant. */
const TRIPLE_CLICK_MS = 500;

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

/** Drops all but the first of a double or triple click or tap, whatever is under the pointer by then. */
function preventDoubleClicks(options: AddEventListenerOptions): void {
  let [before, now] = [
    { onControl: false, repeats: false },
    { onControl: false, repeats: false },
  ];
  let lastTap: PointerEvent | undefined;
  let taps = 1;
  let firstClickAt = 0;
  let tap: PointerEvent | undefined;

  const onPointerDown = (event: PointerEvent): void => {
    [before, now] = [now, { onControl: !!closest(event, CONTROL), repeats: !!closest(event, REPEATS) }];
    const followsTap =
      lastTap !== undefined &&
      event.timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.clientX - lastTap.clientX, event.clientY - lastTap.clientY) < DOUBLE_TAP_PX;
    taps = followsTap ? taps + 1 : 1;
    lastTap = undefined;
  };
  const onPointerUp = (event: PointerEvent): void => {
    tap = event.pointerType === "mouse" ? undefined : event;
  };
  // A click that a key or a script made has a count of 0.
  const countOf = ({ detail }: MouseEvent): number => detail && Math.max(detail, taps);
  const isEcho = (event: MouseEvent): boolean =>
    (countOf(event) === 2 || (countOf(event) > 2 && event.timeStamp - firstClickAt < TRIPLE_CLICK_MS)) &&
    !(before.repeats && now.repeats);
  // It would take the focus from whatever the first click opened. In text, it must still select a word.
  const onMouseDown = (event: MouseEvent): void => {
    if (isEcho(event) && before.onControl) drop(event);
  };
  const onClick = (event: MouseEvent): void => {
    if (event.detail > 0) lastTap = tap;
    if (countOf(event) === 1) firstClickAt = event.timeStamp;
    if (isEcho(event) || waiting.has(closest(event, "button") as Element)) drop(event);
    else lastClick = event;
  };

  addEventListener("pointerdown", onPointerDown, options);
  addEventListener("pointerup", onPointerUp, options);
  addEventListener("mousedown", onMouseDown, options);
  addEventListener("click", onClick, options);
}

/** Outside text, drops a held Enter, Delete or Ctrl+D, and the second half of a double Enter, wherever the focus is by then. */
function preventRepeatedKeys(options: AddEventListenerOptions): void {
  let lastEnter: KeyboardEvent | undefined;
  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, repeat, timeStamp } = event;
    const isCommand = event.ctrlKey || event.metaKey;
    const before = lastEnter;
    lastEnter = key === "Enter" && !event.isComposing ? event : undefined;
    const sendsText = key === "Enter" && isCommand;
    if (closest(event, REPEATS) || (closest(event, "textarea, [contenteditable]") && !sendsText)) return;
    const isSoon = before !== undefined && timeStamp - before.timeStamp < DOUBLE_ENTER_MS;
    // Enter leads from slot to slot of a block, as fast as anyone likes.
    const walksOn = closest(before, "input, textarea") && !closest(before, "form") && !closest(event, "form");
    if (lastEnter && (repeat || (isSoon && closest(event, TAKES_ENTER) && !walksOn))) {
      drop(event);
      // Timed from the press that counted, so that steady pressing is not ignored for good.
      lastEnter = before;
    }
    const actsOnce = key === "Delete" || key === "Backspace" || (isCommand && (key === "d" || event.code === "KeyD"));
    if (actsOnce && repeat && !closest(event, "input")) drop(event);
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
