/** In pixels. The stage never shows more, and a tablet's photo has more than the server takes. */
const LONGEST_SIDE = 2048;

/** An image, made smaller if it is huge. One that cannot be read is left for the server to explain. */
export async function shrunk(file: File): Promise<Blob> {
  const image = await createImageBitmap(file).catch(() => undefined);
  const scale = image ? LONGEST_SIDE / Math.max(image.width, image.height) : 1;
  if (!image || scale >= 1) return file;
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: file.type === "image/jpeg" ? file.type : "image/png", quality: 0.9 });
}
