// The GM says who faces whom.
/** @import { Scene, Table } from "../types.js" */
/** @import { Ruling } from "../../rulings.js" */
import { button, h, offerUndo, openSheet, same } from "../../../kit.js";
import { named, several } from "../../fields.js";

/** @param {Scene} table @param {string} who */
export const pairsOf = (table, who) =>
  Object.values(table.view.game.pairs)
    .filter(({ combatant, foe }) => [combatant, foe].includes(who))
    .map(({ combatant, foe, advantage }) => ({ foe: foe === who ? combatant : foe, advantage }));

/** @param {Table} table @param {string} who */
const facedBy = (table, who) => pairsOf(table, who).map(({ foe }) => foe);

/** Everyone who can be paired. @param {Table} table */
export function pairable({ view: { game } }) {
  return Object.keys(game.fighters).filter((who) => !game.fighters[who].out && game.to_enter[who] !== "held_back");
}

/** @param {Table} table @param {string} who */
export const foesOf = (table, who) => pairable(table).filter((id) => table.side(id) !== table.side(who));

/** Whom the fighter faces now, but for those that were tapped on or off.
 * @param {Record<string, boolean>} tapped @param {Table} table @param {string} who */
const facedAfter = (tapped, table, who) =>
  foesOf(table, who).filter((foe) => tapped[foe] ?? facedBy(table, who).includes(foe));

/** @type {Ruling<{ tapped: Record<string, boolean> }, Table>} */
export const PAIR = {
  label: "Pair off",
  icon: "sword",
  hint: "Who faces whom, two on one if you like.",
  fits: (_, table, who) => pairable(table).includes(who) && foesOf(table, who).length > 0,
  initial: () => ({ tapped: {} }),
  form({ tapped }, table, who) {
    const faced = facedAfter(tapped, table, who);
    /** @param {string[]} foes */
    function set(foes) {
      for (const foe of [...faced, ...foes])
        if (faced.includes(foe) !== foes.includes(foe)) tapped[foe] = foes.includes(foe);
    }
    /** @param {string} foe @returns {[string, string]} */
    function option(foe) {
      const others = facedBy(table, foe).flatMap((other) => (other === who ? [] : table.name(other)));
      return [foe, table.name(foe) + (others.length ? ` (with ${others.join(", ")})` : "")];
    }
    return several("Faces", { value: faced, set }, foesOf(table, who).map(option));
  },
  unchanged: ({ tapped }, table, who) => same(facedAfter(tapped, table, who), facedAfter({}, table, who)),
  command: ({ tapped }, table, who) => ({ type: "pair", foes: facedAfter(tapped, table, who) }),
};

/** The referee gives two who are paired again what they had. @param {Table} table @param {string} who @param {string[]} foes */
async function pairNow(table, who, foes) {
  const parted = facedBy(table, who).find((foe) => !foes.includes(foe));
  if (!(await table.send({ type: "pair", combatant: who, foes }, { at: "pairing" })) || !parted) return;
  const pairAgain = () => table.send({ type: "pair", combatant: who, foes: [...facedBy(table, who), parted] });
  offerUndo(`${table.name(who)} no longer faces ${table.name(parted)}.`, pairAgain);
}

/** Everyone at once, each tap taking effect. @param {Table} table */
function openPairing(table) {
  /** @param {string} who */
  function row(who) {
    const foes = foesOf(table, who).filter((foe) => table.side(foe) > table.side(who));
    const set = (/** @type {string[]} */ chosen) => pairNow(table, who, chosen);
    return several(`${table.name(who)} faces`, { value: facedBy(table, who), set }, named(table, foes));
  }
  openSheet("Pair off", () => [
    h("p.muted", "Whoever is left over engages the least engaged foe at the next exchange."),
    pairable(table).map(row),
    table.refusal("pairing"),
  ]);
}

/** Where there is a choice of foes. @param {Table} table */
export function pairingButton(table) {
  const { ending, game, party_table } = table.view;
  const hasChoice = !ending && !party_table && pairable(table).length > 2 && !game.volley;
  return hasChoice && button("Pair them off", () => openPairing(table), { kind: "small", icon: "swap" });
}
