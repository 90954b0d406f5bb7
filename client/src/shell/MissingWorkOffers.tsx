import { type ComponentType, useEffect, useState } from "react";

/** The page neither waits for the offers' code, which includes Yjs, nor fails without it. */
export function MissingWorkOffers() {
  const [loaded, setLoaded] = useState<{ default: ComponentType }>();
  useEffect(() => void import("../sync/MissingWork").then(setLoaded, console.warn), []);
  return loaded && <loaded.default />;
}
