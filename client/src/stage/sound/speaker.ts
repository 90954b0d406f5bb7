import { fetchUpload, loadingOnce, RETRY_MS } from "../art/loading";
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
const tunes = new Map<string, AudioBuffer>();

/** Browsers keep it silent until the person has pressed something. */
function audio(): AudioContext {
  if (!shared) {
    shared = new AudioContext();
    for (const type of ["keydown", "pointerup"]) addEventListener(type, wakeSound, { capture: true });
  }
  return shared;
}

/** Safari allows it only while a press is being handled. */
export const wakeSound = (): void => void audio().resume();

/** Browsers mix these down to two speakers, and of any other number play only the first two channels. */
const MIXED_CHANNELS = [1, 2, 4, 6];

/** They wait undecoded until a game plays them, since decoding makes music ten times as big. */
const prefetched = new Map<string, Blob>();

export async function prefetchSound(url: string): Promise<void> {
  if (!prefetched.has(url)) prefetched.set(url, await (await fetchUpload(url, "original")).blob());
}

/** The file is far smaller than the server's WAV of it, which is only for a browser that cannot play the file. */
const loadSound = loadingOnce(async (url) => {
  const decode = async (file: Response | Blob) => audio().decodeAudioData(await file.arrayBuffer());
  const own = await decode(prefetched.get(url) ?? (await fetchUpload(url, "original"))).catch(() => undefined);
  return own && MIXED_CHANNELS.includes(own.numberOfChannels) ? own : decode(await fetchUpload(url, "rendition"));
});

function synthesized(shelf: SoundKind, id: string): AudioBuffer {
  const key = `${shelf} ${id}`;
  if (!tunes.has(key)) {
    const samples = shelf === "music" ? synthesizeMusic(id) : synthesizeSound(id);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(samples, 0);
    tunes.set(key, buffer);
  }
  return tunes.get(key) as AudioBuffer;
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
    const begin = async (): Promise<void> => {
      const loaded = url ? await loadSound(url) : synthesized(shelf, id);
      // Music that has not arrived is still wanted when it does.
      if (!loaded && this.music?.source === source) return void setTimeout(begin, RETRY_MS);
      // A source without a buffer would never end, and would keep its place among the sounds.
      source.buffer = loaded ?? new AudioBuffer({ length: SAMPLE_RATE / 10, sampleRate: SAMPLE_RATE });
      source.start();
    };
    void begin();
    return source;
  }
}

/** It may not have started yet, and `stop` would then throw. */
function silence(source: AudioBufferSourceNode): void {
  source.loop = false;
  source.disconnect();
}
