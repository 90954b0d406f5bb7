import type { Schemas } from "../../api/client";
import { MISSING_PICTURE, type Picture } from "./paint";
import { SPRITES } from "./sprites";

export type Upload = Schemas["UploadEntry"];
export type MissingUpload = Schemas["MissingUpload"];

export const hasUpload = (uploads: readonly MissingUpload[] | undefined, shelf: Upload["shelf"], id: string): boolean =>
  uploads?.some((other) => other.shelf === shelf && other.id === id) ?? false;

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

/**
 * Finds the uploaded images by their ids. One that has not loaded, or cannot, is not found. Once the uploads are known, a
 * look that was deleted, or is neither built in nor uploaded, is a missing picture.
 */
export function imagesOf(
  base: string,
  uploads: readonly Upload[] | undefined,
  missing?: readonly MissingUpload[],
): NonNullable<Picture["image"]> {
  if (!uploads) return () => undefined;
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
    if (!image) return SPRITES.has(look) && !hasUpload(missing, "images", look) ? undefined : MISSING_PICTURE;
    return image.complete && image.naturalWidth > 0 ? image : undefined;
  };
}
