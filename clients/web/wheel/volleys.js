// The three volleys of a script, side by side.
/** @import { Child, Scene } from "./types.js" */
import { h } from "../kit.js";

export const VOLLEYS = [1, 2, 3];

/** The volleys that this seat may read and that are not revealed yet, and the standing script.
 * @param {Scene} scene @param {string} who */
export const secretsOf = (scene, who) => scene.view.you.secrets[who] ?? { volleys: {}, standing: [] };

/** @param {(volley: number) => Child} content */
export function volleyCards(content) {
  const volleyCard = (/** @type {number} */ n) =>
    h("div.volley", { role: "group", "aria-label": `Volley ${n}` }, h("p.eyebrow", `Volley ${n}`), content(n));
  return h("div.volleys", VOLLEYS.map(volleyCard));
}
