// The GM's rulings that only a Fight! has, and pairing.
/** @import { Table } from "./types.js" */
/** @import { Ruling } from "../rulings.js" */
import { bind, button, choicesOf, fold, h, openSheet, segmented, selectField, stepper, toggle } from "../../kit.js";
import { counted, line, listed, named, several, steppers } from "../fields.js";
import { asTools, changed, IMPROVISE, LIFT, MODIFY, others, REARM, RECOVER, REMOVE, RESTAT } from "../rulings.js";

/** @param {Table} table @param {string} who */
const pairsOf = (table, who) =>
  Object.values(table.view.game.pairs)
    .filter(({ combatant, foe }) => [combatant, foe].includes(who))
    .map(({ combatant, foe, advantage }) => ({ foe: foe === who ? combatant : foe, advantage }));

/** What the fight has done to a fighter, as `adjust` names it. @param {Table} table @param {string} who */
function standing(table, who) {
  const { wounds, artha, weapon, stance, down, hesitation, lost_actions, locks, out, armor } =
    table.view.game.fighters[who];
  const pairs = pairsOf(table, who);
  return structuredClone({
    artha,
    weapon,
    stance,
    down,
    lost_actions,
    out,
    hesitating: hesitation,
    wounds: counted(table.view.game.reference, wounds),
    armor: Object.fromEntries(Object.entries(armor).map(([place, { lost }]) => [place, lost])),
    locks: { ...Object.fromEntries(pairs.map(({ foe }) => [foe, 0])), ...locks },
    advantage: Object.fromEntries(
      pairs.map(({ foe, advantage }) => [foe, advantage === who ? "held" : advantage ? "ceded" : "neither"]),
    ),
  });
}

/** @type {Ruling<Record<"was" | "now", ReturnType<typeof standing>>, Table>} */
export const ADJUST = {
  label: "Adjust",
  icon: "drop",
  hint: "Wounds, stance, advantage, Locks, armor wear and artha.",
  reason: "The GM corrects it.",
  initial: (table, who) => ({ was: standing(table, who), now: standing(table, who) }),
  form({ now }, table, who) {
    const { stances, fields } = table.view.game.reference;
    const inAFight = !table.view.party_table;
    return [
      steppers(now.wounds),
      inAFight && segmented("Stance", bind(now, "stance"), stances),
      Object.keys(now.advantage).map((foe) =>
        segmented(`Advantage against ${table.name(foe)}`, bind(now.advantage, foe), choicesOf(fields.Adjust.advantage)),
      ),
      line(
        selectField("In hand", bind(now, "weapon"), Object.keys(table.view.game.profiles[who].weapons)),
        selectField("State", bind(now, "out"), choicesOf(fields.Adjust.out, { "": "Fighting" })),
        toggle("Down", bind(now, "down")),
      ),
      h(
        "div",
        inAFight &&
          fold(
            "Hesitation and Locks",
            line(
              stepper("Hesitating", bind(now, "hesitating"), fields.Adjust.hesitating),
              stepper("Actions lost", bind(now, "lost_actions"), fields.Adjust.lost_actions),
            ),
            steppers(now.locks, fields.Adjust.locks, (foe) => `Locked by ${table.name(foe)}`),
          ),
        Object.keys(now.armor).length > 0 && fold("Armor dice lost", steppers(now.armor, fields.ArmorEntry.lost)),
        fold("Artha", steppers(now.artha, fields.Artha.fate)),
      ),
    ];
  },
  command({ was, now }, table, who) {
    const fighter = table.view.game.fighters[who];
    const touched = (/** @type {"wounds" | "artha" | "locks" | "advantage" | "armor"} */ key) =>
      changed(now[key], was[key]);
    const given = changed(now, was);
    // The command sets all the wounds and all the artha, so the counts that were not touched are sent as they are now.
    given.wounds &&= listed({ ...counted(table.view.game.reference, fighter.wounds), ...touched("wounds") });
    given.artha &&= { ...fighter.artha, ...touched("artha") };
    given.locks &&= touched("locks");
    given.advantage &&= touched("advantage");
    given.armor &&= touched("armor");
    for (const place in given.armor)
      given.armor[place] = { ...fighter.armor[place], left: undefined, lost: now.armor[place] };
    return { type: "adjust", ...given };
  },
};

/** @type {Ruling<{ foes: string[] }, Table>} */
const PAIR = {
  label: "Pair off",
  icon: "sword",
  hint: "Who faces whom, two on one if you like.",
  fits: (fighter) => !fighter.out,
  initial: (table, who) => ({ foes: pairsOf(table, who).map(({ foe }) => foe) }),
  form(draft, table, who) {
    const foes = others(table, who).filter(
      (id) => table.side(id) !== table.side(who) && !table.view.game.fighters[id].out,
    );
    const facing = (/** @type {string} */ id) =>
      pairsOf(table, id)
        .flatMap(({ foe }) => (foe === who ? [] : table.name(foe)))
        .join(", ");
    return several(
      "Faces",
      bind(draft, "foes"),
      foes.map((id) => [id, table.name(id) + (facing(id) && ` (with ${facing(id)})`)]),
    );
  },
  command: ({ foes }) => ({ type: "pair", foes }),
};

/** Everyone at once, each tap taking effect. @param {Table} table */
function openPairing(table) {
  openSheet("Pair off", () => {
    const { fighters } = table.view.game;
    const standing = Object.keys(fighters).filter((who) => !fighters[who].out);
    /** @param {string} who */
    function row(who) {
      const faced = pairsOf(table, who).map(({ foe }) => foe);
      const foes = standing.filter((foe) => table.side(foe) > table.side(who));
      const send = (/** @type {string[]} */ foes) =>
        table.send({ type: "pair", combatant: who, foes }, { at: "pairing" });
      return foes.length > 0 && several(`${table.name(who)} faces`, { value: faced, set: send }, named(table, foes));
    }
    return [
      h("p.muted", "Whoever is left over engages the least engaged foe at the next exchange."),
      standing.map(row),
      table.refusal("pairing"),
    ];
  });
}

/** Where there is a choice of foes. @param {Table} table */
export function pairingButton(table) {
  const { ending, game, party_table } = table.view;
  const choice = !ending && !party_table && Object.keys(game.fighters).length > 2 && !game.volley;
  return (
    choice &&
    h(
      "div.row",
      button("Pair them off", () => openPairing(table), { kind: "small", icon: "swap" }),
    )
  );
}

/** A test that is called for a Physical Action starts with that action's words. @type {Ruling<any, Table>} */
const IMPROVISE_FOR_ACTION = {
  ...IMPROVISE,
  initial: (table, who) => ({ ...IMPROVISE.initial(table, who), label: table.view.game.acts[who]?.move.what ?? "" }),
};

/** @param {Table} table @param {string} [combatant] */
export function tools(table, combatant) {
  // A test that is called for waits for the fight to start, so the party's table has Roll instead.
  const first = table.view.party_table ? [MODIFY, ADJUST] : [IMPROVISE_FOR_ACTION, MODIFY, ADJUST, PAIR];
  return asTools(table, [...first, LIFT, RESTAT, REARM, RECOVER, REMOVE], combatant);
}
