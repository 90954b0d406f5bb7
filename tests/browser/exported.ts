// Games as files on disk, for the tests of every browser.

import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { test } from "@playwright/test";
import { unzipSync } from "fflate";
import { BINARY } from "./server";

/** Runs `prose export` on a zipped project, and gives the address of the file. */
export async function exportZipped(zip: Buffer) {
  const [folder, file] = ["game", "game.html"].map((name) => test.info().outputPath(name));
  for (const [path, content] of Object.entries(unzipSync(zip))) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
  await promisify(execFile)(BINARY, ["export", folder, "-o", file]);
  return pathToFileURL(file).href;
}
