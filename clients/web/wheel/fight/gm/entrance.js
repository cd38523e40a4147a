// When a latecomer or a reinforcement enters.
/** @import { Entrance as Fields } from "../../../types.js" */
/** @import { Doc, Sheet, Table } from "../types.js" */
/** @import { Ruling } from "../../rulings.js" */
import { button, h, mainBar, promptCard, segmented } from "../../../kit.js";
import { named, several } from "../../fields.js";
import { pairable } from "./pairing.js";

/** @typedef {"now" | "next" | "held_back"} Entrance */

/** Nobody enters between volleys. @param {Table} table @returns {[Entrance, string][]} */
function entrances({ view: { game } }, isIn = false) {
  /** @type {[Entrance, string][]} */
  const later = [["held_back", "When I say"]];
  if (game.exchange) later.unshift(["next", "Next exchange"]);
  if (game.volley && !isIn) return later;
  return [["now", game.exchange ? (isIn ? "Is in now" : "Now") : "At the start"], ...later];
}

/** The one chosen, while it is on offer. @param {[Entrance, string][]} options @param {Entrance} chosen */
const offered = (options, chosen) => (options.find(([each]) => each === chosen) ?? options[0])[0];

/** @param {Table} table @param {string} who @returns {Entrance} */
const entranceOf = (table, who) => table.view.game.to_enter[who] ?? "now";

/** It opens on the likely change: one who waits comes in, and anyone else is held back.
 * @param {Doc} draft @param {Table} table @param {string} who */
function choice({ enters }, table, who) {
  const present = entranceOf(table, who);
  const options = entrances(table, present === "now");
  const likely = present === "now" ? "held_back" : options.filter(([each]) => each !== present)[0][0];
  return { options, value: offered(options, enters ?? likely) };
}

/** @type {Ruling<Doc, Table>} */
export const ENTER = {
  label: "Bring in or hold back",
  icon: "clock",
  hint: "When they enter. Until then they cannot act or be attacked.",
  reason: "The GM's ruling.",
  verb: "Set when they enter",
  fits: (fighter) => !fighter.out,
  first: (table) => Object.keys(table.view.game.to_enter)[0],
  initial: () => ({}),
  form(draft, table, who) {
    const { options, value } = choice(draft, table, who);
    return segmented("Enters", { value, set: (enters) => (draft.enters = enters) }, options);
  },
  unchanged: (draft, table, who) => choice(draft, table, who).value === entranceOf(table, who),
  command: (draft, table, who) => ({ type: "adjust", enters: choice(draft, table, who).value }),
};

/** @param {Table} table */
function heldBack({ view: { ending, game } }) {
  return ending ? [] : Object.keys(game.to_enter).filter((who) => game.to_enter[who] === "held_back");
}

/** @param {Table} table @param {string[]} fighters */
async function bringIn(table, fighters) {
  for (const combatant of fighters) {
    const enters = table.view.game.volley ? "next" : "now";
    if (!(await table.send({ type: "adjust", combatant, enters, text: ENTER.reason }))) return;
  }
}

/** One for each who is held back, and a last one for them all. Each brings them in as soon as they can enter.
 * @param {Table} table @param {string} [lastKind] */
function bringingButtons(table, lastKind = "small") {
  const held = heldBack(table);
  const choices = held.map((who) => ({ label: `Bring ${table.name(who)} in`, fighters: [who] }));
  if (held.length > 1) choices.push({ label: "Bring them all in", fighters: held });
  return choices.map(({ label, fighters }, n) =>
    button(table.view.game.volley ? `${label} next exchange` : label, () => bringIn(table, fighters), {
      kind: n === choices.length - 1 ? lastKind : "small",
      icon: "plus",
    }),
  );
}

/** Under the prompts, unless `waitingForEntry` has them. @param {Table} table */
export const bringInButtons = (table) =>
  table.prompts.some(({ kind }) => kind === "end") ? [] : bringingButtons(table);

/** When play waits for those who are held back, the way on is to bring them in.
 * @param {Table} table @param {Table["prompts"][number]} prompt */
export function waitingForEntry(table, prompt) {
  const buttons = bringingButtons(table, "primary");
  const main = buttons.pop();
  if (!main) return null;
  const end = () => table.send(prompt.default, { prompt: prompt.id });
  return promptCard(
    table,
    { ...prompt, heading: "Play waits for those who are held back" },
    h("div.wrap", buttons, button("End", end, { kind: "small", icon: "flag", disabled: table.busy(prompt.id) })),
    mainBar(main),
  );
}

/** What "Add combatants" will send. @param {Table} table @param {Doc} sheet @param {Doc} chosen */
function arrival(table, sheet, chosen) {
  const options = entrances(table);
  const enters = offered(options, chosen.enters ?? "next");
  const isFoe = (/** @type {string} */ who) =>
    table.view.game.profiles[who].side.toLowerCase() !== sheet.side.toLowerCase();
  const foes = enters === "held_back" ? [] : pairable(table).filter(isFoe);
  return { options, enters, foes, faces: foes.filter((foe) => chosen.faces?.includes(foe)) };
}

/** @type {Fields<any>} */
export default {
  fields(table, sheet, chosen, choose) {
    const { options, enters, foes, faces } = arrival(table, sheet, chosen);
    return (
      !table.view.party_table && [
        segmented("Enters", { value: enters, set: (to) => choose({ enters: to }) }, options),
        foes.length > 1 && several("Faces", { value: faces, set: (to) => choose({ faces: to }) }, named(table, foes)),
      ]
    );
  },
  command(table, sheet, chosen) {
    const { enters, faces } = arrival(table, sheet, chosen);
    const engages = enters === "held_back" ? [] : [...new Set([...(sheet.engages ?? []), ...faces])];
    return {
      type: "add_combatant",
      sheet: /** @type {Sheet} */ ({ ...sheet, engages }),
      now: enters === "now",
      held_back: enters === "held_back",
    };
  },
};
