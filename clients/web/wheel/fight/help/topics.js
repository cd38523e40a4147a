// Help for a Fight!: how an exchange goes, and how to read the board.
/** @import { HelpPanels, Topic } from "../../../types.js" */
/** @import { Scene } from "../types.js" */
import { chip, h, words } from "../../../kit.js";
import { diceKey } from "../../dice-key.js";

/** @type {Topic} */
const EXCHANGE = {
  title: "How an exchange goes",
  items: [
    ["1. Script", "Everyone plans the whole exchange in secret, with one action for each point of Reflexes."],
    [
      "2. Spread",
      "The actions are shared out over three volleys, as evenly as they go. 2·1·1 is two in the first volley, and one " +
        "in each of the others.",
    ],
    ["3. Lock", "Others see that you are ready, and nothing more. You can unlock until the last script is in."],
    [
      "4. Reveal",
      "The volleys turn over one at a time. First actions meet first actions, at the same moment, and then second " +
        "ones meet. An action with nothing opposite it meets no defense.",
    ],
    ["5. Results", "The referee rolls, and applies wounds. It asks you only when a result leaves you a choice."],
    "Then everyone scripts again, until one side is left.",
  ],
};

/** @param {Scene} scene @returns {Topic} */
function cells({ view }) {
  const legend = Object.entries(view.game.reference.legend).sort(([one], [other]) => one.localeCompare(other));
  return {
    title: "The matrix's cells",
    items: [
      "When two actions meet, the matrix has a cell for each of them. It says what that action is tested against.",
      ...legend.map(
        ([cell, meaning]) =>
          /** @type {Topic["items"][0]} */ ([h("span.cell", cell), `${meaning[0].toUpperCase()}${meaning.slice(1)}.`]),
      ),
    ],
  };
}

/** @param {Scene} scene @returns {Topic} */
function marks({ view }) {
  const severities = view.game.reference.severities.map(words).join(", ");
  return {
    title: "The marks on the board",
    items: [
      [
        "The figure",
        "Its weapon is raised in aggressive stance, and held across in defensive. Its numbers are armor dice, and a " +
          "dashed piece is damaged.",
      ],
      ["The drops", `Wounds, from the lightest: ${severities}. A drop fills when one is taken.`],
      ["Three cards", "The volleys: blank while scripting, face down once locked, and face up once played."],
      ["Advantage", "The marker between two foes slides to the one who has the better position."],
      [chip("−1D", "bad", "drop"), "What wounds cost on each roll."],
      [chip("Hesitates 2", "warn", "pause"), "Steel has failed, and that many coming actions are lost."],
      [chip("Down", "bad", "download"), "On the ground. Physical actions are harder until they get up."],
      "Tap a name for the whole sheet.",
    ],
  };
}

/** @type {Topic} */
const FOR_THE_GM = {
  title: "Running a Fight!",
  items: [
    "With several fighters, you script in one grid. A bot can draft a row, and a row can be copied to its group.",
    "You cannot see a player's script. Peek shows it, and tells everyone that you looked.",
    "The scales on a fighter's card open the rulings on that fighter. Rulings, at the top, has those on the whole fight.",
  ],
};

/** @type {HelpPanels} */
export default {
  topics: (scene) => [EXCHANGE, ...(scene.seat === "gm" ? [FOR_THE_GM] : []), marks(scene), cells(scene)],
  dice: diceKey,
};
