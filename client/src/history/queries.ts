import { keepPreviousData, useInfiniteQuery, useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, bodyOf, type Schemas } from "../api/client";
import { inScript } from "../api/queries";
import { useEditor } from "../editor";
import { useStanding } from "../ui/failures";
import { attempt, toast } from "../ui/toast";

export type Sitting = Schemas["Sitting"];

/** Two versions, the older first. */
interface Pair {
  from: number;
  to: number;
  whole: boolean;
}

export function useSittings(script: string) {
  return useInfiniteQuery({
    queryKey: ["get", "/scripts/{script}/history", inScript(script)],
    queryFn: ({ pageParam: before }) =>
      bodyOf(api.GET("/scripts/{script}/history", { params: { path: { script }, query: { before } } })),
    initialPageParam: undefined as number | undefined,
    getNextPageParam(page) {
      const first = page.at(-1)?.first;
      return first === 1 ? undefined : first;
    },
    select: ({ pages }) => pages.flat(),
    gcTime: 0,
  });
}

/** Asks for one diff at a time, so that scrubbing skips whatever the server has no time for. */
export function useDiff(script: string, wanted: Pair) {
  const [asked, setAsked] = useState(wanted);
  const query = useQuery({
    // Versions never change, so this is not among the "get" queries that the project's events outdate.
    queryKey: ["diff", script, asked],
    queryFn: async () => ({
      ...asked,
      ...(await bodyOf(api.GET("/scripts/{script}/diff", { params: { path: { script }, query: asked } }))),
    }),
    placeholderData: keepPreviousData,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 10_000,
  });
  const isBehind = JSON.stringify(asked) !== JSON.stringify(wanted);
  if (isBehind && !query.isFetching) setAsked(wanted);
  return { query, isCurrent: !isBehind && query.isSuccess && !query.isPlaceholderData };
}

interface Restoring {
  /** What undo calls it. */
  label: string;
  plan(): Promise<{ data?: Schemas["Edit"][] }>;
  /** A node to show afterwards. */
  uid?: string;
}

const OUTCOMES = {
  done: "Restored. Undo takes it back.",
  partly: "Someone has changed the script since you opened History, and their changes were kept.",
  same: "The script is already like that.",
};

/** Has the server plan an edit, and makes it as one of this person's own gestures. */
export function useRestore(onDone: () => void): { restore(what: Restoring): void; error?: Error | null } {
  const { applyPlan, read, whenSaved, reveal } = useEditor();
  // The dialog hides the script, so this is the last that the person has seen of it.
  const [seen] = useState(read);
  const planning = useMutation({ mutationFn: ({ plan }: Restoring) => whenSaved().then(() => bodyOf(plan())) });
  const restore = ({ label, uid, plan }: Restoring): void =>
    planning.mutate(
      { label, plan },
      {
        // Not called once the dialog has gone, so closing it cancels.
        onSuccess: (edits) =>
          attempt(() => {
            const outcome = applyPlan(label, { edits, seen, isWholesale: true });
            onDone();
            if (uid) reveal(uid);
            toast(OUTCOMES[outcome]);
          }),
      },
    );
  return { restore, error: useStanding(planning.error) };
}
