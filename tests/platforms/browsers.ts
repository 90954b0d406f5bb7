// Starts the system's own browsers.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import { Builder } from "selenium-webdriver";

const BROWSERS = {
  firefox: {
    command: (port: number) => ["geckodriver", `--port=${port}`, "--websocket-port=0"],
    capabilities: { browserName: "firefox", "moz:firefoxOptions": { args: ["-headless"] } },
  },
  // A screen for each, so that two people both have the focus.
  webkit: {
    command: (port: number) => ["xvfb-run", "-a", "-s", "-screen 0 1400x1200x24", "WebKitWebDriver", `--port=${port}`],
    capabilities: { browserName: "MiniBrowser" },
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** A browser with an empty profile. */
export async function launch(name: string) {
  const { command, capabilities } = BROWSERS[name];
  const port = await freePort();
  const [program, ...flags] = command(port);
  // In a process group of its own, so that the screen and the browser end with it.
  const server = spawn(program, flags, { detached: true, stdio: "ignore" });
  const stop = () => process.kill(-server.pid);
  try {
    const url = `http://127.0.0.1:${port}`;
    await expect(() => fetch(`${url}/status`)).toPass();
    const driver = await new Builder().usingServer(url).withCapabilities(capabilities).build();
    await driver.manage().window().setRect({ width: 1366, height: 860 });
    return { driver, close: () => driver.quit().finally(stop) };
  } catch (error) {
    stop();
    throw error;
  }
}
