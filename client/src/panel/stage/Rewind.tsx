import { useEffect, useRef, useState } from "react";
import type { Schemas } from "../../api/client";
import type { Run } from "../../stage/play/run";
import { Icon } from "../../ui/Icon";

/** A notch of the slider is a tenth of a second. */
const NOTCH_TICKS = 6;
/** The slider stays where it was put for this long, while the game catches up. */
const SETTLE_MS = 400;

function noteOn(isRewound: boolean, hasEnded: boolean, status?: Schemas["PlayStatus"]): string {
  if (hasEnded) return isRewound ? "This time the game has ended sooner." : "";
  if (!isRewound)
    return status?.pause_cause === "replayed" ? "That is as far as you played. Carry on to play from here." : "";
  return status?.paused
    ? "Change a block, then carry on to see the same keys and clicks again."
    : "Your keys and clicks are being played again.";
}

/** A slider through the last minute of a run that has one. */
export function Rewind({ run }: { run: Run }) {
  const [timeline, status, hold] = [run.timeline.use(), run.status.use(), run.hold.use()];
  const hasEnded = Boolean(run.screen.use()?.ending);
  const slider = useRef<HTMLInputElement>(null);
  const [wanted, setWanted] = useState<number>();
  const { start = 0, now = 0, end = 0 } = timeline ?? {};
  const isLive = now === end && !status?.paused;
  const focusGame = (): void =>
    slider.current?.closest(".stage-tab")?.querySelector<HTMLElement>(".game-surface")?.focus({ preventScroll: true });
  useEffect(() => {
    const timer = wanted === undefined ? undefined : setTimeout(setWanted, SETTLE_MS, undefined);
    return () => clearTimeout(timer);
  }, [wanted]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: it follows only the change from watching to playing
  useEffect(() => {
    // The arrow keys are meant for the game again, and must not rewind it.
    if (isLive && document.activeElement === slider.current) focusGame();
  }, [isLive]);
  if (!timeline) return null;

  const notchOf = (tick: number): number => Math.floor((tick - end) / NOTCH_TICKS);
  const notch = wanted ?? notchOf(now);
  const seconds = (-notch / 10).toFixed(1);
  const rewind = (to: number): void => {
    setWanted(to);
    run.send({ type: "rewind", tick: Math.max(start, end + to * NOTCH_TICKS) });
  };
  const takeOver = (): void => {
    run.send({ type: "take_over" });
    focusGame();
  };
  return (
    <div className="rewind">
      <Icon name="history" />
      <input
        type="range"
        ref={slider}
        aria-label="Rewind"
        title="Drag back to rewind"
        aria-valuetext={notch === 0 ? "Now" : `${seconds} seconds ago`}
        data-repeats
        min={notchOf(start)}
        max={0}
        value={notch}
        disabled={hold.paused}
        onChange={(event) => rewind(event.target.valueAsNumber)}
      />
      <span aria-hidden="true">{notch === 0 ? "Now" : `−${seconds} s`}</span>
      <small role="status">{noteOn(now < end, hasEnded, status)}</small>
      {now < end && !hasEnded && (
        <button type="button" className="button" disabled={hold.paused} onClick={takeOver}>
          Take over
        </button>
      )}
    </div>
  );
}
