// The panels of a structured encounter.
/** @import { Child, Panels, Sheet, SpendPrompt, Table, TurnPrompt } from "./types.js" */
import { button, card, h } from "../../kit.js";
import { board } from "./board.js";
import { die, letterOf, thrown } from "../dice.js";
import { own } from "./people.js";
import { spendCard } from "./turn/spend.js";
import entrance from "./gm/place.js";
import { changeKind } from "./gm/scene.js";
import { retarget, tools } from "./gm/tools.js";
import { showsDice } from "./turn/result.js";
import { claimCard, turnCard } from "./turn/card.js";

const IN_BOLD = new Set([
  "Incapacitated",
  "CriticalSuffered",
  "CombatantRevealed",
  "KindChanged",
  "MotivationUncovered",
]);

/** Between encounters: catching one's breath, and for the GM what one that is over turns into. @param {Table} table @returns {Child} */
function afterwards(table) {
  const { combatants } = table.view.game;
  const [at, isOver] = ["recovery", table.view.status === "ended"];
  const strained = (table.gm ? Object.keys(table.view.names) : own(table)).filter((id) => combatants[id].may_recover);
  const offers = table.gm
    ? [
        strained.length > 0 && button("Everyone recovers strain", () => table.send({ type: "recover_all" }, { at })),
        isOver && button("Change the scene", () => table.use(changeKind(table)), { icon: "swap" }),
      ]
    : strained.map((combatant) =>
        button(`Recover ${table.name(combatant)}'s strain`, () => table.send({ type: "recover", combatant }, { at }), {
          icon: "dice",
        }),
      );
  const title = isOver ? "Afterwards" : "A moment's rest";
  return offers.some(Boolean) && card({ title }, h("div.choices", offers), table.refusal(at));
}

/** @param {Table} table @returns {Child} */
function wrongTarget(table) {
  const tool = table.gm && table.view.status !== "opened" && table.view.game.may_retarget && retarget(table);
  return tool && button(tool.label, () => table.use(tool), { kind: "small", icon: tool.icon });
}

/** @type {Panels} */
export default {
  sides: ({ game }) => Object.fromEntries(Object.entries(game.combatants).map(([id, { sheet }]) => [id, sheet.side])),
  nameOf: ({ game }, id) => game.combatants[id]?.sheet.name,
  board,
  results: {
    rolls: ["CheckRolled"],
    outcomes: [
      "DamageApplied",
      "VehicleDamaged",
      "MinionsCounted",
      "CriticalSuffered",
      "Incapacitated",
      "ResolveShifted",
    ],
  },
  tools,
  upkeep: () => import("../upkeep.js"),
  roller: () => import("../roller.js"),
  hasOpenRolls: ({ game }) => Object.keys(game.free_rolls).length > 0,
  help: () => import("./help/topics.js"),
  tips: () => import("./help/tips.js"),
  entersIn: ({ game: { combatants }, round }, who) =>
    combatants[who]?.arriving && !combatants[who].out ? round + 1 : undefined,
  amendments: () => import("./gm/amendments.js"),
  entrance: async () => ({ default: entrance }),
  enter: (sheet) => ({ type: "add_combatant", sheet: /** @type {Sheet} */ (sheet) }),

  prompts(table, prompts) {
    const claims = prompts.filter(({ kind }) => kind === "claim");
    const rest = prompts.filter(({ kind }) => kind !== "claim");
    const mend = wrongTarget(table);
    return [
      claimCard(table, claims),
      rest.map((prompt) =>
        prompt.detail?.type === "spend"
          ? spendCard(table, /** @type {SpendPrompt} */ (prompt))
          : turnCard(table, /** @type {TurnPrompt} */ (prompt)),
      ),
      mend && h("div", mend),
      ["ended", "waiting"].includes(table.view.status) && !table.view.next && afterwards(table),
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
