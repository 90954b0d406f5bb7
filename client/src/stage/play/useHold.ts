import { useEffect, useReducer } from "react";
import { $api, type Schemas } from "../../api/client";

/** A student who is taken out of the class hears nothing more of it, so a hold is confirmed this often. */
const CONFIRM_MS = 15_000;

/** What this person's teacher asks of their games, or nothing while that is first being asked. */
export function useHold(): Schemas["PlayHold"] | undefined {
  const query = $api.useQuery("get", "/session/hold", undefined, {
    refetchInterval: ({ state: { data } }) => (data?.paused_for || data?.muted_for ? CONFIRM_MS : false),
  });
  const [, wake] = useReducer((count: number) => count + 1, 0);
  const { paused_for = 0, muted_for = 0 } = query.data ?? {};
  const [paused, muted] = [paused_for, muted_for].map((left) => left > 0 && query.dataUpdatedAt + left > Date.now());
  // Without a connection, it still ends when its time is up.
  useEffect(() => {
    const timer = paused || muted ? setInterval(wake, CONFIRM_MS) : undefined;
    return () => clearInterval(timer);
  }, [paused, muted]);
  const isFirstTry = query.isPending && query.failureCount === 0 && query.errorUpdateCount === 0;
  return isFirstTry ? undefined : { paused: paused === true, muted: muted === true };
}
