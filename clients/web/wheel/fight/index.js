// Fight! at the browser table.
/** @import { ChoicePrompt, ForfeitPrompt, Panels, ScriptPrompt, Sheet } from "./types.js" */
import { Awaited } from "../../kit.js";
import { die } from "../dice.js";
import { board } from "./board.js";
import { fightChoiceCard } from "./choices.js";
import { storyLine } from "./clash.js";
import { upshot } from "./results.js";
import { lockedScripts, scriptCard } from "./script/card.js";

/** In milliseconds: a volley's cards turn over, and then each slot's dice are read. */
const DWELL = { reveal: 1400, slot: 2000, perTest: 500, most: 6000 };

/** @type {Awaited<typeof import("./script/grid.js")> | undefined} */
let gridPart;
/** @type {Awaited<typeof import("./script/forfeit.js")> | undefined} */
let forfeitPart;
const grid = () => (gridPart ??= new Awaited(import("./script/grid.js")));
const forfeit = () => (forfeitPart ??= new Awaited(import("./script/forfeit.js")));

/** @type {Panels} */
export default {
  plotted: ["Dice lost", "hesitation"],
  board,
  event: storyLine,
  results: {
    rolls: ["ActionResolved", "CheckResolved", "FreeTestRolled"],
    outcomes: ["ArmorTested", "DamageApplied", "LockChanged", "FighterOut"],
  },
  face: (_die, value) => die(value),
  enter: (sheet) => ({ type: "add_combatant", sheet: /** @type {Sheet} */ (sheet) }),
  forGm: () => import("./gm/tools.js"),
  upkeep: () => import("../setup/upkeep.js"),
  roller: () => import("../roller.js"),
  hasOpenRolls: ({ game }) => Object.keys(game.free_rolls).length > 0,
  amendments: () => import("./gm/amendments.js"),
  entrance: () => import("./gm/entrance.js"),
  help: () => import("./help/topics.js"),
  tips: () => import("./help/tips.js"),
  entersIn({ game: { fighters, exchange } }, who) {
    const { enters, out } = fighters[who];
    return !out && enters > Math.max(exchange, 1) ? enters : undefined;
  },

  prompts(table, prompts) {
    const about = (/** @type {string} */ type) => prompts.filter(({ detail }) => detail?.type === type);
    const scripts = /** @type {ScriptPrompt[]} */ (about("script"));
    const forfeits = /** @type {ForfeitPrompt[]} */ (about("forfeit"));
    return [
      table.prompts.length > 0 && upshot(table),
      about("choice").map((prompt) => fightChoiceCard(table, /** @type {ChoicePrompt} */ (prompt))),
      forfeits.length > 0 && forfeit().show(({ forfeitCard }) => forfeitCard(table, forfeits)),
      scripts.length > 1
        ? grid().show(({ scriptGrid }) => scriptGrid(table, scripts))
        : scripts.map((prompt) => scriptCard(table, prompt)),
      lockedScripts(table),
    ];
  },

  dwell({ events }) {
    const has = (/** @type {string} */ type) => events.some((event) => event.type === type);
    if (has("PlayedAgain")) return 0;
    const tests = events.filter((event) => "outcome" in event).length;
    if (has("SlotResolved") || has("HitLanded")) return Math.min(DWELL.slot + DWELL.perTest * tests, DWELL.most);
    return has("VolleyBegan") ? DWELL.reveal : 0;
  },
};
