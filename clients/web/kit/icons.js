// Line icons on a 24-unit square.
import { h } from "./dom.js";
import { initialsOf } from "./initials.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const EYE = "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z";

/** @type {Record<string, string>} */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bell: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4",
  bolt: "M13 3L5 14h6l-1 7 9-11h-6z",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1zM12 6v14",
  bot: "M5 9h14v10H5zM12 9V5h2M9 13v2M15 13v2M2 13v2M22 13v2",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  check: "M5 13l4 4L19 7",
  clock: `${RING}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  dice: "M4 4h16v16H4zM8.5 8.5h.01M15.5 8.5h.01M12 12h.01M8.5 15.5h.01M15.5 15.5h.01",
  down: "M5 9l7 7 7-7",
  download: "M12 4v11M7 11l5 5 5-5M4 20h16",
  drop: "M12 3c4 5 6 8 6 12a6 6 0 0 1-12 0c0-4 2-7 6-12z",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  eye: EYE,
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  fork: "M12 21v-8L6 7V3M12 13l6-6V3",
  hidden: `${EYE}M4 21L20 3`,
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4z",
  info: `${RING}M12 11v5M12 8h.01`,
  link: "M10 14l4-4M11 7l2-2a4 4 0 0 1 6 6l-2 2M13 17l-2 2a4 4 0 0 1-6-6l2-2",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M5 12h14",
  more: "M5 12h.5M12 12h.5M19 12h.5",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  people: "M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM2 20a7 6 0 0 1 14 0M16 4a3.5 3.5 0 0 1 0 7M19 15q3 2 3 5",
  play: "M7 4l13 8-13 8z",
  plus: "M5 12h14M12 5v14",
  scales: "M12 4v16M8 20h8M5 7h14M5 7l-3 7a3 2 0 0 0 6 0zM19 7l-3 7a3 2 0 0 0 6 0z",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  search: "M4 10.5a6.5 6.5 0 1 0 13 0 6.5 6.5 0 0 0-13 0m11.5 5L21 21",
  send: "M12 19V5M6 11l6-6 6 6",
  shield: "M5 4h14v8c0 4-3 7-7 9-4-2-7-5-7-9z",
  skip: "M5 5l10 7-10 7zM19 5v14",
  star: "M12 3l2.6 6 6.4.6-4.8 4.3 1.4 6.4L12 17l-5.6 3.3 1.4-6.4L3 9.6 9.4 9z",
  swap: "M4 8h15M15 4l4 4-4 4M20 16H5M9 12l-4 4 4 4",
  sword: "M20 4h-4l-8 9 3 3 9-8zM6 11l7 7M9.5 14.5L4 20",
  target: `${RING}M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM12 12h.01`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  unlock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 7.5-2",
  upload: "M12 16V5M7 9l5-5 5 5M4 20h16",
  warning: "M12 4l10 16H2zM12 10v4M12 17h.01",
  why: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3q-1 .5-1 1.7M12 17h.01`,
};

/** @param {string} name One of the names above, or a path of your own. */
export function icon(name) {
  return h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: PATHS[name] ?? name }));
}

/** Sides differ in outline as well as in colour. */
const SHIELDS = [
  "M3 2h26v14c0 8-6 13-13 16C9 29 3 24 3 16z",
  "M16 2a15 15 0 1 0 0 30 15 15 0 0 0 0-30z",
  "M3 2h26v30l-13-5-13 5z",
  "M16 1l15 8v16l-15 8-15-8V9z",
];

/** A shield with the name's initial, and its number if it has one.
 * @param {string} name @param {number} side From 0; -1 for no side.
 * @param {string} [letters] From `initialsOf`, where it stands among others. */
export function crest(name, side, letters = initialsOf([name])[0]) {
  const length = [...letters].length;
  return h(
    "svg.crest",
    { viewBox: "0 0 32 34", "aria-hidden": true, class: side >= 0 && `side-${side % SHIELDS.length}` },
    h("path", { d: SHIELDS[Math.max(side, 0) % SHIELDS.length] }),
    h("text", { x: 16, y: 22, class: length > 2 ? "longer" : length > 1 && "long" }, letters),
  );
}

/** Two lances over the tilt. */
export function emblem() {
  return h(
    "svg.emblem",
    { viewBox: "0 0 32 34", "aria-hidden": true },
    h("path", { d: SHIELDS[0] }),
    h("path.lances", { d: "M9 23L23 7M23 23L9 7M9 18l5 4.5M23 18l-5 4.5" }),
  );
}
