// The main job, which every system's program must do before it is released.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { BINARY } from "../browser/server";
import { expect, freePort, PASSWORD, Program, Studio, test, wordsIn } from "../system/support";

const run = promisify(execFile);
/** Wine's drive C:, when the program runs under Wine. */
const drive = BINARY.endsWith("/wine/prose") ? join(process.env.WINEPREFIX ?? "", "drive_c") : "";
const isWindows = process.platform === "win32" || drive !== "";

/** A path of this system, as the program's user would type it. */
const typed = (path: string) => (drive ? `C:\\${relative(drive, path).replaceAll("/", "\\")}` : path);

/** A new folder, whose name would not survive in a URL. */
async function scratch() {
  const path = await mkdtemp(join(drive ? join(drive, "users") : tmpdir(), "Zoë's 100%25 #"));
  return { path, dispose: () => rm(path, { recursive: true, maxRetries: 10 }) };
}

async function setUp(link: string) {
  const { origin, hash } = new URL(link);
  const form = { token: hash.slice(1), username: "ada", password: PASSWORD };
  const welcome = await fetch(`${origin}/api/v1/users`, { method: "POST", body: JSON.stringify(form) });
  expect(welcome.status).toBe(201);
  return new Program(origin, /prose_session=([^;]+)/.exec(welcome.headers.get("set-cookie") ?? "")?.[1] ?? "");
}

/** On Windows, holds a file open as a game or a virus scanner does, until the file that is to replace it is there. */
async function whileHeld(folder: string, file: string, replace: () => Promise<unknown>) {
  if (!isWindows) return replace();
  const [shell, ...words] = [...(drive ? ["wine"] : []), "cmd", "/c", `set /p answer=held 2>>${file}`];
  const holder = spawn(shell, words, { cwd: folder });
  await once(holder.stdout, "data");
  const waiting = expect.poll(async () => (await readdir(folder)).join()).toContain(".tmp");
  await Promise.all([replace(), waiting.finally(() => holder.stdin.end("\r\n")), once(holder, "exit")]);
}

test("set up, edit, survive a kill, fetch, pull and push, back up and restore", async ({ keep }) => {
  const { path } = await keep(scratch());
  const flags = ["--backups", typed(join(path, "scheduled"))];
  const studio = await keep(Studio.launch({ data: typed(join(path, "data")), flags }));
  await expect.poll(() => studio.setupLink).toContain("/setup#");
  const owner = await setUp(studio.setupLink);
  expect(await (await fetch(studio.url)).text()).toContain("<script");
  const { project, id } = await owner.newScript();
  // So big a body waits in a temporary file.
  const big = JSON.stringify({ format: 1, sentences: [] }).padEnd(2 << 20);
  expect((await owner.upload("PUT", `${project}/scripts/big.json`, big)).status).toBe(201);
  const editor = await owner.edit(id);
  const saved = [editor.say(), editor.say()];
  await editor.saved();
  editor.close();

  await studio.kill();
  await studio.start();
  const game = new Program(studio.url, (await owner.json("POST", `${project}/tokens`, { name: "Game" })).token);
  const fetched = async (from = studio) => wordsIn(await game.at(from).text("GET", `${project}/bundle`)).sort();
  expect(await fetched()).toEqual(saved);
  await expect(studio.command(["serve", "--listen", "127.0.0.1:0"])).rejects.toThrow("already using this database");

  const token = (await studio.command(["token", "create", "--user", "ada"])).stdout.trim();
  const remote = (command: string, folder: string, ...more: string[]) =>
    run(BINARY, [
      ...[command, typed(join(path, folder)), ...more],
      ...[`--server=${studio.url}`, `--project=${project.split("/")[2]}`, `--token=${token}`],
    ]);
  await remote("pull", "game");
  await run(BINARY, ["check", typed(join(path, "game"))]);
  await remote("pull", "build", "--channel=live");
  const script = join(path, "game", "scripts", "a.json");
  const edited = (await readFile(script, "utf8")).replace(new RegExp(`("1":\\s*)"${saved[0]}"`), '$1"w0x0"');
  await writeFile(script, edited.replaceAll("\n", "\r\n"));
  await remote("push", "game");
  const pushed = await fetched();
  expect(pushed).toContain("w0x0");
  await whileHeld(join(path, "build"), "bundle.json", () => remote("pull", "build"));
  expect(wordsIn(await readFile(join(path, "build", "bundle.json"), "utf8")).sort()).toEqual(pushed);

  const backup = typed(join(path, "monday.backup"));
  await studio.command(["backup", backup]);
  await studio.command(["backup", backup]);
  const restored = await keep(Studio.create({ data: typed(join(path, "restored")) }));
  await restored.command(["restore", backup]);
  await restored.start();
  expect(await fetched(restored)).toEqual(pushed);
  await expect.poll(() => studio.log).toContain("backed up to");
  expect(await readdir(join(path, "scheduled"))).toEqual([expect.stringMatching(/\.backup$/)]);
  expect((await readdir(path)).sort()).toEqual(["build", "data", "game", "monday.backup", "restored", "scheduled"]);
});

