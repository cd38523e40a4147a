// The GM corrects what the fight has done to a fighter. The form follows play while it is open.
/** @import { Doc, Table } from "../types.js" */
/** @import { Ruling } from "../../rulings.js" */
import { choicesOf, fold, h, same, segmented, selectField, stepper, toggle, words } from "../../../kit.js";
import { counted, line, moved, over } from "../../fields.js";
import { pairsOf } from "./pairing.js";

/** By foe, as `adjust` names it. @param {Table} table @param {string} who */
const advantages = (table, who) =>
  Object.fromEntries(
    pairsOf(table, who).map(({ foe, advantage }) => [
      foe,
      advantage === who ? "held" : advantage ? "ceded" : "neither",
    ]),
  );

/** By each foe who holds a Lock on the fighter, or could. @param {Table} table @param {string} who */
const locksOn = (table, who) => ({
  ...Object.fromEntries(pairsOf(table, who).map(({ foe }) => [foe, 0])),
  ...table.view.game.fighters[who].locks,
});

/** What the form no longer shows is not sent. @param {Doc} edits @param {Doc} shown */
const among = (edits, shown) => Object.fromEntries(Object.entries(edits).filter(([key]) => key in shown));

/** @param {Doc} draft @param {Table} table @param {string} who */
function hesitationAndLocks({ edits, by }, table, who) {
  const fighter = table.view.game.fighters[who];
  const limits = table.view.game.reference.fields.Adjust;
  const hesitating = moved(by, "hesitating", fighter.hesitation);
  const reaction = over(edits, { reaction: fighter.reaction === "run" ? "run" : "stand" }, "reaction");
  return fold(
    "Hesitation and Locks",
    line(
      stepper("Hesitating", hesitating, limits.hesitating),
      hesitating.value > 0 &&
        segmented("Hesitates by", reaction, [
          ["stand", "Standing"],
          ["run", "Running"],
        ]),
      stepper("Actions lost", moved(by, "lost_actions", fighter.lost_actions), limits.lost_actions),
    ),
    line(
      Object.entries(locksOn(table, who)).map(([foe, dice]) =>
        stepper(`Locked by ${table.name(foe)}`, moved(by.locks, foe, dice), limits.locks),
      ),
    ),
  );
}

const untouched = () => ({ edits: {}, advantage: {}, by: { wounds: {}, artha: {}, armor_lost: {}, locks: {} } });

/** @type {Ruling<Doc, Table>} */
export const ADJUST = {
  label: "Adjust",
  icon: "drop",
  hint: "Wounds, stance, advantage, Locks, armor wear and artha.",
  reason: "The GM's ruling.",
  initial: untouched,
  unchanged: (draft) => same(draft, untouched()),
  form(draft, table, who) {
    const { edits, by } = draft;
    const { reference, fighters, profiles } = table.view.game;
    const [fighter, { stances, fields }, held] = [fighters[who], reference, advantages(table, who)];
    const inAFight = !table.view.party_table;
    /** @param {Doc} moves @param {Record<string, number>} counts */
    const counters = (moves, counts) =>
      line(Object.entries(counts).map(([key, count]) => stepper(words(key), moved(moves, key, count))));
    const wear = Object.entries(fighter.armor).flatMap(([place, { lost, left }]) =>
      lost + left ? stepper(words(place), moved(by.armor_lost, place, lost), { max: lost + left }) : [],
    );
    /** @type {[string, string][]} */
    const weapons = Object.keys(profiles[who].weapons).map((name) => [name, name]);
    return [
      counters(by.wounds, counted(reference, fighter.wounds)),
      inAFight && segmented("Stance", over(edits, fighter, "stance"), stances),
      Object.keys(held).map((foe) =>
        segmented(
          `Advantage against ${table.name(foe)}`,
          over(draft.advantage, held, foe),
          choicesOf(fields.Adjust.advantage),
        ),
      ),
      line(
        selectField("In hand", over(edits, fighter, "weapon"), weapons),
        selectField("State", over(edits, fighter, "out"), choicesOf(fields.Adjust.out, { "": "Fighting" })),
        toggle("Down", over(edits, fighter, "down")),
      ),
      h(
        "div",
        inAFight && hesitationAndLocks(draft, table, who),
        wear.length > 0 && fold("Armor dice lost", line(wear)),
        fold("Artha", counters(by.artha, { ...fighter.artha })),
      ),
    ];
  },
  command: ({ edits, advantage, by }, table, who) => ({
    type: "adjust",
    ...edits,
    advantage: among(advantage, advantages(table, who)),
    by: { ...by, locks: among(by.locks, locksOn(table, who)) },
  }),
};
