import { useEffect } from "react";
import { loadImage, type Upload, uploadUrl } from "../art/uploads";
import { prefetchSound } from "../sound/speaker";
import { loadEngine } from "./engine";

/** What the page shows at first comes before it. */
const DELAY_MS = 1000;
const RETRY_MS = 30_000;

/** Fetches what Play needs, one file at a time, so that it starts at once and works after the network has gone. */
export function usePrefetch(base: string, uploads: readonly Upload[] | undefined): void {
  useEffect(() => {
    if (!uploads) return;
    let isWanted = true;
    const fetchAll = async (): Promise<void> => {
      await loadEngine("low");
      for (const { shelf, id } of uploads) {
        const url = uploadUrl(base, uploads, shelf, id);
        if (url && isWanted) await (shelf === "images" ? loadImage(url) : prefetchSound(url));
      }
    };
    const attempt = (): void =>
      void fetchAll().catch(() => {
        if (isWanted) timer = setTimeout(attempt, RETRY_MS);
      });
    let timer = setTimeout(attempt, DELAY_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [base, uploads]);
}