test("Windows' network and verbatim paths hold a database and its backup", async ({ keep }) => {
  test.skip(!isWindows);
  const { path } = await keep(scratch());
  const spellings = [`\\\\localhost\\${typed(path).replace(":", "$")}`, `\\\\?\\${typed(path)}`];
  for (const [at, folder] of spellings.entries()) {
    const studio = await keep(Studio.launch({ data: `${folder}\\data${at}` }));
    await studio.addUser("Ada");
    await studio.command(["backup", `${folder}\\backup${at}`]);
    await run(BINARY, ["restore", `${folder}\\backup${at}`, "--database", `sqlite:${folder}\\restored${at}.db`]);
    expect(await readdir(path)).toEqual(expect.arrayContaining([`data${at}`, `backup${at}`, `restored${at}.db`]));
  }
});

test("a double click opens the browser, and closing the window saves", async ({ keep }) => {
  test.skip(!drive, "It replaces the default browser, which is safe only in a throwaway Wine.");
  const { path } = await keep(scratch());
  const address = `127.0.0.1:${await freePort()}`;
  const browser = ["HKCR\\http\\shell\\open\\command", "/ve", "/f", "/d", "cmd /c echo %1 >>C:\\visited"];
  await run("wine", ["reg", "add", ...browser]);
  const visited = async () => (await readFile(join(drive, "visited"), "utf8").catch(() => "")).match(/\S+/g) ?? [];
  const visit = async (count: number) => {
    await expect.poll(visited).toHaveLength(count);
    return (await visited())[count - 1];
  };
  async function start(line = "C:\\prose\\prose.exe") {
    const desktop = spawn("wine", [join(drive, "prose", "desktop.exe"), line], {
      cwd: path,
      env: { ...process.env, PROSE_LISTEN: address },
    });
    const exit = once(desktop, "exit").then(([code]) => code);
    let screen = "";
    desktop.stdout.on("data", (text) => {
      screen += text;
    });
    desktop.stdin.on("error", () => {});
    const does = (letter: string) => desktop.stdin.write(letter);
    return {
      exit,
      // Looking shares the console for a moment, so it waits until the program has seen whose that is.
      shows: (text: string) => expect.poll(() => does("r") && screen).toContain(text),
      press: (letter: string) => does(letter) && exit,
      dispose: async () => void (desktop.stdin.end() && (await exit)),
    };
  }

  const first = await keep(start());
  expect(await visit(1)).toContain(`http://${address}/setup#`);
  await first.shows("Leave this window open.");
  expect(await (await keep(start())).exit).toBe(0);
  const owner = await setUp(await visit(2));
  expect(await (await keep(start())).exit).toBe(0);
  expect(await visit(3)).toBe(`http://${address}/`);

  const other = await keep(start("C:\\prose\\prose.exe --listen 127.0.0.1:0"));
  await other.shows("Press Enter");
  await other.shows("already using");
  expect(await other.press("e")).toBe(1);

  const { project, id } = await owner.newScript();
  const editor = await owner.edit(id);
  const word = editor.say();
  await editor.saved();
  expect(await first.press("x")).toBe(0);
  await expect.poll(() => editor.closeCodes[0]).toBe(4503);
  editor.close();
  const local = (await run("wine", ["cmd", "/c", "echo %LOCALAPPDATA%"])).stdout.trim();
  const database = join(drive, ...local.split("\\").slice(1), "Prose Studio", "prose.db");
  expect([existsSync(database), existsSync(`${database}-wal`), await readdir(path)]).toEqual([true, false, []]);

  const second = await keep(start());
  expect(await visit(4)).toBe(`http://${address}/`);
  expect(await owner.text("GET", `${project}/scripts/a.prose`)).toContain(word);
  // Neither a command nor a shell is a double click: these fail, and end without a question.
  for (const line of ["C:\\prose\\prose.exe serve", "cmd /c C:\\prose\\prose.exe"]) {
    expect(await (await keep(start(line))).exit).toBe(1);
  }
  expect(await second.press("x")).toBe(0);
  expect(await visited()).toHaveLength(4);
});
