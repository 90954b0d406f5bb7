import { memo } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/client";
import { Face } from "../../ui/Faces";
import { Icon } from "../../ui/Icon";
import { count, showDate } from "../../ui/words";
import { namesOf, type Tile } from "../queries";
import { Progress, Status } from "../Status";
import { beginWatching, pathOf } from "../task/visiting";

interface Props {
  tile: Tile;
  checks: string[];
  /** Since the last edit. */
  idleMinutes?: number;
}

function lastActivity({ tile, idleMinutes }: Props): string {
  if (tile.active_at === null || idleMinutes === undefined) return tile.project ? "No edits yet" : "Not started";
  if (idleMinutes < 1) return "Edited just now";
  if (idleMinutes < 60) return `Edited ${idleMinutes} min ago`;
  return idleMinutes < 24 * 60 ? `Edited ${Math.floor(idleMinutes / 60)} h ago` : `Edited ${showDate(tile.active_at)}`;
}

export const WallTile = memo((props: Props) => {
  const { tile, checks } = props;
  const names = namesOf(tile);
  const brief = tile.members.length > 1 ? tile.members.map(({ name }) => name.split(/[ ,]/)[0]).join(", ") : names;
  const isOnline = tile.online.length > 0;
  const isRaised = tile.hand_raised_at !== null;
  return (
    <li className={`tile${isRaised ? " raised" : ""}${tile.project ? "" : " idle"}`}>
      <header>
        {tile.members.slice(0, 3).map((member) => (
          <span key={member.id} className={tile.online.includes(member.id) ? "seat online" : "seat"}>
            <Face person={member} />
          </span>
        ))}
        <div className="wide">
          <h2 title={names}>
            {tile.project ? (
              <Link href={pathOf(tile)} className="card-link" onClick={beginWatching}>
                {brief}
              </Link>
            ) : (
              brief
            )}
          </h2>
          <small>
            {isOnline && <span className="visually-hidden">Online. </span>}
            {lastActivity(props)}
          </small>
        </div>
        {isRaised && (
          <span className="raised-hand" role="img" aria-label="Hand raised">
            <Icon name="hand" />
          </span>
        )}
      </header>
      <Thumbnail picture={tile.thumbnail} />
      <footer>
        {tile.project && <Progress passed={tile.passed} names={checks} />}
        {tile.errors > 0 && <span className="badge error">{count(tile.errors, "error")}</span>}
        {(tile.status === "handed_in" || tile.status === "returned") && <Status status={tile.status} />}
      </footer>
    </li>
  );
});

const chip = ({ text, color }: Schemas["Chip"], index: number) => (
  <span key={index} style={color ? { background: `rgb(${color.bg})`, color: `rgb(${color.text})` } : undefined}>
    {text}
  </span>
);

const sketch = ({ when, then }: Schemas["Sketch"], index: number) => (
  <p key={index}>
    {when.map(chip)}
    <i />
    {then.map(chip)}
  </p>
);

const Thumbnail = ({ picture }: { picture: Tile["thumbnail"] }) => (
  <div className="thumbnail" aria-hidden="true">
    {picture?.sentences.map(sketch)}
    {picture && (
      <small>
        {picture.name}
        {picture.earlier > 0 && ` +${picture.earlier}`}
      </small>
    )}
  </div>
);
