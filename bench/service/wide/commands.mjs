// Every command that reads a store, a project or a script.

import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { PROSE } from "../servers.mjs";
import { PASSWORD } from "./tour.mjs";

/** Gives `work` a function that times a command, in a folder that lasts as long. */
async function inFolder(tour, work) {
  const cwd = mkdtempSync(join(tmpdir(), "prose-bench-"));
  const env = { PROSE_SERVER: tour.studio.url, PROSE_TOKEN: tour.studio.token };
  const run = (line, note = "") =>
    tour.time(
      `prose ${line}${note}`,
      async () =>
        (await promisify(execFile)(PROSE, tour.fill(line).split(" "), { cwd, env, maxBuffer: 1 << 30 })).stdout,
    );
  try {
    await work(run, (file) => join(cwd, file));
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export const tourStoreCommands = (tour, round) =>
  inFolder(tour, async (run, at) => {
    const { command } = tour.studio;
    await tour.time("prose user add", () => command(["user", "add", `added${round}`], PASSWORD));
    await tour.time("prose user password", () => command(["user", "password", `added${round}`], PASSWORD));
    await tour.time("prose token create", () => command(["token", "create", "--user", `added${round}`]));
    await tour.time("prose backup", () => command(["backup", at("backup")]));
    await run("restore backup --data restored");
  });

export const tourProjectCommands = (tour, round) =>
  inFolder(tour, async (run, at) => {
    await run("pull game --project {project}");
    await run("pull game", ", with nothing new");
    for (const line of ["check game", "fmt game", "build game -o bundle.json", "run game --ticks 60"]) await run(line);
    await run("export game -o game.html");
    writeFileSync(at("a.prose"), await run("compile game/scripts/a.json"));
    await run("decompile a.prose");
    const file = at("game/scripts/a.json");
    writeFileSync(file, readFileSync(file, "utf8").replace('"Line ', `"Line ${round}`));
    await run("push game", ", with one script changed");
    await run("pull output --project {project} --channel live");
  });
