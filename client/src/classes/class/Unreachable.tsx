import { useSharedOrigin } from "../../api/server";
import { Note } from "../../ui/Form";

/** Stands beside an address that students are given, and warns if it leads only to this computer. */
export function Unreachable() {
  const { hostname } = new URL(useSharedOrigin());
  if (!/^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname)) return null;
  return (
    <Note tone="hint">
      <p className="unreachable">
        This address works on this computer only. To let the class in, start the server with{" "}
        <code>--listen 0.0.0.0:7700</code>, or give it a <code>--public-url</code>.
      </p>
    </Note>
  );
}
