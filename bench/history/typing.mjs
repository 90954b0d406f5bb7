// Gives a script a long history.

import { on, once } from "node:events";
import * as encoding from "lib0/encoding";
import WebSocket from "ws";
import { writeUpdate } from "y-protocols/sync";
import * as Y from "yjs";

/** Each save makes at least one version. */
const SAVES = 200;
const SAVE_MARK = 102;

/** Types the numbers up to `edits` into slots all over the script, and gives what the slots hold in the end. */
export async function typeInto(server, script, edits, keyOf) {
  const headers = { authorization: `Bearer ${server.token}` };
  const socket = new WebSocket(`${server.target.urls[0]}/${script}`, { headers });
  const messages = on(socket, "message");
  await once(socket, "open");
  const doc = new Y.Doc();
  doc.on("update", (update) => {
    const message = encoding.createEncoder();
    encoding.writeVarUint(message, 0);
    writeUpdate(message, update);
    socket.send(encoding.toUint8Array(message));
  });
  const values = doc.getMap("values");
  for (let edit = 1; edit <= edits; edit++) {
    values.set(keyOf(edit), edit);
    if (edit % (edits / SAVES) > 0) continue;
    socket.send(Uint8Array.of(SAVE_MARK));
    while ((await messages.next()).value[0][0] !== SAVE_MARK);
  }
  socket.close();
  return values;
}
