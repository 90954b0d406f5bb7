// What a user does in the scene editor.

import type { Page } from "@playwright/test";
import { button, dialog, field, saved, upload } from "./pages";
import { expect, type User } from "./studio";

export const ground = (page: Page) => page.getByRole("application", { name: "Objects" });
export const properties = (page: Page) => page.getByRole("region", { name: "Properties" });

export async function set(page: Page, label: string, text: string) {
  await field(properties(page), label).fill(text);
  await page.keyboard.press("Enter");
}

export const chooseObject = (page: Page, label: string) => field(page, "Chosen object").selectOption({ label });

/** The colour on the stage at a place, in steps. */
export const colorAt = (page: Page, x: number, y: number) =>
  page.locator(".stage-frame > canvas").evaluate(
    (canvas: HTMLCanvasElement, [x, y]) =>
      canvas
        .getContext("2d")
        .getImageData((x / 24 + 0.5) * canvas.width, (0.5 - y / 18) * canvas.height, 1, 1)
        .data.join(),
    [x, y],
  );

export async function copyExample(user: User, example: string) {
  const { id } = await (await user.api("POST", `/examples/${example}/copies`, { name: example })).json();
  return { project: id as string, home: `/projects/${id}` };
}

export async function openScenes({ page }: User, home: string, scene = "") {
  await page.goto(`${home}/scenes?scene=${scene}`);
  await saved(page);
}

export async function goOffline({ context, page }: User) {
  await context.setOffline(true);
  await expect(page.getByText("Offline", { exact: true })).toBeVisible();
}

export const read = async (user: User, path: string) => (await user.api("GET", path)).json();

/** The names in one of the lists, as the server has them. */
export const listed = async (user: User, home: string, list: string) =>
  (await read(user, home)).data[list].map(({ name }) => name);

/** Uploads a square of one colour through the open dialog. */
export async function uploadImage(page: Page, name: string, color: string, side = 8) {
  const png = await page.evaluate(
    ({ color, side }) => {
      const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
      Object.assign(canvas.getContext("2d"), { fillStyle: color }).fillRect(0, 0, side, side);
      return canvas.toDataURL().split(",")[1];
    },
    { color, side },
  );
  const images = dialog(page).getByRole("region", { name: "Images" });
  await upload(page, () => button(images, "Upload").click(), name, Buffer.from(png, "base64"));
}
