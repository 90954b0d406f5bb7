import type { Schemas } from "../../api/client";
import { type Frames, loadFrames } from "./frames";
import { failures, loadingOnce } from "./loading";
import { LOADING_PICTURE, MISSING_PICTURE, type Picture } from "./paint";
import { SPRITES } from "./sprites";

export type Upload = Schemas["UploadEntry"];
export type MissingUpload = Schemas["MissingUpload"];

export const hasUpload = (uploads: readonly MissingUpload[] | undefined, shelf: Upload["shelf"], id: string): boolean =>
  uploads?.some((other) => other.shelf === shelf && other.id === id) ?? false;

/** Where a project's game and uploads are on the server. */
export const baseOf = (project: string): string => `/api/v1/projects/${project}`;

/** It changes with the upload's content. */
const addressOf = (base: string, { shelf, id, tag }: Upload): string =>
  `${base}/uploads/${shelf}/${encodeURIComponent(id)}?${tag}`;

export function uploadUrl(
  base: string,
  uploads: readonly Upload[],
  shelf: Upload["shelf"],
  id: string,
): string | undefined {
  const upload = uploads.find((other) => other.shelf === shelf && other.id === id);
  return upload && addressOf(base, upload);
}

/** An upload that cannot be shown or played here. */
export type Unusable = Upload & { cause: string };

/** A sound is among them only once something has tried to play it. */
export function useUnusable(base: string, uploads: readonly Upload[] = []): Unusable[] {
  const causes = failures.use();
  return uploads.flatMap((upload) => {
    const cause = causes.get(addressOf(base, upload));
    return cause ? { ...upload, cause } : [];
  });
}

export const cannotUse = (name: string, { cause }: { cause: string }): string => `“${name}” cannot be used. ${cause}`;

const images = new Map<string, Frames>();
export const loadImage = loadingOnce(async (url) => images.set(url, await loadFrames(url)));

/** Finds the uploaded images by their ids. It finds nothing for a look that is built in, unless an upload replaces it. */
export function imagesOf(
  base: string,
  uploads: readonly Upload[] | undefined,
  missing?: readonly MissingUpload[],
): NonNullable<Picture["image"]> {
  if (!uploads) return (look) => (SPRITES.has(look) ? undefined : LOADING_PICTURE);
  const own = new Map(uploads.filter(({ shelf }) => shelf === "images").map((it) => [it.id, addressOf(base, it)]));
  for (const url of own.values()) void loadImage(url);
  return (look) => {
    const url = own.get(look);
    if (!url) return SPRITES.has(look) && !hasUpload(missing, "images", look) ? undefined : MISSING_PICTURE;
    void loadImage(url);
    return images.get(url) ?? (failures.get().has(url) ? MISSING_PICTURE : LOADING_PICTURE);
  };
}
