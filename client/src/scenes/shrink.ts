import { decode } from "../stage/art/frames";

/** In pixels. The stage never shows more, and a tablet's photo has more than the server takes. */
const LONGEST_SIDE = 2048;

/** An image, made smaller if it is huge. One that cannot be read, or would lose by it, is left for the server to explain. */
export async function shrunk(file: File): Promise<Blob> {
  const image = await decode(file).catch(() => undefined);
  const scale = image ? LONGEST_SIDE / Math.max(image.width, image.height) : 1;
  if (!image || scale >= 1 || !isWholeAndStill(new Uint8Array(await file.arrayBuffer()))) return file;
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: file.type === "image/jpeg" ? file.type : "image/png", quality: 0.9 });
}

/** A browser draws the first frame of an animation, and as much as there is of a file that is cut off, without a word. */
function isWholeAndStill(file: Uint8Array): boolean {
  const bytes = new TextDecoder("latin1").decode(file);
  if (bytes.startsWith("GIF8")) return !bytes.includes("NETSCAPE2.0") && bytes.endsWith(";");
  if (bytes.startsWith("RIFF")) return !bytes.includes("ANIM\x06\0\0\0");
  if (bytes.startsWith("PNG", 1)) return !bytes.includes("\0\0\0\x08acTL") && bytes.includes("\0\0\0\0IEND");
  if (!bytes.startsWith("\xFF\xD8")) return true;
  // A JPEG's headers each give their length, and one may hold a small JPEG of its own. The end mark follows them all.
  let at = 2;
  while (file[at] === 0xff && file[at + 1] !== 0xda) at += 2 + (file[at + 2] ?? 0) * 256 + (file[at + 3] ?? 0);
  return bytes.includes("\xFF\xD9", at);
}
