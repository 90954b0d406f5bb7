import { button } from "./pages";
import { expect, test } from "./studio";

const tourOn = (page) => page.getByRole("region", { name: "Tour" });

test("the tour names a tablet's own buttons, and goes on after a reload", async ({ logIn }) => {
  const { page } = await logIn("Player 1", { viewport: { width: 768, height: 1024 }, hasTouch: true });
  const tour = tourOn(page);
  const names = async (key) => {
    const arrow = page.locator(`.touch-pad [data-key=${key}]`);
    await expect(arrow).toBeInViewport();
    await expect(tour).toContainText(`${await arrow.textContent()} button`, { useInnerText: true });
    return arrow;
  };
  await page.goto("/");
  await button(page, "Take the tour").tap();
  await button(page, "Play").tap();
  await (await names("right")).hover();
  await page.mouse.down();
  await expect(tour).toContainText("Step 3");
  await page.mouse.up();
  await names("left");

  await page.reload();
  await expect(tour).toContainText(/Step 3.*Press Play to go on/);
  await page.goto("/");
  await button(page, "Take the tour").tap();
  await expect(tour).toContainText("Step 3");
});

test("the tour makes a project only if none of the user's will do", async ({ logIn }) => {
  const user = await logIn("Player 1");
  const { page } = user;
  const projectsAfterTour = async () => {
    await page.goto("/");
    await button(page, "Take the tour").click();
    await expect(tourOn(page)).toContainText("Step 1");
    await button(page, "Skip the tour").click();
    return (await (await user.api("GET", "/projects")).json()).map(({ name }) => name).sort();
  };
  const edit = async (name) => {
    await button(page, name).click();
    await expect(page.locator(".sentence")).not.toHaveCount(3);
    await expect(page.locator(".save-status b")).toHaveText("Saved");
  };
  expect(await projectsAfterTour()).toEqual(["My first game"]);
  await edit("Add New Sentence");
  expect(await projectsAfterTour()).toEqual(["My first game"]);

  await button(page, "Delete sentence 4").click();
  await edit("Delete sentence 2");
  expect(await projectsAfterTour()).toEqual(["My first game", "Tour"]);
  await edit("Add New Sentence");
  expect(await projectsAfterTour()).toEqual(["My first game", "Tour"]);
});
