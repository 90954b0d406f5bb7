// The real page on the real server, with everything that it does: local copy, presence, saving, hints.

import { expect } from "@playwright/test";
import { block, Editor, grip, middle, withUid } from "../../tests/browser/editor";
import type { User } from "../../tests/browser/studio";
import { BLOCKS_IN_A_SENTENCE, type Contender } from "./meter";

export function sentence(index: number, count: number) {
  const get = block("wb.wbget", `key${index % 20}`);
  return {
    uid: `s${index}`,
    when: [block("events.told", `message${index}`), block("logic.less", get, 9)],
    then: [
      block("wb.wbset", `key${index % 20}`, block("math.add", get, 1)),
      withUid(`say${index}`, block("text.say", "hello")),
      withUid(`tell${index}`, block("events.tell", "self", `message${(index + 1) % count}`)),
    ],
  };
}

/** Runs in the page: holds back what the script's socket receives, until `gate.open()`. */
function installGate(script) {
  window.WebSocket = class extends WebSocket {
    held = this.url.includes(`/sync/${script}`) ? [] : undefined;

    constructor(...args) {
      super(...args);
      if (this.held) window.gate = this;
      this.addEventListener("message", (event) => this.held?.push(event.data) && event.stopImmediatePropagation());
    }

    open() {
      const { held } = this;
      this.held = undefined;
      for (const data of held) this.dispatchEvent(new MessageEvent("message", { data }));
    }
  };
}

/** Runs in the page: whether the script waits at the gate, as the second step of the sync protocol or as all its parts. */
function scriptHasArrived() {
  const held = window.gate?.held ?? [];
  const parts = held.filter((data) => new Uint8Array(data)[0] === 103);
  const bytes = parts.reduce((sum, data) => sum + data.byteLength - 5, 0);
  if (parts.length > 0) return bytes === new DataView(parts[0]).getUint32(1);
  return held.some((data) => new Uint8Array(data, 0, 2).join() === "0,1");
}

export async function prose(user: User, blocks: number, { panel = false } = {}): Promise<Contender> {
  const count = blocks / BLOCKS_IN_A_SENTENCE;
  const sentences = Array.from({ length: count }, (_, index) => sentence(index, count));
  const project = await user.createProject();
  const editor = new Editor(user, project, await user.createScript(project, "player", sentences));
  const { page } = editor;
  await page.addInitScript(installGate, editor.script);
  await page.goto(`/projects/${project}/scripts/${editor.script}`);
  await page.waitForFunction(scriptHasArrived);
  await (panel ? page.getByRole("tab", { name: "Prose" }) : editor.button("Side panel")).click();
  await page.waitForLoadState("networkidle");

  return {
    page,
    open: () => page.evaluate(() => gate.open()),
    checkOpen: () => expect(editor.node("tell1")).toBeVisible(),
    route: async () => ({ from: await grip(editor.node("tell0")), to: await middle(editor.place("s1", "then")) }),
    checkHeld: () => expect(page.locator(".ghost .block")).toBeVisible(),
    async checkDropped() {
      expect((await editor.file()).sentences[1].then.at(-1).uid).toBe("tell0");
    },
    async change(text) {
      const file = await editor.file();
      file.sentences[0].then[1].inputs[1] = text;
      await user.api("PUT", `/projects/${project}/scripts/player.json`, file, { "If-Match": "*" });
    },
    checkChanged: (text) => expect(editor.field("say0", 1)).toHaveValue(text),
  };
}
