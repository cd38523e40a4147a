// The dice and their symbols, which are our own. Good dice are pale and bad ones dark, and each size has its shape.
/** @import { Child, Dice } from "./structured/types.js" */
import { chip, h, percent, plural, words } from "../kit.js";

const HEXAGON = "M20 1.5l17 9.3v18.4l-17 9.3-17-9.3V10.8z";
const DIAMOND = "M20 .8L39.2 20 20 39.2.8 20z";
const SQUARE = "M5 5h30v30H5z";
/** @type {Record<string, [name: string, shape: string]>} */
const DICE = {
  y: ["proficiency", HEXAGON],
  g: ["ability", DIAMOND],
  b: ["boost", SQUARE],
  r: ["challenge", HEXAGON],
  p: ["difficulty", DIAMOND],
  k: ["setback", SQUARE],
};
/** Each is drawn about the origin, 12 units across. @type {Record<string, string>} */
const SYMBOLS = {
  success: "M-6 0l2-2 2.2 2.2L4-5.5l2 2-7.8 8z",
  failure: "M-5-3l2-2 3 3 3-3 2 2-3 3 3 3-2 2-3-3-3 3-2-2 3-3z",
  advantage: "M0-5.5L5.5 4.5h-11z",
  threat: "M0 5.5L5.8-5H-5.8zM0 1.4L2.4-3h-4.8z",
  triumph: "M0-6.5l1.9 4.2 4.6.5-3.4 3.1.9 4.5L0 3.5l-4 2.3.9-4.5-3.4-3.1 4.6-.5z",
  despair: "M0-6a6 6 0 1 0 0 12A6 6 0 0 0 0-6zM-4-1.2h8v2.4h-8z",
};
/** The symbols on each face, by the face's id. @type {Record<string, string[]>} */
const FACES = {
  S: ["success"],
  A: ["advantage"],
  F: ["failure"],
  T: ["threat"],
  SS: ["success", "success"],
  SA: ["success", "advantage"],
  AA: ["advantage", "advantage"],
  FF: ["failure", "failure"],
  FT: ["failure", "threat"],
  TT: ["threat", "threat"],
  Triumph: ["triumph"],
  Despair: ["despair"],
};

/** @param {string} name */
export const letterOf = (name) => Object.keys(DICE).find((letter) => DICE[letter][0] === name);

/** @param {string} letter @param {string} [face] Left out before it is thrown. */
export function die(letter, face) {
  const [name, shape] = DICE[letter];
  const marks = FACES[face ?? "blank"] ?? [];
  const at = marks.length > 1 ? ["translate(14 20)", "translate(26 20)"] : ["translate(20 20) scale(1.45)"];
  const label = face ? `${name}: ${marks.join(" and ") || "blank"}` : name;
  return h(
    "svg.st-die",
    { viewBox: "0 0 40 40", class: `st-${letter}`, role: "img", "aria-label": label },
    h("title", label),
    h("path.st-body", { d: shape }),
    marks.map((mark, place) => h("path", { d: SYMBOLS[mark], transform: at[place] })),
  );
}

/** @param {string} letters @param {string[]} [faces] */
export function pool(letters, faces) {
  return h(
    "span.st-pool",
    { "data-pool": letters, class: faces && "st-thrown" },
    [...letters].map((letter, place) => die(letter, faces?.[place])),
  );
}

/** @param {string} name */
export function symbol(name) {
  return h("svg.st-symbol", { viewBox: "-7 -7 14 14", "aria-hidden": true }, h("path", { d: SYMBOLS[name] }));
}

/** So many of a symbol, drawn and in words. @param {string} name @param {number} count @returns {Child} */
export function tally(name, count) {
  const rare = { triumph: "Triumph", despair: "Despair" }[name];
  const tone = rare === "Triumph" ? "warn" : name === "advantage" ? "good" : "bad";
  return count > 0 && h("span.chip", { class: tone }, symbol(name), rare ? plural(count, rare) : `${count} ${name}`);
}

/** A check in the story, with its dice. @param {{ pool: string, faces: string[], typed?: boolean }} check
 * @param {string} text @param {Child} [beside] */
export function thrown(check, text, beside) {
  const dice = pool(check.pool, check.faces);
  return [h("p", text), beside ? h("div.spread.st-keyed", dice, beside) : dice, check.typed && chip("real dice")];
}

/** @param {number} amount @param {string} of */
function contribution(amount, of) {
  const letter = letterOf(of);
  if (letter && amount > 0) return pool(letter.repeat(amount));
  const isAdded = letter || of in SYMBOLS;
  return h("b", isAdded ? `${amount > 0 ? "+" : ""}${amount} ${of}` : `${words(of).toLowerCase()} ${amount}`);
}

/** A pool that is about to be rolled: its dice, their odds, and where each comes from. @param {Dice} dice */
export function weighed({ pool: letters, sources, odds }) {
  const reasons = [...new Set(sources.map(([, , why]) => why))];
  const chances = /** @type {const} */ (["advantage", "threat", "triumph", "despair"]).filter((name) => odds[name] > 0);
  return h(
    "div.st-weighed",
    h("div.spread", pool(letters), h("p.st-odds", h("b", percent(odds.success)), "to pass")),
    h(
      "ul.st-sources",
      reasons.map((reason) => {
        const parts = sources.filter(([, , why]) => why === reason).map(([amount, of]) => contribution(amount, of));
        return h("li.spread", h("span", reason), h("span.wrap", parts));
      }),
    ),
    h(
      "p.wrap.st-chances",
      chances.map((name) => h("span", symbol(name), `${percent(odds[name])} ${name}`)),
    ),
  );
}
