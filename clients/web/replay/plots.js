// Wounds and strain over the encounter: a strip for each combatant.
/** @import { Scene } from "../types.js" */
/** @import { Point } from "../wire.js" */
import { h } from "../kit/dom.js";
import { card } from "../kit/parts.js";

const [WIDTH, HEIGHT] = [1000, 40];

/** @param {Scene} whole The encounter's end. @param {Point[]} points @param {number} at @param {(at: number) => void} seek */
export function plots(whole, points, at, seek) {
  const tallies = points.flatMap(({ tally }) => Object.values(tally));
  const most = tallies.reduce((top, { wounds, strain }) => Math.max(top, wounds, strain), 1);
  const strained = tallies.some(({ strain }) => strain > 0);
  const [harm, stress] = whole.rules.plotted ?? ["Wounds", "strain"];
  const span = Math.max(whole.seq - 1, 1);
  const x = (/** @type {number} */ seq) => Math.round((WIDTH * (Math.min(seq, whole.seq) - 1)) / span);
  const y = (/** @type {number} */ value) => (HEIGHT - 1 - ((HEIGHT - 4) * value) / most).toFixed(1);
  const starts = points.filter(({ round }, place) => place > 0 && round > points[place - 1].round);
  const now = points.findLast(({ seq }) => seq <= at)?.tally ?? {};

  /** @param {string} id @param {"wounds" | "strain"} measure */
  const steps = (id, measure) =>
    `M0 ${y(0)}${points.map(({ seq, tally }) => (tally[id] ? `H${x(seq)}V${y(tally[id][measure])}` : "")).join("")}H${WIDTH}`;

  /** @param {MouseEvent} event */
  const onclick = (event) => {
    const { left, width } = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    seek(1 + Math.round(((event.clientX - left) / width) * span));
  };

  /** @param {string} id */
  function strip(id) {
    const { wounds, strain, out } = now[id] ?? {};
    const state = now[id] ? [`${harm} ${wounds}`, strained && `${stress} ${strain}`, out && "out"] : ["Not here"];
    return h(
      "li.strip",
      { key: id, class: `side-${whole.side(id) % 4}`, "data-combatant": id },
      whole.crest(id),
      h("div", h("strong.clipped", whole.name(id)), h("span.hint", state.filter(Boolean).join(" · "))),
      h(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": true, onclick },
        h("path.rounds", { d: starts.map(({ seq }) => `M${x(seq)} 0V${HEIGHT}`).join("") || "M0 0" }),
        h("path.area", { d: `${steps(id, "wounds")}V${HEIGHT}H0z` }),
        h("path.wounds", { d: steps(id, "wounds") }),
        strained && h("path.strain", { d: steps(id, "strain") }),
        h("path.cursor", { d: `M${x(at)} 0V${HEIGHT}` }),
      ),
    );
  }

  const ids = [...new Set(points.flatMap(({ tally }) => Object.keys(tally)))];
  const key = `${harm} are solid${strained ? `, ${stress} is dashed` : ""}. The top is ${most}, and each upright starts a new ${whole.rules.roundName.toLowerCase()}.`;
  return card(
    { title: "Over the encounter", class: "plots" },
    h("ul", { style: { "--strips": ids.length } }, ids.map(strip)),
    h("p.hint", key),
  );
}
