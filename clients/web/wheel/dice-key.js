// The key to Burning Wheel's dice. Its figures are this table's own, house rules included.
/** @import { Topic } from "../types.js" */
/** @import { Scene } from "./types.js" */
import { h } from "../kit.js";
import { die } from "./dice.js";

/** In the order of `success_on`. */
const SHADES = ["B, black", "G, gray", "W, white"];
const FACES = [1, 2, 3, 4, 5, 6];

/** @param {number} needs */
function facesThatSucceed(needs) {
  const told = { role: "img", "aria-label": `${needs} or more succeeds` };
  return h(
    "span.dice",
    told,
    FACES.map((face) => die(face, face >= needs)),
  );
}

/** @param {Scene} scene @returns {Topic[]} */
export function diceKey(scene) {
  const { success_on, open_on } = scene.view.game.reference.options;
  const opening = open_on < 6 ? `${open_on} or 6` : "6";
  return [
    {
      title: "Shades and successes",
      items: [
        "A rating such as B4 is a shade and a number of dice. The shade says which faces are successes, and those are " +
          "drawn filled in.",
        ...SHADES.map((shade, n) => /** @type {Topic["items"][0]} */ ([shade, facesThatSucceed(success_on[n])])),
      ],
    },
    {
      title: "Tests",
      items: [
        ["Ob 2", "The obstacle: it takes two successes to pass. Any more are extra, and buy a better result."],
        ["vs", "Both sides roll, and the one with more successes wins by the difference. A tie favors the defense."],
        ["+1D", "One more die. Wounds take dice away."],
        ["+1 Ob", "One more success is needed. In a versus test, one is taken off your total."],
      ],
    },
    {
      title: "Open-ended rolls",
      items: [
        [
          h("span.dice", { role: "img", "aria-label": "A 6 adds a die" }, die(6, true), "+", die(0)),
          `Each ${opening} adds a die, which can add another. The added dice stand after a plus sign.`,
        ],
        "Steel is always open-ended. A Fate point makes another roll so, after it is thrown.",
      ],
    },
  ];
}
