// A replay that needs no server: `tiltyard replay --html` puts every moment in the page. See clients/cli/reviewing/film.py.
/** @import { Change, Entry, Panels, View } from "../types.js" */
/** @import { Explanation } from "../wire.js" */
/** @import { Point } from "../wire.js" */
import { mount } from "../kit/dom.js";
import { overlays } from "../kit/sheets.js";
import { routeOf } from "../links.js";
import { patched } from "../net/changes.js";
import { withDefaults } from "../table/panels/plain.js";
import { eyesLabel, Viewer } from "./playback.js";

/** One commit through one pair of eyes. The first has a `view`, and the rest have `changes`.
 * @typedef {{ entry: Entry, why: Explanation, view?: View, changes: Change[] }} Seen */
/** @typedef {{ eyes: string[], at: number, names: Record<string, string>, points: Point[], commits: Record<string, Seen>[] }} Film */

/** @returns {Promise<Film>} */
function unpack() {
  const bytes = Uint8Array.from(atob(document.getElementById("film")?.textContent ?? ""), (each) => each.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** @param {Partial<Panels>} panels */
export async function show(panels) {
  const film = await unpack();
  const seenBy = (/** @type {string} */ eyes) => film.commits.flatMap((commit) => commit[eyes] ?? []);
  /** @type {Map<string, View[]>} */
  const views = new Map();

  /** @param {number} at @param {string} eyes */
  async function view(at, eyes) {
    const known = views.get(eyes) ?? [];
    views.set(eyes, known);
    while (known.length < at) {
      const seen = film.commits[known.length][eyes];
      known.push(seen.view ?? patched(known[known.length - 1], seen.changes));
    }
    return known[at - 1];
  }

  const route = routeOf(location.hash);
  const viewer = new Viewer(
    {
      rules: withDefaults(panels),
      eyes: film.eyes.map((seat) => [seat, eyesLabel(seat, (id) => film.names[id] ?? id)]),
      points: film.points,
      entries: async (eyes) => seenBy(eyes).map(({ entry }) => entry),
      view,
      explain: async (at, eyes) => film.commits[at - 1][eyes].why,
    },
    route.at || film.at,
    film.eyes.includes(route.eyes) ? route.eyes : film.eyes[0],
  );
  mount(() => [viewer.draw(), overlays()]);
}
