// A replay that needs no server: `tiltyard replay --html` puts every moment in the page.
/** @import { Change, Entry, Panels, View } from "../types.js" */
/** @import { Explanation } from "../wire.js" */
/** @import { Point } from "../wire.js" */
import { mount } from "../kit/dom.js";
import { overlays } from "../kit/sheets.js";
import { guardTaps } from "../kit/taps.js";
import { routeOf } from "../links.js";
import { patched } from "../net/changes.js";
import { withDefaults } from "../table/panels/plain.js";
import { Playback, viewerLabel } from "./playback.js";

/** One commit as one viewer saw it. The first has a `view`, and the rest have `changes`.
 * @typedef {{ entry: Entry, why: Explanation, view?: View, changes: Change[] }} SeenCommit */
/** Written by server/archive/viewer_data.py.
 * @typedef {{ viewers: string[], own_eyes_until: Record<string, number>, at: number, names: Record<string, string>, points: Point[], commits: Record<string, SeenCommit>[] }} ReplayData */

/** @returns {Promise<ReplayData>} */
function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("replay-data")?.textContent ?? ""), (each) =>
    each.charCodeAt(0),
  );
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Partial<Panels>} panels */
export async function show(panels) {
  guardTaps();
  const data = await unpack();
  const seenBy = (/** @type {string} */ viewer) => data.commits.map((commit) => commit[viewer]);
  /** @type {Map<string, View[]>} */
  const views = new Map();

  /** @param {number} at @param {string} viewer */
  async function view(at, viewer) {
    const known = views.get(viewer) ?? [];
    views.set(viewer, known);
    while (known.length < at) {
      const seen = data.commits[known.length][viewer];
      known.push(seen.view ?? patched(known[known.length - 1], seen.changes));
    }
    return known[at - 1];
  }

  const route = routeOf(location.hash);
  const playback = new Playback(
    {
      rules: withDefaults(panels),
      viewers: data.viewers.map((seat) => [seat, viewerLabel(seat, (id) => data.names[id] ?? id)]),
      points: data.points,
      entries: async (viewer) => seenBy(viewer).map(({ entry }) => entry),
      ownEyesUntil: (viewer) => data.own_eyes_until[viewer],
      standIn: "a spectator",
      view,
      explain: async (at, viewer) => data.commits[at - 1][viewer].why,
    },
    route.at || data.at,
    data.viewers.includes(route.viewer) ? route.viewer : data.viewers[0],
  );
  mount(() => [playback.draw(), overlays()]);
}
