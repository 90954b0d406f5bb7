import { expect, test } from "vitest";
import { advance, START } from "./state";

const closure = { cause: "refused", reason: "No." };
const after = (...events) => events.map((it) => (it.type ? it : { type: it, closure })).reduce(advance, START);
const read = (hasCopy) => ({ type: "read", hasCopy });

test("nothing from the socket counts until the copy is read", () => {
  expect(after("synced", "dropped", "heard", "closed")).toBe(START);
});

test("a document remembers what first filled it", () => {
  expect(after(read(false), "dropped")).toMatchObject({ phase: "offline", source: "nothing" });
  expect(after(read(false), "synced", "dropped")).toMatchObject({ phase: "offline", source: "server" });
  expect(after(read(true), "synced")).toMatchObject({ phase: "online", source: "copy" });
});

test("a download that has begun is not offline, and is not yet online", () => {
  expect(after(read(false), "dropped", "heard").phase).toBe("connecting");
  expect(after(read(false), "synced", "heard").phase).toBe("online");
});

test("a refused copy is replaced only if it could be set aside", () => {
  expect(after(read(true), "refused", "setAside")).toMatchObject({ phase: "replaced", closure });
  expect(after(read(true), "refused", "notSetAside")).toMatchObject({ phase: "closed", closure });
});

test("a closed or destroyed connection does not come back", () => {
  expect(after(read(true), "closed", "dropped", "heard", "synced").phase).toBe("closed");
  expect(after("destroyed", read(true), "released")).toEqual({ ...START, owner: "nobody" });
});
