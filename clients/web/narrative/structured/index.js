// The panels of a structured encounter.
/** @import { Child, Panels, Sheet, SpendPrompt, Table, TurnPrompt } from "./types.js" */
import { button, h } from "../../kit.js";
import { board } from "./board.js";
import { die, letterOf, thrown } from "../dice.js";
import { own } from "./people.js";
import { spendCard } from "./turn/spend.js";
import { REST, restCard } from "./turn/rest.js";
import { showsDice } from "./turn/result.js";
import { claimCard, turnCard } from "./turn/card.js";

const IN_BOLD = new Set([
  "Incapacitated",
  "CriticalSuffered",
  "CombatantRevealed",
  "KindChanged",
  "MotivationUncovered",
]);

/** Between encounters, a player catches their breath. @param {Table} table @returns {Child} */
function ownRecovery(table) {
  const strained = own(table).filter((id) => table.view.game.combatants[id].may_recover);
  const recover = (/** @type {string} */ combatant) =>
    button(
      `Recover ${table.name(combatant)}'s strain`,
      () => table.send({ type: "recover", combatant }, { at: REST }),
      {
        icon: "dice",
      },
    );
  return restCard(table, strained.map(recover), strained.length > 0 && { type: "recover", combatant: strained[0] });
}

/** @type {Panels} */
export default {
  sides: ({ game }) => Object.fromEntries(Object.entries(game.combatants).map(([id, { sheet }]) => [id, sheet.side])),
  nameOf: ({ game }, id) => game.combatants[id]?.sheet.name,
  board,
  results: {
    rolls: ["CheckRolled"],
    isRoutine: (event) => event.type === "CheckRolled" && event.purpose === "initiative",
    outcomes: [
      "DamageApplied",
      "VehicleDamaged",
      "MinionsCounted",
      "CriticalSuffered",
      "Incapacitated",
      "ResolveShifted",
    ],
  },
  shortcuts: ownRecovery,
  forGm: () => import("./gm/panels.js"),
  upkeep: () => import("../upkeep.js"),
  roller: () => import("../roller.js"),
  hasOpenRolls: ({ game }) => Object.keys(game.free_rolls).length > 0,
  help: () => import("./help/topics.js"),
  tips: () => import("./help/tips.js"),
  entersIn: ({ game: { combatants }, round }, who) =>
    combatants[who]?.arriving && !combatants[who].out ? round + 1 : undefined,
  amendments: () => import("./gm/amendments.js"),
  entrance: () => import("./gm/place.js"),
  enter: (sheet) => ({ type: "add_combatant", sheet: /** @type {Sheet} */ (sheet) }),

  prompts(table, prompts) {
    const claims = prompts.filter(({ kind }) => kind === "claim");
    const rest = prompts.filter(({ kind }) => kind !== "claim");
    return [
      claimCard(table, claims),
      rest.map((prompt) =>
        prompt.detail?.type === "spend"
          ? spendCard(table, /** @type {SpendPrompt} */ (prompt))
          : turnCard(table, /** @type {TurnPrompt} */ (prompt)),
      ),
    ];
  },

  event(event, text, _entry, scene) {
    if (event.type === "CheckRolled") return showsDice(event) ? thrown(event, text) : h("p.hint", text);
    if (event.type === "RoundStarted") return h("p.st-round.eyebrow", `Round ${event.round}`);
    if (event.type === "TurnStarted") return h("p.row.st-next", scene.crest(event.combatant), text);
    return IN_BOLD.has(event.type) ? h("p", h("b", text)) : undefined;
  },

  face(name, _value, printed) {
    const letter = letterOf(name);
    return letter ? h("span.st-pool.st-thrown", die(letter, printed)) : printed;
  },
};
