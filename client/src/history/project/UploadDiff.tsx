import { useProject } from "../../api/project";
import { baseOf } from "../../stage/art/uploads";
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
      {(_, version) =>
        kind === "images" ? (
          <img src={`${url}?version=${version}`} alt={name} />
        ) : (
          // biome-ignore lint/a11y/useMediaCaption: a game's sounds come without captions
          <audio src={`${url}?version=${version}`} aria-label={name} controls preload="metadata" />
        )
      }
    </Sides>
  );
}
