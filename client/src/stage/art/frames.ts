// An uploaded image as the frames that it shows in turn. A canvas would draw only the first of an animation.

import { fetchUpload } from "./loading";

/** A still picture has one, which lasts for ever. */
export type Frames = { image: HTMLImageElement; milliseconds: number }[];

export async function loadFrames(url: string): Promise<Frames> {
  const response = await fetchUpload(url, "rendition");
  const isAnimation = response.headers.get("Content-Type")?.startsWith("multipart/");
  const parts = isAnimation ? [...(await response.formData())] : [["", await response.blob()]];
  const frames = parts.map(async ([name, file]) => ({
    image: await decode(file as Blob),
    milliseconds: parts.length > 1 ? Number(name) : Infinity,
  }));
  return Promise.all(frames);
}

/** Every browser turns a photo upright in an element, and not every one in a bitmap. */
export function decode(file: Blob): Promise<HTMLImageElement> {
  const [image, src] = [new Image(), URL.createObjectURL(file)];
  const loading = new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }));
  return loading.then(() => image).finally(() => URL.revokeObjectURL(src));
}

/** What shows at a time, and for how much longer. An animation goes round and round. */
export function frameAt(frames: Frames, time: number): Frames[number] {
  let rest = time % frames.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
  for (const { image, milliseconds } of frames) {
    if (rest < milliseconds) return { image, milliseconds: milliseconds - rest };
    rest -= milliseconds;
  }
  return frames[0] as Frames[number];
}
