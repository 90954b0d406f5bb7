// Someone who edits and fetches ten times a second, on a thread of their own so that making the load does not delay them.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import * as encoding from "lib0/encoding";
import { WebSocket } from "ws";
import * as Y from "yjs";

const SAVE_MARK = 102;
const { url, headers, project, id } = workerData;
const times = { Saved: [], "A fetch": [] };

const socket = new WebSocket(`${url}/api/v1/sync/${id}`, { headers });
await once(socket, "open");
socket.on("message", (message) => {
  if (message[0] === SAVE_MARK) times.Saved.push(performance.now() - Number(`${message.subarray(1)}`));
});
const doc = new Y.Doc();
doc.on("update", (update) => {
  socket.send(
    encoding.encode((encoder) => {
      encoding.writeUint8Array(encoder, Uint8Array.of(0, 2));
      encoding.writeVarUint8Array(encoder, update);
    }),
  );
  socket.send(Buffer.concat([Buffer.of(SAVE_MARK), Buffer.from(`${performance.now()}`)]));
});

async function fetchScript() {
  const started = performance.now();
  const response = await fetch(`${url}/api/v1${project}/scripts/a.prose`, { headers });
  await response.text();
  times["A fetch"].push(response.ok ? performance.now() - started : Number.POSITIVE_INFINITY);
}

// Neither waits for the one before, so a stall counts for as long as it lasts.
let edits = 0;
const timer = setInterval(() => {
  doc.getMap("values").set("s1|note", `${++edits}`);
  fetchScript();
}, 100);
await once(parentPort, "message");
clearInterval(timer);
while (Object.values(times).some((taken) => taken.length < edits)) await sleep(50);
parentPort.postMessage(times);
socket.terminate();
