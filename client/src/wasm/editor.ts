// The compiler, in a worker that starts when it is first asked something.

import type { Wasm } from "./module";

type Names<Union> = Union extends unknown ? keyof Union : never;
type Member<Union, Name extends PropertyKey> = Extract<Union, Record<Name, unknown>>[Name];

const waiting: ((answer: string | Error) => void)[] = [];
let worker: Worker | undefined;

export async function ask<Name extends Names<Wasm["EditorRequest"]>>(
  name: Name,
  request: Member<Wasm["EditorRequest"], Name>,
): Promise<Member<Wasm["EditorAnswer"], Name>> {
  worker ??= new Worker(new URL("./editor.worker.ts", import.meta.url));
  worker.onmessage = ({ data }) => waiting.shift()?.(data);
  worker.postMessage({ [name]: request });
  const answer = await new Promise<string | Error>((answered) => waiting.push(answered));
  if (answer instanceof Error) throw answer;
  return JSON.parse(answer)[name];
}
