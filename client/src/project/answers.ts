// What the compiler says about a project, kept current.

import { useEffect, useMemo, useState } from "react";
import { type Answer, type Question, type Request, readAnswer } from "../wasm/editor";
import { Mirror } from "./mirror";

/** Without `data`, the project is on its way or the `error` says why it is not. With it, an `error` says why it may be old. */
export interface Outcome<Name extends Question> {
  data: NonNullable<Answer<Name>> | undefined;
  error: Error | undefined;
}

/** Asks now, and again after each change, one question at a time. `show` hears of each outcome that is new. */
export function watch<Name extends Question>(
  project: string,
  name: Name,
  request: Request<Name>,
  show: (outcome: Outcome<Name>) => void,
): () => void {
  const mirror = Mirror.of(project);
  let [isDue, isAsking, isOver] = [false, false, false];
  let shown: { text?: string; failure?: Error } & Outcome<Name> = { data: undefined, error: undefined };

  const read = (text: string | undefined): Outcome<Name> => {
    try {
      const data = text === shown.text ? shown.data : text && readAnswer(name, text);
      return { data: data || undefined, error: mirror.failure };
    } catch (error) {
      return { data: undefined, error: error as Error };
    }
  };
  const unsubscribe = mirror.subscribe(async () => {
    isDue = true;
    if (isAsking) return;
    isAsking = true;
    while (isDue && !isOver) {
      isDue = false;
      const answer = mirror.fault ? undefined : await mirror.askForText(name, request).catch(() => undefined);
      const text = mirror.fault ? undefined : answer;
      if (isOver || (text === shown.text && mirror.failure === shown.failure)) continue;
      shown = { ...read(text), text, failure: mirror.failure };
      show(shown);
    }
    isAsking = false;
  });
  return () => {
    isOver = true;
    unsubscribe();
  };
}

/** Waits for whatever the question needs. Fails, with a message for people, if that cannot come. */
export const answerOnce = <Name extends Question>(project: string, name: Name, request: Request<Name>) =>
  new Promise<NonNullable<Answer<Name>>>((resolve, reject) => {
    const stop = watch(project, name, request, ({ data, error }) => {
      if (!data && !error) return;
      stop();
      if (data) resolve(data);
      else reject(error);
    });
  });

/** The members of a request are compared one by one. Nothing is asked while it is not `enabled`. */
export function useAnswer<Name extends Question>(
  project: string,
  name: Name,
  request: Request<Name> & object,
  enabled = true,
): Outcome<Name> & { refetch(): unknown } {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the request is a new object each time
  const asked = useMemo(
    () => (enabled ? { project, name, request } : undefined),
    [project, name, enabled, ...Object.values(request)],
  );
  const [last, setLast] = useState<Outcome<Name> & { asked: unknown }>();
  useEffect(
    () => asked && watch(asked.project, asked.name, asked.request, (outcome) => setLast({ ...outcome, asked })),
    [asked],
  );
  const { data, error } = (last?.asked === asked && last) || {};
  return { data, error, refetch: () => Mirror.of(project).catchUp() };
}
