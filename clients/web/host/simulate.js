// "Will this kill the party?" Bots play it many times on the server.
/** @import { Child, Doc, Message } from "../types.js" */
/** @import { Share, Summary } from "../wire.js" */
/** @import { Session } from "../table/session.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { segmented } from "../kit/fields.js";
import { notice, percent, plural, words } from "../kit/parts.js";
import { openSheet } from "../kit/sheets.js";
import { Connection } from "../net/connection.js";

/** How to be let in on a connection of its own: there it holds up no move, and hanging up stops it.
 * @typedef {{ greeting: () => Message, key?: string }} Simulator */

const SIZES = [100, 500, 2000];

/** @param {Session} table @returns {Simulator} */
export function simulatorAt({ feed, view }) {
  return { greeting: () => ({ type: "join", token: feed.token, encounter: view.encounter, recent: 0 }) };
}

/** @param {Simulator} simulator @param {Doc} [encounter] Without one, the joined encounter as it stands. */
export function openSimulation({ greeting, key }, encounter) {
  const connection = new Connection(greeting, () => {});
  /** @type {Awaited<Summary>} */
  const summary = new Awaited();
  let [fights, done] = [0, 0];

  /** @param {number} size */
  function run(size) {
    [fights, done] = [size, 0];
    return summary.run(
      connection.ask({ type: "simulate", key, encounter, fights }, (progress) => (done = progress.done)),
    );
  }

  const progress = () => [
    h("progress", { max: fights, value: done, "aria-label": "Fights played" }),
    h("p.muted", `${done} of ${fights} fights played. Close this to stop.`),
  ];
  const sizes = () => segmented("Play it again, this many times", { value: fights, set: run }, SIZES);
  /** @param {Summary} found */
  const cutShort = (found) =>
    found.fights < fights &&
    notice("warn", `The server's time for this ran out after ${plural(found.fights, "fight")}.`);
  run(SIZES[0]);
  openSheet(
    "Simulate",
    () => (summary.busy ? progress() : [summary.show((found) => [cutShort(found), report(found)]), sizes()]),
    {
      onclose: () => connection.close(),
    },
  );
}

/** @param {Share} share */
const interval = ({ low, high }) => `${percent(low)} to ${percent(high)}`;

/** @param {string} label @param {Share} share @param {string} tone @param {string} [more] */
function bar(label, share, tone, more) {
  const style = { "--rate": `${100 * share.rate}%`, "--low": `${100 * share.low}%`, "--high": `${100 * share.high}%` };
  return h(
    "li.chance",
    { class: tone },
    h("div.spread", h("strong", label), h("b", percent(share.rate))),
    h("div.bar", { style }),
    h("span.hint", `Likely ${interval(share)}. ${more ?? ""}`),
  );
}

/** @param {Summary} summary @returns {Child} */
function report({ fights, sides, draws, unfinished, length, combatants, caveat }) {
  const row = (/** @type {string} */ cell, /** @type {Child[]} */ ...values) =>
    h(
      "tr",
      values.map((value) => value && h(cell, value)),
    );
  const hasStrain = combatants.some(({ strain }) => strain > 0);
  return [
    h(
      "ul.stack",
      sides.map(({ side, wins, loses_someone }, place) =>
        bar(
          `${words(side)} wins`,
          wins,
          `side-${place % 4}`,
          `Loses someone in ${percent(loses_someone.rate)} of fights.`,
        ),
      ),
      draws.count > 0 &&
        bar("Nobody wins", draws, "", unfinished ? `${unfinished} ran too long, and were stopped.` : ""),
    ),
    h(
      "p",
      `It lasts ${plural(length.median, length.unit)} as a rule, and from ${length.shortest} to ${length.longest}.`,
    ),
    h(
      "table",
      h("thead", row("th", "Combatant", "Falls", "Wounds", hasStrain && "Strain")),
      h(
        "tbody",
        combatants.map((one) =>
          row("td", one.name, percent(one.falls.rate), one.wounds.toFixed(1), hasStrain && one.strain.toFixed(1)),
        ),
      ),
    ),
    h(
      "p.hint",
      `From ${fights} fights, with 95% intervals and mean wounds${hasStrain ? " and strain" : ""}. ${caveat}`,
    ),
  ];
}
