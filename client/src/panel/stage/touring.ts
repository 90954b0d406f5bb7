import { useKept } from "../../local/kept";

export interface Touring {
  project: string;
  script: string;
  /** The furthest step, from 0. */
  reached: number;
}

/** The tour that is going on. It is kept in this browser, so it outlasts a reload, and no address brings one with it. */
export const useTouring = () => useKept<Touring>("tour");
