// Hocuspocus at its default settings, storing to SQLite. Node's own driver stands in for the one that its SQLite
// extension compiles at install time.

import { DatabaseSync } from "node:sqlite";
import { Database } from "@hocuspocus/extension-database";
import { Server } from "@hocuspocus/server";

const [port, file] = process.argv.slice(2);
const sqlite = new DatabaseSync(file);
sqlite.exec("CREATE TABLE documents (name TEXT PRIMARY KEY, data BLOB)");
const read = sqlite.prepare("SELECT data FROM documents WHERE name = ?");
const write = sqlite.prepare(
  "INSERT INTO documents VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET data = excluded.data",
);
const database = new Database({
  fetch: async ({ documentName }) => read.get(documentName)?.data ?? null,
  store: async ({ documentName, state }) => void write.run(documentName, state),
});
await new Server({ address: "127.0.0.1", port: Number(port), quiet: true, extensions: [database] }).listen();
