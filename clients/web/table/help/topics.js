// The help that holds under every rule set.
/** @import { Topic } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { icon } from "../../kit/icons.js";

/** @param {string} name @param {string} label */
const control = (name, label) => [icon(name), label];

/** @param {Session} table @returns {Topic} */
function whereThingsAre({ live, rules }) {
  return {
    title: "Where things are",
    items: [
      "The strip under the title says whose move it is, and turns gold on yours. What you must answer stands right " +
        "below it, and the board below that.",
      [control("book", "Story"), "All that has happened, with the chat. On a phone it has a tab of its own."],
      [control("why", "Why?"), "Tap any line of the story for its dice, its sums and its rules."],
      [control("people", "Who is here"), "At the strip's right end. It shows whom the table is waiting for."],
      Boolean(live) && [
        control("undo", "Take back"),
        "In the strip, while your last move has rolled no dice and revealed nothing.",
      ],
      Boolean(live && rules.roller) && [
        control("dice", "Free roll"),
        "In the strip. It rolls a skill or a bare pool at any time.",
      ],
      [
        control("menu", "Menu"),
        live
          ? "Replay, standing orders that answer small questions for you, and your link for another device."
          : "Replay, the chronicle, and a check of the dice.",
      ],
    ],
  };
}

/** @param {Session} table @returns {Topic} */
function disagreeing({ nobodyRules }) {
  return {
    title: "If a result looks wrong",
    items: [
      "Open its Why? first. Try a correction shows what a change would have done, and plays nothing.",
      nobodyRules
        ? "A bot is the GM here. It plays the foes and makes no rulings, so every result and every refusal stands."
        : "Challenge sends the line to the GM, who upholds it, corrects it or goes back. Where the rules refuse a move " +
          "and the GM may allow it, the refusal has a button that asks.",
    ],
  };
}

/** @returns {Topic} */
function runningIt() {
  return {
    title: "Running the table",
    items: [
      [control("link", "Invite"), "One link for the whole group. Each player picks a character from it."],
      [
        control("scales", "Rulings"),
        "Change a combatant or the scene, add combatants, rewind, or end it. Each ruling goes into the story.",
      ],
      [
        control("people", "Someone is away"),
        "Who is here, then Seat: move on without them, act for them, or let a bot play.",
      ],
      [
        control("flag", "A challenge"),
        "It appears above your prompts. Uphold the result, correct it with the same dice, or rewind.",
      ],
      [
        control("next", "Afterwards"),
        "Next encounter takes the party on with its wounds. Rematch plays this one again, and leaves the party as it is.",
      ],
    ],
  };
}

/** @param {Session} table @returns {Topic[]} */
export function generalTopics(table) {
  if (!table.live) return [whereThingsAre(table)];
  return [whereThingsAre(table), table.gm ? runningIt() : disagreeing(table)];
}
