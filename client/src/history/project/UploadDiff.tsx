import { useEffect, useState } from "react";
import { useProject } from "../../api/project";
import { causeOf, fetchUpload } from "../../stage/art/loading";
import { baseOf, cannotUse } from "../../stage/art/uploads";
import { Note } from "../../ui/Form";
import type { Comparison, NamedItem, Pair } from "./queries";
import { Sides } from "./Sides";

/** A picture to look at, or a sound to play, before and after. */
export function UploadDiff({
  comparison,
  pair,
  item,
  name,
}: NamedItem & { comparison: Comparison<"upload">; pair: Pair }) {
  const { id: project } = useProject();
  const [, kind, ...id] = item.split("/");
  const url = `${baseOf(project)}/uploads/${kind}/${encodeURIComponent(id.join("/"))}`;
  return (
    <Sides pair={pair} before={comparison.before} after={comparison.after}>
      {(_, version) => <Side key={version} url={`${url}?version=${version}`} name={name} isImage={kind === "images"} />}
    </Sides>
  );
}

/** If the browser cannot open the file, the server has it in another form, or knows why not. */
function Side({ url, name, isImage }: { url: string; name: string; isImage: boolean }) {
  const [rendition, setRendition] = useState<string>();
  const [cause, setCause] = useState<string>();
  useEffect(() => () => void (rendition && URL.revokeObjectURL(rendition)), [rendition]);
  const fallBack = async (): Promise<void> => {
    if (rendition) return setCause(causeOf(undefined));
    try {
      setRendition(URL.createObjectURL(await (await fetchUpload(url, "rendition")).blob()));
    } catch (error) {
      setCause(causeOf(error));
    }
  };
  if (cause) return <Note tone="hint">{cannotUse(name, { cause })}</Note>;
  if (isImage) return <img src={rendition ?? url} alt={name} onError={fallBack} />;
  // biome-ignore lint/a11y/useMediaCaption: a game's sounds come without captions
  return <audio src={rendition ?? url} aria-label={name} controls preload="metadata" onError={fallBack} />;
}
