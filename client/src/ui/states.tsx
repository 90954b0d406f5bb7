import { Component, type ComponentType, Fragment, type ReactNode, useEffect, useState } from "react";
import { Note } from "./Form";
import { messageOf } from "./words";

/** Fades in, so that a quick load shows nothing. */
export const Loading = () => (
  <p className="loading" role="status">
    Loading…
  </p>
);

function Failure({ message, label, retry }: { message: string; label: string; retry(): unknown }) {
  return (
    <div className="failure">
      <Note tone="error">{message}</Note>
      <button type="button" className="button" onClick={() => retry()}>
        {label}
      </button>
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="nothing">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

/** Stands round a failure that would otherwise be all that the window shows. */
type Frame = ComponentType<{ children: ReactNode }>;

interface Query<T> {
  data: T | undefined;
  error: unknown;
  refetch(): unknown;
}

/** Draws a query's data, which stays when a later fetch fails. */
export function Loaded<T>({
  query,
  frame: Frame = Fragment,
  children,
}: {
  query: Query<T>;
  frame?: Frame;
  children(data: T): ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  return query.error ? (
    <Frame>
      <Failure message={messageOf(query.error)} label="Try again" retry={query.refetch} />
    </Frame>
  ) : (
    <Loading />
  );
}

const reloadAfter = (message: string): ReactNode => (
  <Failure message={message} label="Reload the page" retry={() => location.reload()} />
);

const RETRY_MS = 2000;

/** Like React's `lazy`, without Suspense, which holds a page back for 300 ms once it has shown a fallback. */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Frame: Frame = Fragment,
) {
  let Ready: ComponentType<Props> | undefined;
  const preload = (): Promise<{ error?: unknown }> =>
    load().then(
      (module) => {
        Ready = module.default;
        return {};
      },
      (error) => ({ error }),
    );
  function Lazy(props: Props) {
    const [lastTry, setLastTry] = useState<{ error?: unknown } | undefined>(Ready && {});
    const isOffline = lastTry?.error instanceof TypeError;
    useEffect(() => {
      if (!lastTry) preload().then(setLastTry);
      if (!isOffline) return;
      const timer = setTimeout(() => preload().then(setLastTry), RETRY_MS);
      return () => clearTimeout(timer);
    }, [lastTry, isOffline]);
    if (Ready) return <Ready {...props} />;
    if (!lastTry) return <Loading />;
    // Offline, a reload would take the whole page away.
    if (isOffline)
      return (
        <Frame>
          <div className="failure">
            <Note tone="error">This part did not load. It will once you are connected again.</Note>
          </div>
        </Frame>
      );
    return reloadAfter("This part did not load. Prose Studio may have been updated.");
  }
  return Object.assign(Lazy, { preload });
}

/** Keeps a fault in one part from taking the whole page with it. New children get a new try. */
export class Boundary extends Component<{ children: ReactNode; fallback?: ReactNode }, { failed: boolean }> {
  state = { failed: false };

  static getDerivedStateFromError = () => ({ failed: true });

  componentDidUpdate({ children }: this["props"], { failed }: this["state"]): void {
    if (failed && this.state.failed && children !== this.props.children) this.setState({ failed: false });
  }

  render(): ReactNode {
    if (!this.state.failed) return this.props.children;
    return this.props.fallback ?? reloadAfter("Something went wrong on this page. What was saved is safe.");
  }
}
