// Help for a structured encounter: how a round and a turn go, and how to read the board.
/** @import { HelpPanels, Topic } from "../../../types.js" */
/** @import { Scene } from "../types.js" */
import { chip, icon } from "../../../kit.js";
import { diceKey } from "../../dice-key.js";

/** @type {Topic} */
const TURN = {
  title: "How a turn goes",
  items: [
    ["1. The slot", "Initiative gives each side slots. Anyone of that side who has not acted can take its next one."],
    [
      "2. Maneuvers",
      "Small moves, such as aiming, drawing or taking cover. One is free, and the card says what another would cost.",
    ],
    [
      "3. The action",
      "An attack or a skill check, before or after a maneuver. You see its dice and odds before you roll.",
    ],
    [
      "4. Spending",
      "Whoever rolled spends the advantage and Triumphs. The GM spends every roll's threat and Despairs.",
    ],
    ["5. The end", "End the turn, and the next slot opens. When all are used, a new round begins in the same order."],
  ],
};

/** @param {Scene} scene @returns {Topic} */
function marks({ view }) {
  return {
    title: "The marks on the board",
    items: [
      ["The shields", "This round's slots, in order, each in its side's color. One with a number is not taken yet."],
      [
        "Wounds",
        "The bar fills toward the threshold. Past it, they are out. A group of minions loses members as it fills.",
      ],
      ["Strain", "Effort and stress. It pays for extras in a turn. Rivals and minions take it as wounds."],
      ["Soak", "Taken off the damage of each hit."],
      ["Defense 1/0", "Setback dice on attacks against them: in melee, and at range."],
      [
        chip("With …", "accent", "sword"),
        `Engaged. From the nearest, the ranges are ${view.game.reference.bands.join(", ")}.`,
      ],
      [chip("An injury", "bad", "drop"), "A critical injury. A yellow mark is an effect that will pass."],
      [
        [icon("star"), "Story points"],
        "One upgrades your next check, or makes a foe's harder. It then goes to the other side.",
      ],
      "Tap a name for the whole sheet, and to spend a story point.",
    ],
  };
}

/** @type {Topic} */
const FOR_THE_GM = {
  title: "Running an encounter",
  items: [
    "You take the foes' slots, and spend all threat: the players' and your own.",
    "A hidden combatant is on your board alone, and its turns hold nobody up. Acting on someone else reveals it.",
    "The scales on a card open the rulings on that combatant. Rulings, at the top, has those on the whole scene.",
  ],
};

/** @type {HelpPanels} */
export default {
  topics: (scene) => [TURN, ...(scene.seat === "gm" ? [FOR_THE_GM] : []), marks(scene)],
  dice: diceKey,
};
