import { useInfiniteQuery } from "@tanstack/react-query";
import { api, bodyOf, type Schemas } from "../api/client";
import { inScript } from "../api/queries";
import { useEditor } from "../editor";
import { Note } from "../ui/Form";
import { Empty, Loaded } from "../ui/states";
import { showTime } from "../ui/words";
import { Lines } from "./Lines";
import { useRestore } from "./queries";
import { nameOfAuthor } from "./words";

export function Trash({ onDone }: { onDone(): void }) {
  const { scriptId: script, readOnly } = useEditor();
  const { restore, error } = useRestore(onDone);
  const query = useInfiniteQuery({
    queryKey: ["get", "/scripts/{script}/trash", inScript(script)],
    queryFn: ({ pageParam: skip }) =>
      bodyOf(api.GET("/scripts/{script}/trash", { params: { path: { script }, query: { skip } } })),
    initialPageParam: 0,
    getNextPageParam: ({ left, sentences }, _, skipped) => (left > 0 ? skipped + sentences.length : undefined),
    select: ({ pages }) => pages.flatMap((page) => page.sentences),
    gcTime: 0,
  });

  const draw = ({ uid, lines, deleted_at, deleted_by }: Schemas["DeletedSentence"]) => {
    const plan = () => api.POST("/scripts/{script}/trash/{uid}/edits", { params: { path: { script, uid } } });
    return (
      <li key={uid} className="deleted">
        <div className="line-up">
          <small className="wide">
            {deleted_at ? `${nameOfAuthor(deleted_by)} deleted this, ${showTime(deleted_at)}` : "Deleted a while ago"}
          </small>
          {!readOnly && (
            <button
              type="button"
              className="button"
              onClick={() => restore({ label: "bring back the sentence", plan, uid })}
            >
              Bring it back
            </button>
          )}
        </div>
        <Lines lines={lines.map((line) => ({ ...line, number: "" }))} />
      </li>
    );
  };

  return (
    <>
      {error && <Note tone="error">{error.message}</Note>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and for a viewer holds nothing that takes the focus */}
      <section className="drawing" aria-label="Deleted sentences" tabIndex={0}>
        <Loaded query={query}>
          {(sentences) =>
            sentences.length > 0 ? (
              <ul>{sentences.map(draw)}</ul>
            ) : (
              <Empty title="No deleted sentences">
                <p>When anyone deletes a sentence, it waits here until it is brought back.</p>
              </Empty>
            )
          }
        </Loaded>
        {query.hasNextPage && (
          <button type="button" className="button quiet" onClick={() => query.fetchNextPage({ cancelRefetch: false })}>
            Show more
          </button>
        )}
      </section>
    </>
  );
}
