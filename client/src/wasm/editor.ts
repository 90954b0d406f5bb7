// The compiler, in a worker that starts when it is first asked something.

import type { Reply } from "./editor.worker";
import type { Wasm } from "./module";

type Names<Union> = Union extends unknown ? keyof Union : never;
type Member<Union, Name extends PropertyKey> = Extract<Union, Record<Name, unknown>>[Name];

export type Question = Names<Wasm["EditorRequest"]>;
export type Request<Name extends Question> = Member<Wasm["EditorRequest"], Name>;
export type Answer<Name extends Question> = Member<Wasm["EditorAnswer"], Name>;

const FAILURES = {
  load: "The part of this page that checks scripts did not load. Check your connection, or reload the page.",
  trap: "Something went wrong while the scripts were being checked. Your work is safe.",
};

/** These hear when the compiler fails, and so forgets all that it was told. */
export const failureListeners = new Set<(error: Error) => void>();

const waiting: { resolve(answer: string): void; reject(error: Error): void }[] = [];
let worker: Worker | undefined;

function receive(reply: Reply): void {
  if (typeof reply === "string") {
    waiting.shift()?.resolve(reply);
    return;
  }
  const error = new Error(FAILURES[reply.failure]);
  if (reply.failure === "load") {
    worker?.terminate();
    worker = undefined;
  }
  for (const { reject } of waiting.splice(0, worker ? 1 : waiting.length)) reject(error);
  for (const listener of failureListeners) listener(error);
}

/** The answer as JSON, which is quick to compare with an earlier one. */
export function askForText<Name extends Question>(name: Name, request: Request<Name>, project = ""): Promise<string> {
  if (!worker) {
    worker = new Worker(new URL("./editor.worker.ts", import.meta.url));
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = () => receive({ failure: "load" });
  }
  worker.postMessage({ project, request: { [name]: request } });
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
}

export function readAnswer<Name extends Question>(name: Name, text: string): Answer<Name> {
  const answer = JSON.parse(text);
  if ("refused" in answer) throw new Error(answer.refused);
  return answer[name];
}

export const ask = async <Name extends Question>(
  name: Name,
  request: Request<Name>,
  project?: string,
): Promise<Answer<Name>> => readAnswer(name, await askForText(name, request, project));
