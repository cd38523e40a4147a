// The key to the narrative dice. Which dice there are, and what is on their faces, comes from the server.
/** @import { Topic } from "../types.js" */
/** @import { Scene } from "./structured/types.js" */
import { h, words } from "../kit.js";
import { die, pool, symbol } from "./dice.js";

/** @type {Record<string, string>} */
const SOURCES = {
  proficiency: "Yellow. Training: an ability die, upgraded.",
  ability: "Green. Natural talent, or skill.",
  boost: "Blue. Something helps, such as aiming.",
  challenge: "Red. Real danger: a difficulty die, upgraded.",
  difficulty: "Purple. How hard the task is.",
  setback: "Black. Something hinders, such as cover.",
};

const SYMBOLS = {
  success: "The check passes if at least one is left. On a hit, each one left adds damage.",
  failure: "Cancels one success.",
  advantage: "Spent on something good, whether or not the check passes.",
  threat: "Cancels one advantage. What is left is spent against the roller.",
  triumph: "A success, and a great boon. The success can be cancelled, but not the boon.",
  despair: "A failure, and a great mishap. The failure can be cancelled, but not the mishap.",
};

/** @param {Scene} scene @returns {Topic[]} */
export function diceKey(scene) {
  const { dice, faces } = scene.view.game.reference;
  return [
    {
      title: "Symbols, and what cancels what",
      items: Object.entries(SYMBOLS).map(([name, meaning]) => [[symbol(name), words(name)], meaning]),
    },
    {
      title: "Each die, and all its faces",
      items: [
        `The story writes a pool with a letter for each die: "ygp" is a yellow, a green and a purple.`,
        ...Object.entries(dice).map(
          ([letter, name]) =>
            /** @type {Topic["items"][number]} */ ([
              [die(letter), `${words(name)} (${letter})`],
              [h("p", SOURCES[name]), pool(letter.repeat(faces[name].length), faces[name])],
            ]),
        ),
      ],
    },
  ];
}
