import { type ComponentProps, useEffect, useEffectEvent, useId, useRef } from "react";
import { DECIMAL_MARK, isAmbiguous, readNumber, showValue } from "../model/numbers";
import { COLORS } from "../stage/art/sprites";
import { attempt } from "../ui/toast";

interface Props extends Omit<ComponentProps<"input">, "value"> {
  value: string | number;
  /** Called once typing is over: on Enter, or on leaving the field. `isStale` if the value has changed under the typing. */
  onCommit(typed: string, isStale: boolean): unknown;
}

/** A field that shows the shared value, and leaves it alone until the person has finished typing. */
export function Draft({ value, onCommit, ...input }: Props) {
  const ref = useRef<HTMLInputElement>(null);
  /** The value that the typing began from, while there is any. */
  const seen = useRef<Props["value"]>(undefined);
  const show = useEffectEvent(() => {
    if (ref.current && seen.current === undefined) ref.current.value = String(value);
  });
  const begin = useEffectEvent(() => {
    seen.current ??= value;
  });
  const commit = useEffectEvent((typed: string) => {
    if (seen.current === undefined) return;
    const isStale = seen.current !== value;
    seen.current = undefined;
    // What was refused, or changed nothing, must not stay in the field.
    void attempt(() => onCommit(typed, isStale)).then(() => setTimeout(show));
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: `show` reads the value
  useEffect(() => show(), [value]);
  useEffect(() => {
    const field = ref.current as HTMLInputElement;
    const finish = (): void => commit(field.value);
    field.oninput = begin;
    field.onchange = finish;
    // Typing that ends where it began is no change.
    field.onblur = () => {
      seen.current = undefined;
      show();
    };
    // Choosing another object takes the field away before it is left.
    return finish;
  }, []);
  return <input className="input" autoComplete="off" maxLength={100} ref={ref} {...input} />;
}

export function TextField({ label, ...draft }: Props & { label: string }) {
  const id = useId();
  return (
    <div className="labelled">
      <label htmlFor={id}>{label}</label>
      <Draft id={id} {...draft} />
    </div>
  );
}

function numberIn(typed: string): number {
  const number = readNumber(typed, DECIMAL_MARK);
  if (number !== undefined) return number;
  throw new Error(
    isAmbiguous(typed, DECIMAL_MARK)
      ? `“${typed}” could be either of two numbers. Write it like 1500 or ${showValue(1.5, DECIMAL_MARK)}.`
      : `“${typed}” is not a number.`,
  );
}

/** Emptying it goes back to the usual value. It is a text field, since one for numbers skips a comma without a word. */
export function NumberField({
  label,
  value,
  onCommit,
}: {
  label: string;
  value: number;
  onCommit(value: number | undefined, isStale: boolean): void;
}) {
  return (
    <TextField
      label={label}
      value={showValue(value, DECIMAL_MARK)}
      onCommit={(typed, isStale) => onCommit(typed.trim() === "" ? undefined : numberIn(typed), isStale)}
    />
  );
}

interface ColorProps {
  label: string;
  /** As #rrggbb. */
  value: string;
  choices?: Record<string, string>;
  onCommit(color: string, isStale?: boolean): void;
}

export function ColorField({ label, value, choices = COLORS, onCommit }: ColorProps) {
  return (
    <fieldset className="colors">
      <legend>{label}</legend>
      {Object.entries(choices).map(([name, color]) => (
        <button
          type="button"
          key={name}
          aria-label={name}
          title={name}
          aria-pressed={color === value}
          style={{ background: color }}
          onClick={() => onCommit(name in COLORS ? name : color)}
        />
      ))}
      <Draft type="color" className="" aria-label="Any colour" title="Any colour" value={value} onCommit={onCommit} />
    </fieldset>
  );
}
