// All that is known of one fighter.
/** @import { Scene } from "./types.js" */
import { button, h, openSheet, upkeepButtons } from "../../kit.js";
import { characterSheet, part } from "../character.js";
import { secretsOf, VOLLEYS } from "../volleys.js";
import { conditions } from "./figure.js";
import { scriptCards, sealedCards } from "./moves.js";
import { openMore } from "./script/more.js";

/** @param {Scene} scene @param {string} who */
export function openFighter(scene, who) {
  openSheet(scene.name(who), () => {
    const { profiles, fighters, tempos, reference } = scene.view.game;
    if (!profiles[who]) return h("p", "They have left the encounter.");
    const { notes, player } = profiles[who];
    const sealed = Object.values(secretsOf(scene, who).volleys);
    const whole = sealed.length === VOLLEYS.length;
    return [
      upkeepButtons(scene, who),
      h("div.wrap", conditions(scene, who)),
      sealed.length > 0 && part("This exchange, still secret", sealedCards(scene, who)),
      characterSheet(reference, profiles[who], fighters[who]),
      tempos[who].last.length > 0 && part("Last exchange", scriptCards(scene, tempos[who].last)),
      notes && part(player ? "Notes" : "The GM's notes", h("p", notes)),
      scene.live &&
        scene.view.control[who] === scene.seat &&
        !fighters[who].out &&
        button(
          "Flee, surrender and standing script",
          () => scene.live && openMore(scene.live, who, whole ? sealed : null),
          { icon: "more" },
        ),
    ];
  });
}
