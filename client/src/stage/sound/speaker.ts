import { hasUpload, type MissingUpload, type Upload, uploadUrl } from "../art/uploads";
import { SAMPLE_RATE, synthesizeMusic, synthesizeSound } from "./library";

type SoundKind = "sounds" | "music";

/** Where a project's uploads are, and which it has now. */
interface Media {
  base: string;
  uploads?: Upload[];
  missing_uploads?: MissingUpload[];
}

/** More at once would only be noise. */
const MOST_SOUNDS = 12;

let shared: AudioContext | undefined;
const buffers = new Map<string, Promise<AudioBuffer | null>>();

/** Browsers keep it silent until the person has pressed something. */
function audio(): AudioContext {
  if (!shared) {
    const context = new AudioContext();
    for (const type of ["keydown", "pointerup"]) addEventListener(type, () => void context.resume(), { capture: true });
    shared = context;
  }
  return shared;
}

/** An upload that cannot be fetched or decoded is silent. */
async function load(shelf: SoundKind, id: string, url: string | undefined): Promise<AudioBuffer | null> {
  const decode = async (response: Response): Promise<AudioBuffer> =>
    audio().decodeAudioData(await response.arrayBuffer());
  if (url) return (await fetch(url).then(decode).catch(console.warn)) ?? null;
  const samples = shelf === "music" ? synthesizeMusic(id) : synthesizeSound(id);
  const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
  buffer.copyToChannel(samples, 0);
  return buffer;
}

/** Plays one game's sounds and music. */
export class Speaker {
  private output?: GainNode;
  private volume = 1;
  private sounds = new Set<AudioBufferSourceNode>();
  private music?: { id: string; source: AudioBufferSourceNode };

  constructor(
    private media: () => Media,
    private onMissing?: (upload: MissingUpload) => void,
  ) {}

  setVolume(volume: number): void {
    this.volume = volume;
    if (this.output) this.output.gain.value = volume;
  }

  play(id: string): void {
    if (this.isMissing("sounds", id)) return;
    // A sound that had to wait for the first key press would come long after its cause.
    if (this.volume === 0 || this.sounds.size >= MOST_SOUNDS || navigator.userActivation?.hasBeenActive === false)
      return;
    const source = this.start("sounds", id);
    this.sounds.add(source);
    source.onended = () => this.sounds.delete(source);
  }

  stopSounds(): void {
    for (const source of this.sounds) silence(source);
    this.sounds.clear();
  }

  /** An empty id is silence, and so is music whose file was deleted. */
  setMusic(wanted: string): void {
    const id = this.isMissing("music", wanted) ? "" : wanted;
    if (id === (this.music?.id ?? "")) return;
    if (this.music) silence(this.music.source);
    this.music = id ? { id, source: this.start("music", id) } : undefined;
  }

  close(): void {
    this.stopSounds();
    this.setMusic("");
  }

  private isMissing(shelf: SoundKind, id: string): boolean {
    const isMissing = hasUpload(this.media().missing_uploads, shelf, id);
    if (isMissing) this.onMissing?.({ shelf, id });
    return isMissing;
  }

  private start(shelf: SoundKind, id: string): AudioBufferSourceNode {
    if (!this.output) {
      this.output = new GainNode(audio(), { gain: this.volume });
      this.output.connect(audio().destination);
    }
    const source = new AudioBufferSourceNode(audio(), { loop: shelf === "music" });
    source.connect(this.output);
    const { base, uploads = [] } = this.media();
    const url = uploadUrl(base, uploads, shelf, id);
    const key = url ?? `${shelf} ${id}`;
    const buffer = buffers.get(key) ?? load(shelf, id, url);
    buffers.set(key, buffer);
    void buffer.then((loaded) => {
      // A source without a buffer would never end, and would keep its place among the sounds.
      source.buffer = loaded ?? new AudioBuffer({ length: SAMPLE_RATE / 10, sampleRate: SAMPLE_RATE });
      source.start();
    });
    return source;
  }
}

/** It may not have started yet, and `stop` would then throw. */
function silence(source: AudioBufferSourceNode): void {
  source.loop = false;
  source.disconnect();
}
