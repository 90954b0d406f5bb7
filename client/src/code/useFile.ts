import { useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { queryClient } from "../api/client";
import type { ProjectFile, Version } from "../api/files";
import { useDraft } from "../local/drafts";
import { useStanding } from "../ui/failures";

interface Draft {
  /** The version that the typing started from. */
  base: Version;
  text: string;
}

export type OpenFile = ReturnType<typeof useFile>;

/**
 * A file being edited. It follows the server until the first keystroke, and saving never replaces a version that the
 * user has not seen. The caller must be remounted for another file.
 */
export function useFile(file: ProjectFile) {
  const query = useQuery(file.query);
  const stored = query.data ?? null;
  const [draft, setDraft] = useDraft<Draft>(`${file.project}/${file.path}`);
  const latest = useRef(draft);
  latest.current = draft;
  const editOn = (base: Version, text: string): void => setDraft(text === base?.text ? undefined : { base, text });

  const saving = useMutation({
    async mutationFn({ base, text }: Draft) {
      const saved = { text, tag: await file.write(text, base) };
      // A read that began before the write would bring the old version back.
      await queryClient.cancelQueries({ queryKey: file.query.queryKey });
      queryClient.setQueryData(file.query.queryKey, saved);
      // Whatever was typed while the request was on its way stays as a draft.
      editOn(saved, latest.current?.text ?? text);
    },
    onError: () => query.refetch(),
  });

  const error = useStanding(saving.error);

  return {
    file,
    query,
    stored,
    draft,
    text: draft?.text ?? stored?.text ?? "",
    /** Someone else has saved or deleted the file since the typing began. */
    overtaken: draft !== undefined && !saving.isPending && draft.base?.tag !== stored?.tag,
    saving: saving.isPending,
    /** Why the text, as it still is, was not saved. */
    refusal: draft && saving.variables === draft ? error : null,
    edit: (text: string) => editOn(draft ? draft.base : stored, text),
    /** Goes on from the server's newest version, with this text. */
    rebase: (text: string) => editOn(stored, text),
    discard: () => setDraft(undefined),
    save: () => void (draft && !saving.isPending && saving.mutate(draft)),
  };
}
