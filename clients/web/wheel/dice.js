// Six-sided dice, pools and rolls.
/** @import { Outcome, Pool, Reason, Roll, Scene } from "./types.js" */
import { chip, h, plural, words } from "../kit.js";

/** For each face, the cells of a 3 by 3 grid that hold a pip, as an SVG path. */
const PIPS = ["", "4", "08", "048", "0268", "02468", "023568"].map((spots) =>
  [...spots].map((spot) => `M${6 + 4 * (+spot % 3)} ${6 + 4 * Math.floor(+spot / 3)}h0`).join(""),
);

/** A success is filled in. @param {number} face 0 for one not yet thrown. */
export function die(face, won = false) {
  return h(
    "svg.d6",
    { viewBox: "0 0 20 20", class: won && "won", "aria-hidden": true },
    h("rect", { x: 1, y: 1, width: 18, height: 18, rx: 4 }),
    face ? h("path", { d: PIPS[face] }) : h("text", { x: 10, y: 14.5 }, "?"),
  );
}

/** "+2", "−1". @param {number} amount */
export const signed = (amount) => `${amount < 0 ? "−" : "+"}${Math.abs(amount)}`;

/** Where the dice come from, and what stands against them. @param {Scene} scene @param {Pool} pool */
export function poolWords(scene, { dice: [own, ...more], penalties = [], kind }) {
  /** @param {Reason} reason @param {string} unit */
  function part({ rule, amount = 0, note }, unit) {
    const named = rule === "gm_modifier" && note;
    const source = named || scene.view.game.reference.sources[rule] || words(rule).toLowerCase();
    return `${signed(amount)}${unit} ${source}`.replaceAll(" ", "\u00a0");
  }
  const first = `${own.note ?? words(own.rule)}${kind === "unskilled" ? " unskilled" : ""}`;
  return [first, ...more.map((each) => part(each, "D")), ...penalties.map((each) => part(each, " Ob"))].join(", ");
}

/** @param {Pool} pool */
export function poolDice({ size }) {
  return h(
    "span.dice",
    { role: "img", "aria-label": plural(size, "die", "dice") },
    Array.from({ length: size }, () => die(0)),
  );
}

/** @param {Roll} roll */
export function rollDice({ pool, faces, more = [], successes, typed }) {
  const throws = [faces, ...more.map((each) => each.faces)];
  const told = `${throws.map((each) => each.join(" ") || "no dice").join(", then ")}: ${plural(successes, "success", "successes")}`;
  return h(
    "span.dice",
    { role: "img", "aria-label": `${typed ? "Real dice" : "Rolled"} ${told}` },
    throws.map((each, n) => [n > 0 && "+", each.map((face) => die(face, face >= pool.needs))]),
    !faces.length && "no dice",
    typed && chip("real dice"),
  );
}

/** Both sides of a test, in a line. @param {Outcome} outcome @param {string} [cell] */
export function testLine({ roll, against, obstacle, odds }, cell) {
  return h(
    "div.test",
    rollDice(roll),
    h("span.hint", `${odds}% chance`),
    h("span.cell", against ? (cell ?? "vs") : `Ob ${obstacle}`),
    against && rollDice(against),
  );
}
