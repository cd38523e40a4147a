// The tips of a first structured encounter. Each is picked by what is on the screen, so they keep in step with play.
/** @import { Tip } from "../../../types.js" */
/** @import { Table } from "../types.js" */

const WHY = ".story .entry:last-of-type > .button, .tabs .button:last-child";

/** @param {Table} table @param {number} lesson @returns {Tip} */
export default function tip({ prompts, view }, lesson) {
  const asked = prompts.find(({ hidden }) => !hidden);
  if (!asked)
    return {
      text: "The sides take turns, in the order of the shields on the board. Yours will come.",
      about: ".st-slots",
    };
  if (asked.kind === "claim") {
    return {
      text: "Initiative gives slots to sides, not to people. This one is your side's, so any of you can take it.",
    };
  }
  if (asked.detail?.type === "spend") {
    return {
      text: "Failures cancel successes, and threat cancels advantage. The symbols that are left can be spent, hit or miss.",
    };
  }
  const hasActed = view.game.turn?.actions === 0;
  if (lesson > 1) {
    return hasActed
      ? { text: "Play on until the scene is decided. Help, in the menu, has the rest, and a key to the dice." }
      : {
          text: "Wondering what just happened? Tap any line of the story to ask Why? It shows every die and rule.",
          about: WHY,
        };
  }
  return hasActed
    ? {
        text: "Failures cancel successes, and one success left passes. Threat cancels advantage. End the turn when you are done.",
      }
    : {
        text: "A turn is one action and a free maneuver, in any order. Pale dice help your roll, and dark ones hinder it.",
      };
}
