// What a change to a registry file would do to the scripts, as the compiler in the worker finds.

import { useEffect, useState } from "react";
import { ApiError } from "../../api/client";
import { answerOnce, watch } from "../../project/answers";
import { Mirror } from "../../project/mirror";
import type { Wasm } from "../../wasm/module";

export type Breakage = Wasm["Breakage"];

/** In the form in which the server would refuse the file, so that both are shown alike. */
function refusal({ line, column, message, hint }: Wasm["FileError"]): ApiError {
  const detail = hint ? `${message} ${hint}` : message;
  return new ApiError({ status: 422, title: "Unprocessable Entity", detail, line, column });
}

/** For a decision, so it first catches up with what others have done. Without a text, of deleting the category. */
export async function preview(project: string, category: string, text?: string): Promise<Wasm["PreviewEffect"]> {
  const mirror = Mirror.of(project);
  await mirror.catchUp();
  if (mirror.failure) throw mirror.failure;
  const answer = await answerOnce(project, "preview", { category, text });
  if ("fault" in answer) throw refusal(answer.fault);
  return answer.effect;
}

interface Trial {
  /** The text that this is about. */
  text: string;
  breaks: Breakage[];
  error?: Error;
}

/** Follows the text and the scripts, offline too. Without a text there is nothing to try. */
export function useTrial(project: string, category: string, text: string | undefined): Trial | undefined {
  const [trial, setTrial] = useState<Trial>();
  useEffect(() => {
    if (text === undefined) return setTrial(undefined);
    return watch(project, "preview", { category, text }, ({ data, error }) => {
      if (!data) setTrial({ text, breaks: [], error });
      else if ("fault" in data) setTrial({ text, breaks: [], error: refusal(data.fault) });
      else setTrial({ text, breaks: data.effect.breaks });
    });
  }, [project, category, text]);
  return trial;
}
