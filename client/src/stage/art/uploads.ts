import type { Schemas } from "../../api/client";

export type Upload = Schemas["UploadEntry"];

/** Where a project's game and uploads are on the server. */
export const baseOf = (project: string): string => `/api/v1/projects/${project}`;

/** The address of an upload, which changes with its content. */
export function uploadUrl(
  base: string,
  uploads: readonly Upload[],
  shelf: Upload["shelf"],
  id: string,
): string | undefined {
  const upload = uploads.find((other) => other.shelf === shelf && other.id === id);
  return upload && `${base}/uploads/${shelf}/${encodeURIComponent(id)}?${upload.tag}`;
}

/** Fired when an image has arrived, and so every canvas is out of date. */
export const ART_LOADED = "stage-art-loaded";

const images = new Map<string, HTMLImageElement>();

/** Finds the uploaded images by their ids. One that has not loaded, or cannot, is not found. */
export function imagesOf(base: string, uploads: readonly Upload[]): (look: string) => HTMLImageElement | undefined {
  const own = new Map<string, HTMLImageElement>();
  for (const { id } of uploads.filter(({ shelf }) => shelf === "images")) {
    const src = uploadUrl(base, uploads, "images", id) as string;
    const image =
      images.get(src) ?? Object.assign(new Image(), { src, onload: () => dispatchEvent(new Event(ART_LOADED)) });
    images.set(src, image);
    own.set(id, image);
  }
  return (look) => {
    const image = own.get(look);
    return image?.complete && image.naturalWidth > 0 ? image : undefined;
  };
}
