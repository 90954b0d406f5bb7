import { build } from "vite";

/** A file of the client with all that it imports, as a classic script whose exports are under the global `name`. */
export async function bundle(entry: string, name = "bundled"): Promise<string> {
  const [{ output }] = await build({
    configFile: false,
    logLevel: "error",
    define: { "process.env.NODE_ENV": '"production"' },
    build: { write: false, cssCodeSplit: true, lib: { entry, name, formats: ["iife"] } },
  });
  return output[0].code;
}
