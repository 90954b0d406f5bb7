// From a drop to its hints and Prose, on a slow computer. See docs/performance.md.

import { block, Editor, expect, test, withUid } from "../../tests/browser/editor";
import { slowDown } from "../slow";
import { BLOCKS_IN_A_SENTENCE, median } from "./meter";
import { sentence } from "./prose";

const SLOWER = Number(process.env.SLOWER ?? 4);
const DROPS = 21;
const FRAME_MS = 1000 / 60;

/** Runs in the page: times the next drop, which gives the block `moved` a hint or takes it away, and changes the Prose. */
function watchDrop() {
  const read = () => [
    document.querySelector('[data-uid="moved"][data-problem]') !== null,
    document.querySelector(".prose-text pre").textContent,
  ];
  const before = read();
  window.drop = new Promise((done) => {
    const time = ({ timeStamp }) => {
      const frames = [timeStamp];
      let shown: number;
      const observer = new MutationObserver(() => {
        if (read().some((now, at) => now === before[at])) return;
        shown = performance.now() - timeStamp;
        observer.disconnect();
      });
      observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
      const onFrame = () => {
        frames.push(performance.now());
        if (!shown || performance.now() - timeStamp < shown + 200) requestAnimationFrame(onFrame);
        else done({ shown, longest: Math.max(...frames.slice(1).map((at, index) => at - frames[index])) });
      };
      requestAnimationFrame(onFrame);
    };
    addEventListener("pointerup", time, { capture: true, once: true });
  });
}

for (const blocks of [200, 2000, 10_000]) {
  test(`from a drop to its hints and Prose, at ${blocks} blocks`, async ({ logIn }) => {
    const user = await logIn("Player 1");
    const count = blocks / BLOCKS_IN_A_SENTENCE;
    const always = { uid: "always", when: [], then: [block("wb.wbset", "key0", 0)] };
    const sentences = [always, ...Array.from({ length: count }, (_, index) => sentence(index, count))];
    // Outside a sentence with an event, “it” is nobody.
    sentences[1].then.push(withUid("moved", block("wb.otherset", "key0", "it", 1)));
    const project = await user.createProject();
    const editor = new Editor(user, project, await user.createScript(project, "player", sentences));
    const { page } = editor;
    await editor.open();
    await page.getByRole("tab", { name: "Prose" }).click();
    await expect(page.locator(".prose-text")).toContainText("message1");
    await page.waitForTimeout(4000);
    await slowDown(page, SLOWER);

    const drops = [];
    for (let drop = 0; drop < DROPS; drop++) {
      await editor.hold(editor.node("moved"), editor.place(drop % 2 ? "s0" : "always", "then"));
      await page.waitForTimeout(300);
      await page.evaluate(watchDrop);
      await page.mouse.up();
      drops.push(await page.evaluate("drop"));
      await page.waitForTimeout(300);
    }
    const spread = (figure: string) => {
      const all = drops.map((drop) => drop[figure]);
      return `a median of ${median(all).toFixed(0)} ms, and ${Math.max(...all).toFixed(0)} at worst`;
    };
    const whole = drops.filter(({ longest }) => longest < 2 * FRAME_MS).length;
    console.log(`Hint and Prose: ${spread("shown")}`);
    console.log(`Longest wait for a frame: ${spread("longest")}; none dropped in ${whole} of ${DROPS}`);
  });
}
