import { createClass, createGame } from "./pages";
import { expect, test } from "./studio";

/** Runs in the page. Gives the ordinary words that are broken across lines, and the areas that scroll sideways. */
function faults() {
  const found = [];
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const text = texts.currentNode;
    if (text.parentElement.closest(".copyable, .cm-editor")) continue;
    for (const { 0: word, index } of text.textContent.matchAll(/(?<!\S)\p{L}{2,11}(?!\S)/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) found.push(word);
    }
  }
  for (const area of document.querySelectorAll("html, header, main, .column, .side, .card, dialog"))
    if (area.scrollWidth > area.clientWidth) found.push(`${area.localName}.${area.className} spills`);
  return found;
}

test("no page breaks a word or scrolls sideways on a phone or a tablet", async ({ logIn }) => {
  test.slow();
  const owner = await logIn("Wilhelmina Featherston", { admin: true, hasTouch: true });
  const { page } = owner;
  const { project, home } = await createGame(owner);
  await owner.share(project, await logIn("Bartholomew Oyelaran", { admin: true }));
  for (const list of ["sounds", "prefabs"])
    await owner.api("POST", `${home}/lists/${list}`, { name: "Enormous thunderous explosion underneath everything" });
  await owner.api("POST", `${home}/lists/assets`, { name: "Background mountains at midnight", kind: "animation" });
  await owner.api("PUT", `${home}/text/rule.prose`, "// Nothing yet.");
  for (const release of [1, 2]) {
    await owner.api("POST", `${home}/releases`, { note: "Collecting diamonds is worth considerably more" });
    await owner.api("PUT", `${home}/channels/production`, { release });
  }
  await owner.api("POST", `${home}/tokens`, { name: "Nightly building machine" });
  await owner.api("POST", "/tokens", { name: "Travelling laptop" });
  const group = await createClass(owner, ["Maximiliana Richardson", "Christopher Okonkwo"]);
  const [student, [{ username, password }]] = [await logIn("Guest"), group.cards];
  await student.api("POST", "/session", { username, password });
  for (const step of ["start", "hand-in"]) await student.api("POST", `${group.assignment}/${step}`);
  const feedback = { mark: "Excellent", feedback: "Wonderfully imaginative" };
  await owner.api("PUT", `${group.assignment}/students/${username}/feedback`, feedback);

  const check = async (page, name) => {
    await page.waitForLoadState("networkidle");
    await expect(page.locator(".loading")).toHaveCount(0);
    for (const width of [768, 360]) {
      await page.setViewportSize({ width, height: 1000 });
      expect.soft(await page.evaluate(faults), `${name} at ${width}`).toEqual([]);
    }
  };
  const paths = [
    ...["/projects", "/classes", "/account", "/users", group.home, `${group.home}/students`],
    ...["", "/marks", "/gallery", "/setup"].map((section) => group.assignment + section),
    ...["/releases", "/history", "/text", "/blocks", "/scenes", ""].map((section) => home + section),
  ];
  for (const path of paths) {
    await page.goto(path);
    await check(page, path);
  }
  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: /^Remove/ }).waitFor();
  await check(page, "Share");
  await student.page.goto(group.home);
  await check(student.page, "a student’s class");
});
