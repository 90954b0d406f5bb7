import { COLORS, colorIndex } from "./people";
import "./cover.css";

const ROWS = [18, 46, 74];

/** A picture of blocks that is always the same for one project, so that it is easy to find again. */
export function Cover({ seed }: { seed: string }) {
  const blocks = ROWS.flatMap((y, row) => {
    let x = row === 1 ? 42 : 22;
    return [0, 1, 2].slice(0, 2 + (seed.charCodeAt(row) % 2)).map((column) => {
      const number = seed.charCodeAt((row * 3 + column) % seed.length);
      const width = 40 + (number % 4) * 10;
      x += width + 6;
      return { x: x - width - 6, y, width, fill: COLORS[number % COLORS.length] };
    });
  });
  return (
    <svg className="cover" viewBox="0 0 270 114" style={{ color: COLORS[colorIndex(seed)] }} aria-hidden="true">
      {blocks.map(({ x, y, width, fill }) => (
        <g key={`${x} ${y}`}>
          <rect x={x} y={y} width={width} height="22" rx="7" fill={fill} />
          <rect x={x + width - 26} y={y + 6} width="20" height="10" rx="5" fill="#fff" />
        </g>
      ))}
    </svg>
  );
}
