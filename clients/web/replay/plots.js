// Wounds and strain over the encounter: a strip for each combatant.
/** @import { Scene } from "../types.js" */
/** @import { Point } from "../wire.js" */
import { h } from "../kit/dom.js";
import { card, clippedName } from "../kit/parts.js";

const [WIDTH, HEIGHT] = [1000, 40];

/** A rule set need not count harm. @param {Point[]} points */
export const hasPlots = (points) =>
  points.some(({ tally }) => Object.values(tally).some(({ wounds, strain }) => wounds || strain));

/** @param {Scene} end The encounter's end. @param {Point[]} points @param {number} at @param {(at: number) => void} seek */
export function plots(end, points, at, seek) {
  const tallies = points.flatMap(({ tally }) => Object.values(tally));
  const most = tallies.reduce((top, { wounds, strain }) => Math.max(top, wounds, strain), 1);
  const strained = tallies.some(({ strain }) => strain > 0);
  const [harm, stress] = end.rules.plotted ?? ["Wounds", "strain"];
  const commits = Math.max(end.seq - 1, 1);
  const x = (/** @type {number} */ seq) => Math.round((WIDTH * (Math.min(seq, end.seq) - 1)) / commits);
  const y = (/** @type {number} */ value) => (HEIGHT - 1 - ((HEIGHT - 4) * value) / most).toFixed(1);
  const roundStarts = points.filter(({ round }, place) => place > 0 && round > points[place - 1].round);
  const now = points.findLast(({ seq }) => seq <= at)?.tally ?? {};

  /** @param {string} id @param {"wounds" | "strain"} measure */
  const staircase = (id, measure) =>
    `M0 ${y(0)}${points.map(({ seq, tally }) => (tally[id] ? `H${x(seq)}V${y(tally[id][measure])}` : "")).join("")}H${WIDTH}`;

  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    seek(1 + Math.round(((event.clientX - left) / width) * commits));
  };

  /** @param {string} id */
  function strip(id) {
    const { wounds, strain, out } = now[id] ?? {};
    const state = now[id] ? [`${harm} ${wounds}`, strained && `${stress} ${strain}`, out && "out"] : ["Not here"];
    return h(
      "li.strip",
      { key: id, class: `side-${end.side(id) % 4}`, "data-combatant": id },
      end.crest(id),
      h("div", clippedName(end.name(id)), h("span.hint", state.filter(Boolean).join(" · "))),
      h(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true, onclick },
        h("path.rounds", { d: roundStarts.map(({ seq }) => `M${x(seq)} 0V${HEIGHT}`).join("") || "M0 0" }),
        h("path.area", { d: `${staircase(id, "wounds")}V${HEIGHT}H0z` }),
        h("path.wounds", { d: staircase(id, "wounds") }),
        strained && h("path.strain", { d: staircase(id, "strain") }),
        h("path.cursor", { d: `M${x(at)} 0V${HEIGHT}` }),
      ),
    );
  }

  const ids = [...new Set(points.flatMap(({ tally }) => Object.keys(tally)))];
  const legend = `${harm} are solid${strained ? `, ${stress} is dashed` : ""}. The top is ${most}, and each upright starts a new ${end.view.round_name}.`;
  return card(
    { title: "Over the encounter", class: "plots" },
    h("ul", { style: { "--strips": ids.length } }, ids.map(strip)),
    h("p.hint", legend),
  );
}
