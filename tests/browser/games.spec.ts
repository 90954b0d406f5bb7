import { block, test, withUid } from "./editor";
import { GAMES, startGame } from "./games";

const started = (uid: string, action: object) => ({ uid, when: [block("events.started")], then: [action] });

for (const [language, program] of Object.entries(GAMES)) {
  test(`an edit and a rollback reach the running ${language} game`, async ({ edit, studio }) => {
    const editor = await edit([
      started("count", block("wb.wbchange", "starts", 1)),
      started("greet", block("text.say", withUid("words", block("text.join", "one ", block("wb.wbget", "starts"))))),
    ]);
    const api = (method, path, data?) => editor.user.api(method, `/projects/${editor.project}${path}`, data);
    const release = async () => {
      const { number } = await (await api("POST", "/releases", {})).json();
      await api("PUT", "/channels/stable", { release: number });
    };
    await release();
    const [live, stable] = [await startGame(program, editor), await startGame(program, editor, "stable")];
    try {
      await Promise.all([live.shows("says: one 1"), stable.shows("says: one 1")]);

      // The whiteboard is kept, and the sentence that did not change does not start again.
      await editor.field("words", 1).click();
      await editor.press("Control+a");
      await editor.page.keyboard.insertText("two ");
      await editor.press("Enter");
      await live.shows("says: one 1", "says: two 1");
      await editor.saved();
      await release();
      await stable.shows("says: one 1", "says: two 1");

      await studio.kill();
      await studio.start();
      await api("POST", "/channels/stable/rollback");
      await stable.shows("says: one 1", "says: two 1", "says: one 1");

      await editor.add("audio.stop_music", editor.place("greet", "then"));
      const refusal = "refused: These scripts need what this game does not offer: stop_music.";
      await live.shows("says: one 1", "says: two 1", refusal);
      const lenient = await startGame(program, editor, "live", "--stand-in");
      await lenient.shows("says: two 1", "skips: stop_music").finally(lenient.stop);
    } finally {
      live.stop();
      stable.stop();
    }
  });
}
