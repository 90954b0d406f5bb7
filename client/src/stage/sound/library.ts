/** The built-in sounds and music, made from a few simple waves. */

export const SAMPLE_RATE = 22_050;

const WAVES = {
  square: (phase: number) => (phase % 1 < 0.5 ? 0.5 : -0.5),
  soft: (phase: number) => 4 * Math.abs((phase % 1) - 0.5) - 1,
  noise: (phase: number) => ((Math.sin(Math.floor(phase * 8) * 12.9898) * 43758.5453) % 1) * 0.9,
};

/** Pitches are in semitones from middle C, and times in seconds. */
type Tone = [wave: keyof typeof WAVES, start: number, length: number, pitch: number, slideTo?: number];

const steps = (wave: Tone[0], gap: number, last: number, ...pitches: number[]): Tone[] =>
  pitches.map((pitch, at) => [wave, at * gap, at === pitches.length - 1 ? last : gap * 1.4, pitch]);

export const SOUNDS = new Map<string, Tone[]>([
  ["coin", steps("square", 0.06, 0.25, 23, 28)],
  [
    "ding",
    [
      ["soft", 0, 0.6, 24],
      ["soft", 0, 0.4, 31],
    ],
  ],
  ["click", [["soft", 0, 0.06, 19, 12]]],
  ["pop", [["soft", 0, 0.12, 2, 26]]],
  ["jump", [["square", 0, 0.22, -3, 16]]],
  ["zap", [["square", 0, 0.13, 28, 2]]],
  [
    "ouch",
    [
      ["square", 0, 0.3, 4, -14],
      ["noise", 0, 0.1, 12],
    ],
  ],
  [
    "boom",
    [
      ["noise", 0, 0.6, 0, -30],
      ["soft", 0, 0.4, -17, -36],
    ],
  ],
  ["unlock", steps("soft", 0.08, 0.35, 12, 19, 24)],
  ["power", steps("square", 0.045, 0.2, 0, 4, 7, 12, 7, 12, 16, 19, 24)],
  ["win", steps("square", 0.12, 0.7, 7, 12, 16, 19, 16, 24)],
  ["lose", steps("square", 0.22, 0.8, 2, 1, 0, -5)],
]);

/** Eight beats to a bar, each bar over one root. A dot holds the note before it. */
export const MUSIC = new Map<string, { beat: number; roots: number[]; tune: string }>([
  [
    "theme",
    {
      beat: 0.2,
      roots: [0, -3, -7, -5, 0, -3, -5, 0],
      tune: "12 . 16 19 16 . 12 14  16 . 12 . 9 . . .  9 . 12 17 16 . 14 12  14 . . 11 7 . . .  12 . 16 19 24 . 19 16  21 . 19 16 12 . 16 .  19 17 14 . 11 . 14 .  12 . . . . . 7 11",
    },
  ],
  [
    "cave",
    {
      beat: 0.23,
      roots: [-3, -3, -7, -8, -3, -10, -8, -3],
      tune: "9 . 12 . 16 . 15 16  12 . . . 9 . . .  5 . 9 . 12 . 11 12  8 . . . 11 . . .  9 . 12 . 16 . 21 .  17 . 14 . 9 . 14 .  16 . 14 12 11 . 8 .  9 . . . . . . .",
    },
  ],
  [
    "space",
    {
      beat: 0.15,
      roots: [-8, -8, -12, -10, -8, -8, -12, -13],
      tune: "16 . 11 16 19 . 18 16  23 . . . 19 . 16 .  12 . 16 19 24 . 23 19  21 . . . 18 . 14 .  16 . 11 16 19 . 18 16  23 . 26 . 23 . 19 .  24 . 23 . 19 . 16 .  18 . . . 15 . 11 .",
    },
  ],
]);

function render(tones: Tone[], loudness: number): Float32Array<ArrayBuffer> {
  const samples = new Float32Array(
    Math.ceil(Math.max(...tones.map(([, start, length]) => start + length)) * SAMPLE_RATE),
  );
  for (const [wave, start, length, pitch, slideTo = pitch] of tones) {
    const [first, count] = [Math.floor(start * SAMPLE_RATE), Math.floor(length * SAMPLE_RATE)];
    const slide = 2 ** ((slideTo - pitch) / 12 / count);
    let [phase, speed] = [0, (261.63 * 2 ** (pitch / 12)) / SAMPLE_RATE];
    for (let at = 0; at < count; at++, phase += speed, speed *= slide) {
      samples[first + at] =
        (samples[first + at] ?? 0) + WAVES[wave](phase) * loudness * Math.min(at / 60, 1 - at / count);
    }
  }
  return samples;
}

const hashOf = (id: string): number => [...id].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 7);

/** A name that is not built in gets a little tune of its own, so that every sound block is heard. */
export function synthesizeSound(id: string): Float32Array<ArrayBuffer> {
  const hash = hashOf(id);
  return render(SOUNDS.get(id) ?? steps("square", 0.07, 0.2, hash % 12, 7 + (hash % 17), 5 + (hash % 19)), 0.3);
}

export function synthesizeMusic(id: string): Float32Array<ArrayBuffer> {
  const pieces = [...MUSIC.values()];
  const { beat, roots, tune } = MUSIC.get(id) ?? (pieces[hashOf(id) % pieces.length] as (typeof pieces)[0]);
  const tones = roots.flatMap((root, bar) =>
    [0, 0, 7, 0, 12, 0, 7, 0].map((above, at): Tone => ["soft", (bar * 8 + at) * beat, beat, root + above - 12]),
  );
  for (const [at, note] of tune.split(/ +/).entries()) {
    if (note === ".") (tones.at(-1) as Tone)[2] += beat;
    else tones.push(["square", at * beat, beat, Number(note)]);
  }
  return render(tones, 0.09);
}
