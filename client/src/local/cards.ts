import { skipToken, useQuery } from "@tanstack/react-query";
import { queryClient, type Schemas } from "../api/client";

type Cards = Schemas["LoginCard"][];

const KEY = ["get", "cards"];

export const hasCards = (): boolean =>
  queryClient.getQueriesData<Cards>({ queryKey: KEY }).some(([, cards = []]) => cards.length > 0);

addEventListener("beforeunload", (event) => hasCards() && event.preventDefault());

/**
 * The login cards of a class that are still to be printed. Their passwords cannot be fetched again, so they outlast a
 * visit to another page. They are kept among the answers of the server, which logging out drops.
 */
export function useCards(id: string): [Cards, (change: (old: Cards) => Cards) => void] {
  const queryKey = [...KEY, id];
  const { data = [] } = useQuery<Cards>({ queryKey, queryFn: skipToken, gcTime: Infinity });
  return [data, (change) => queryClient.setQueryData<Cards>(queryKey, (old = []) => change(old))];
}
