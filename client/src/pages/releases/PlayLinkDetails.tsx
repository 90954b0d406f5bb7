import { QRCodeSVG } from "qrcode.react";
import { useRef } from "react";
import { useSharedOrigin } from "../../api/server";
import { Copyable } from "../../ui/Copyable";
import { Note } from "../../ui/Form";
import { download } from "../../ui/files";
import { Icon } from "../../ui/Icon";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** The ways to pass a play link on. */
export default function PlayLinkDetails({ id, name }: { id: string; name: string }) {
  const url = new URL(`/play/${id}`, useSharedOrigin());
  const code = useRef<SVGSVGElement>(null);
  const save = (): void => download(`${name}.svg`, new XMLSerializer().serializeToString(code.current as Node));
  const frame = `<iframe src="${url}" title="Game" width="800" height="600" allow="autoplay; fullscreen; gamepad"></iframe>`;
  return (
    <div className="stack">
      {LOOPBACK.test(url.hostname) && (
        <Note tone="hint">This address works only on this computer. An admin can open the server to others.</Note>
      )}
      <Copyable label="link" text={url.href} />
      <div className="line-up">
        <QRCodeSVG ref={code} value={url.href} size={200} level="M" marginSize={4} title="The link as a QR code" />
        <div className="stack">
          <a className="button" href={url.href} target="_blank" rel="noreferrer">
            <Icon name="play" /> Open the game
          </a>
          <button type="button" className="button" onClick={save}>
            <Icon name="download" /> Save the QR code
          </button>
        </div>
      </div>
      <small>To show the game on a web page, paste this into the page:</small>
      <Copyable label="embed code" text={frame} />
    </div>
  );
}
