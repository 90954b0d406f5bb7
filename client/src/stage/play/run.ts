import type { Schemas } from "../../api/client";
import { createStore } from "../../ui/store";
import { hasUpload, type MissingUpload } from "../art/uploads";
import { Speaker } from "../sound/speaker";
import type { Link, Listener } from "./link";
import { type Frame, Playback } from "./playback";

const KEPT_LINES = 100;

const FREE: Schemas["PlayHold"] = { paused: false, muted: false };

/** The person's own choice, which outlasts a run. */
export const soundOff = createStore(false);

/** One game as this page shows it. Each part that changes at its own pace is a store. */
export class Run<L extends Link = Link> {
  readonly screen = createStore<Schemas["Screen"] | undefined>(undefined);
  readonly status = createStore<Schemas["PlayStatus"] | undefined>(undefined);
  readonly insight = createStore<Schemas["Insight"] | undefined>(undefined);
  /** Only a run that can be rewound has one. */
  readonly timeline = createStore<Schemas["PlayTimeline"] | undefined>(undefined);
  /** The last breakpoint of this person's that another player has cleared. */
  readonly cleared = createStore<{ sentence: string; by: string } | undefined>(undefined);
  /** What this person's teacher has asked of their games. */
  readonly hold = createStore(FREE);
  readonly log = createStore<{ number: number; text: string }[]>([]);
  /** The last thing that an object began to say, for screen readers. */
  readonly speech = createStore("");
  /** Why there is no game to show. */
  readonly trouble = createStore("");
  /** Whether starting again may end the trouble. */
  readonly canRestart = createStore(false);
  /** The sounds and music that the game asked for while their files were missing. */
  readonly unheard = createStore<MissingUpload[]>([]);
  readonly link: L;
  readonly playback = new Playback((frame) => this.show(frame));

  private speaker = new Speaker(
    () => ({ base: this.base, ...this.status.get() }),
    (upload) => {
      if (!hasUpload(this.unheard.get(), upload.shelf, upload.id)) this.unheard.set([...this.unheard.get(), upload]);
    },
  );
  private painters = new Set<() => void>();
  /** The last command of each kind that should hold for a new game too. */
  private standing = new Map<string, Schemas["PlayCommand"]>();
  /** Of the last frame; nothing while a whole one is awaited. */
  private number?: number;
  private muted = false;
  private refresh = 0;

  /** `base` is the address under which `/uploads` is. */
  constructor(
    readonly base: string,
    connect: (listener: Listener) => L,
    readonly isShared = false,
  ) {
    const draw = (now: number): void => {
      this.refresh = requestAnimationFrame(draw);
      if (this.advance(this.link.advance(now))) for (const repaint of this.painters) repaint();
    };
    this.link = connect({
      opened: () => this.opened(),
      receive: (report) => this.receive(report),
      interrupted: (why, canRestart = false) => {
        this.speaker.close();
        this.insight.set(undefined);
        this.timeline.set(undefined);
        this.canRestart.set(canRestart);
        this.trouble.set(why);
      },
    });
    this.refresh = requestAnimationFrame(draw);
    document.addEventListener("visibilitychange", this.tune);
  }

  onMove = (repaint: () => void): (() => void) => {
    this.painters.add(repaint);
    return () => this.painters.delete(repaint);
  };

  send(command: Schemas["PlayCommand"]): void {
    const { type } = command;
    // A shared run's pause is everyone's, and may have been ended by someone else.
    if (type === "inspect" || type === "hold" || (type === "pause" && !this.isShared)) this.standing.set(type, command);
    if (type === "take_over") this.standing.delete("pause");
    if (type === "restart" || type === "rewind") this.log.set([]);
    this.link.send(command);
  }

  input(input: Schemas["PlayerInput"]): void {
    this.send({ type: "input", input });
  }

  mute(muted: boolean): void {
    this.muted = muted;
    this.tune();
  }

  close(): void {
    cancelAnimationFrame(this.refresh);
    document.removeEventListener("visibilitychange", this.tune);
    this.speaker.close();
    this.link.close();
  }

  /** The first frame comes before the status, which says where its sounds are. */
  private advance(time: number): boolean {
    return this.status.get() !== undefined && this.playback.advance(time);
  }

  private opened(): void {
    this.number = undefined;
    this.playback.dropWaiting();
    this.hold.set(FREE);
    for (const command of this.standing.values()) this.send(command);
  }

  private receive(report: Schemas["PlayReport"]): void {
    if (report.type === "insight") this.insight.set(report.insight);
    else if (report.type === "timeline") this.timeline.set(report.timeline);
    else if (report.type === "breakpoint_cleared") this.cleared.set(report);
    else if (report.type === "hold") {
      this.hold.set(report.hold);
      this.tune();
    } else if (report.type === "status") {
      this.status.set(report.status);
      this.tune();
    } else if (report.whole || report.number - 1 === this.number) {
      this.number = report.number;
      this.playback.receive(report);
      // A hidden tab gets no screen refreshes, and its frames would pile up.
      if (document.hidden) this.advance(Infinity);
    } else if (this.number !== undefined || report.number % 60 === 0) {
      // Between two servers a frame can get lost, and so can the answer to this.
      this.number = undefined;
      this.send({ type: "refresh" });
    }
  }

  private show({ screen, sounds = [], log = [], looks = [] }: Frame): void {
    if (screen) {
      this.screen.set(screen);
      this.trouble.set("");
      this.tune();
    }
    for (const sound of sounds) sound ? this.speaker.play(sound) : this.speaker.stopSounds();
    const speech = looks.findLast((figure) => figure.speech)?.speech;
    if (speech) this.speech.set(speech);
    if (log.length === 0) return;
    const last = this.log.get().at(-1)?.number ?? 0;
    this.log.set([...this.log.get(), ...log.map((text, at) => ({ number: last + at + 1, text }))].slice(-KEPT_LINES));
  }

  private tune = (): void => {
    const screen = this.screen.get();
    const isMuted = this.muted || this.hold.get().muted || this.hold.get().paused || document.hidden;
    const isQuiet = isMuted || screen?.ending || this.status.get()?.paused;
    this.speaker.setVolume(isMuted ? 0 : (screen?.volume ?? 1));
    this.speaker.setMusic(isQuiet ? "" : (screen?.music ?? ""));
  };
}
