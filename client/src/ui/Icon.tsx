const PATHS = {
  alert: "M12 8v5M12 16.5h.01M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
  back: "M19 12H5m6-6-6 6 6 6",
  check: "m5 13 4 4L19 7",
  close: "M6 6l12 12M18 6 6 18",
  comment: "M4 5h16v11H10l-4 4v-4H4z",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  expand: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  fold: "m9 6 6 6-6 6",
  hand: "M8 13V6a1.5 1.5 0 0 1 3 0v5V4.5a1.5 1.5 0 0 1 3 0V11V6a1.5 1.5 0 0 1 3 0v6V9a1.5 1.5 0 0 1 3 0v6a6 6 0 0 1-6 6h-1.5a6 6 0 0 1-5-2.7L4 13.2a1.5 1.5 0 0 1 2.4-1.8z",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  history: "M3.5 12a8.5 8.5 0 1 0 2.6-6.1L3.5 8.5M3.5 4v4.5H8M12 8v4.5l3 1.5",
  keys: "M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8",
  more: "M4.5 12h1M11.5 12h1M18.5 12h1",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  muted: "M4 9h4l5-4v14l-5-4H4zM17 9.5l5 5M22 9.5l-5 5",
  offline: "M4 4l16 16M7 18a4 4 0 0 1-.6-8M10 6a6 6 0 0 1 7.8 4.2A4 4 0 0 1 21 15M7 18h10",
  panel: "M3 5h18v14H3zM15 5v14",
  pause: "M8 5v14M16 5v14",
  play: "M7 5v14l12-7z",
  plus: "M12 5v14M5 12h14",
  redo: "m15 5 5 5-5 5M20 10H9a5 5 0 0 0 0 10h3",
  restart: "M5 4v5h5M5.5 9A7.5 7.5 0 1 1 5 14",
  scene: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01",
  script: "M4 5h10v5H4zM9 14h11v5H9z",
  sound: "M4 9h4l5-4v14l-5-4H4zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  step: "M6 5v14l9-7zM19 5v14",
  stop: "M7 7h10v10H7z",
  text: "m8 8-4 4 4 4M16 8l4 4-4 4M13.5 6l-3 12",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "m9 5-5 5 5 5M4 10h11a5 5 0 0 1 0 10h-3",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
  wait: "M12 7v5l3 2M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
