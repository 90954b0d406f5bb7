// The example games, running beside the browser. tests/run builds them.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { type Editor, expect } from "./editor";

export const GAMES = { "C++": "target/c/cpp/game", Rust: "target/debug/examples/game" };

export async function startGame(program: string, { user, project, page }: Editor, channel = "live", ...flags) {
  const { token } = await (await user.api("POST", `/projects/${project}/tokens`, { name: channel })).json();
  const server = new URL(page.url()).origin;
  const game = spawn(program, [server, project, channel, ...flags], { env: { PROSE_TOKEN: token }, stdio: "pipe" });
  const lines: { text: string; at: number }[] = [];
  createInterface(game.stdout).on("line", (text) => lines.push({ text, at: Date.now() }));
  game.on("error", (error) => lines.push({ text: String(error), at: Date.now() }));
  const printed = () => lines.map((line) => line.text).filter((text) => text !== "loaded");
  return {
    lines,
    /** Waits until this is all that the game has printed, apart from its loads. */
    shows: (...expected: string[]) => expect.poll(printed).toEqual(expected),
    stop: () => game.kill(),
  };
}
