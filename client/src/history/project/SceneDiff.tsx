import { type CSSProperties, useId, useMemo, useState } from "react";
import { useProject } from "../../api/project";
import { Canvas, Viewport } from "../../stage/art/Canvas";
import { figureOf, sceneryOf } from "../../stage/art/figures";
import type { Figure, Scenery } from "../../stage/art/paint";
import { baseOf, imagesOf } from "../../stage/art/uploads";
import { Sign } from "../Marked";
import { Remarks } from "../Remarks";
import type { Comparison, Pair } from "./queries";
import { Sides } from "./Sides";
import { describeScene, type ObjectMark } from "./scene";

type Side = NonNullable<Comparison<"scene">["after"]>;

/** A prefab is shown on a ground this many times its own size. */
const PREFAB_MARGIN = 1.6;

interface Props {
  comparison: Comparison<"scene">;
  pair: Pair;
  isPrefab: boolean;
}

/** A scene with its changes drawn on it, or a prefab before and after, and the changes in words. */
export function SceneDiff({ comparison, pair, isPrefab }: Props) {
  const { before, after } = comparison;
  const { data } = useProject();
  const [wantsBefore, setWantsBefore] = useState(false);
  const { marks, remarks } = useMemo(() => describeScene(comparison, data), [comparison, data]);
  const differs = remarks.length > 0;
  return (
    <div className="scene-diff">
      {isPrefab ? (
        <Sides pair={pair} before={before} after={after}>
          {(side, version) => <Picture side={side} version={version} isPrefab />}
        </Sides>
      ) : after && !(differs && wantsBefore) ? (
        <Picture
          side={after}
          version={pair.to}
          marks={marks}
          earlier={before && { side: before, version: pair.from }}
        />
      ) : (
        before && <Picture side={before} version={pair.from} />
      )}
      {differs && (
        <div className="stack">
          {!isPrefab && (
            <label>
              <input type="checkbox" checked={wantsBefore} onChange={({ target }) => setWantsBefore(target.checked)} />{" "}
              Show the scene as it was before
            </label>
          )}
          <Remarks remarks={remarks} first={12} />
        </div>
      )}
    </div>
  );
}

interface Source {
  side: Side;
  version: number;
}

interface PictureProps extends Source {
  marks?: ObjectMark[];
  /** Where a removed object finds its image, if that has gone too. */
  earlier?: Source | null;
  isPrefab?: boolean;
}

function Picture({ side, version, marks = [], earlier, isPrefab }: PictureProps) {
  const base = baseOf(useProject().id);
  const gone = marks.flatMap(({ way, figure, origin }) => (way === "removed" ? figure : (origin ?? [])));
  const ghosts = gone.map((figure) => ({ ...figure, looks: { ...figure.looks, hidden: true } }));
  const figures = [...side.scene.objects.map(figureOf), ...ghosts];
  const span = PREFAB_MARGIN * Math.max(figures[0]?.looks.width ?? 1, figures[0]?.looks.height ?? 1);
  const scenery = sceneryOf(isPrefab ? { width: span, height: span } : side.scene);

  const looks = new Set(figures.map(({ looks }) => looks.look));
  // An upload's tag is the query of its address, and the server finds an old upload by the version.
  const uploadsOf = ({ side, version }: Source) =>
    side.uploads.filter(({ id }) => looks.has(id)).map((upload) => ({ ...upload, tag: `version=${version}` }));
  const image = imagesOf(base, [...uploadsOf({ side, version }), ...(earlier ? uploadsOf(earlier) : [])]);

  return (
    <div
      className="scene-picture"
      role="img"
      aria-label={side.name}
      style={{ "--ratio": scenery.width / scenery.height } as CSSProperties}
    >
      <Viewport scenery={scenery}>
        <Canvas picture={{ scenery, figures, image, editing: true }} />
        <Marks marks={marks} scenery={scenery} />
      </Viewport>
    </div>
  );
}

const percent = (share: number): string => `${100 * share}%`;
const onScene = (share: number): number => Math.min(Math.max(share, 0), 1);

function Marks({ marks, scenery: { width, height } }: { marks: ObjectMark[]; scenery: Scenery }) {
  const arrowhead = useId();
  const across = (x: number): number => 0.5 + x / width;
  const down = (y: number): number => 0.5 - y / height;
  const boxOf = ({ x, y, looks }: Figure): CSSProperties => ({
    left: percent(across(x)),
    top: percent(down(y)),
    width: percent(looks.width / width),
    height: percent(looks.height / height),
  });
  // An object outside the scene has its sign on the nearest edge.
  const cornerOf = ({ x, y, looks }: Figure): CSSProperties => ({
    left: percent(onScene(across(x - looks.width / 2))),
    top: percent(onScene(down(y + looks.height / 2))),
  });
  return (
    <>
      <div className="outlines">
        {marks.map(({ uid, way, figure }) => (
          <span key={uid} className={`way ${way}`} style={boxOf(figure)} />
        ))}
        <svg aria-hidden="true">
          <marker id={arrowhead} viewBox="0 0 10 10" refX="10" refY="5" markerWidth="5" markerHeight="5" orient="auto">
            <path d="M0 0 10 5 0 10z" />
          </marker>
          {marks.map(
            ({ uid, origin, figure }) =>
              origin && (
                <line
                  key={uid}
                  x1={percent(across(origin.x))}
                  y1={percent(down(origin.y))}
                  x2={percent(across(figure.x))}
                  y2={percent(down(figure.y))}
                  markerEnd={`url(#${arrowhead})`}
                />
              ),
          )}
        </svg>
      </div>
      {marks.map(({ uid, way, number, figure }) => (
        <span key={uid} className="pin" style={cornerOf(figure)}>
          <Sign way={way} number={number} />
        </span>
      ))}
    </>
  );
}
