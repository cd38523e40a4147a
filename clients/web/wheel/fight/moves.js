// How an action is named and drawn.
/** @import { Child, Forecast, Move, Scene } from "./types.js" */
import { h, icon, spoken, words } from "../../kit.js";
import { secretsOf, volleyCards } from "../volleys.js";

export const CHAIN = "M8 8a4 4 0 0 0 0 8h2a4 4 0 0 0 0-8zM14 8a4 4 0 0 0 0 8h2a4 4 0 0 0 0-8z";

/** @type {Record<string, string>} */
const GLYPHS = {
  strike: "sword",
  great_strike: "M20 4h-4l-8 9 3 3 9-8zM6 11l7 7M9.5 14.5L4 20M4 8q2-4 6-5M16 20q4-2 5-6",
  block_and_strike: "M3 9h11v6q0 4-5.5 6Q3 19 3 15zM14 10l7-7M17 3h4v4",
  lock: CHAIN,
  push: "M3 12h12M11 7l5 5-5 5M20 4v16",
  throw: "M3 15C5 3 18 3 18 15M14 12l4 4 4-4M11 20h11",
  charge: "M5 6l6 6-6 6M13 6l6 6-6 6",
  beat: "M4 20L20 4M5 5l7 7M16 13l4 1M13 16l1 4",
  disarm: "M9 3v12l2 5 2-5V3M6 7h10M19 12v7M17 17l2 2 2-2",
  block: "shield",
  avoid: "M7 21c0-9 12-7 12-17M15 7l4-4 3 5M2 9h7",
  counterstrike: "undo",
  assess: "eye",
  change_stance: "swap",
  disengage: "M10 4h10v16H10M15 12H3M7 8l-4 4 4 4",
  draw_weapon: "M12 21V8M8 8h8M12 8V3M9 14v7h6v-7",
  feint: "M4 20l7-7-3-5 11-4M15 2l5 2-3 4M15 15h.01M19 19h.01",
  physical_action: "star",
  command: "flag",
  get_up: "upload",
  intimidate: "bolt",
  wait: "clock",
};

/** @param {string} action */
export const glyph = (action) => icon(GLYPHS[action] ?? "star");

/** An action, or a column of the matrix. @param {Scene} scene @param {string} key */
export const title = (scene, key) => scene.view.game.reference.actions[key]?.name ?? words(key);

/** The class that colours an action by its category. @param {Scene} scene @param {string} action */
export const tint = (scene, action) => `as-${scene.view.game.reference.actions[action]?.category}`;

/** @param {Scene} scene @param {Move} move */
const nameOf = (scene, move) => (move.tackle ? "Tackle" : title(scene, move.action));

/** All but its name. In a duel the target goes without saying. @param {Scene} scene @param {Move} move */
function notesOf(scene, { target, stance, weapon, what, cost = 1, part = 1 }) {
  const crowded = Object.keys(scene.view.game.fighters).length > 2;
  const whom = crowded && target && scene.name(target);
  const notes = [whom, stance, weapon, what, cost > 1 && `${part} of ${cost}`];
  return notes.filter(Boolean).join(", ");
}

/** @param {Scene} scene @param {Move} move */
export const moveWords = (scene, move) => [nameOf(scene, move), notesOf(scene, move)].filter(Boolean).join(", ");

/** @param {Scene} scene @param {Move} move @param {string} [notes] */
export function moveFace(scene, move, notes = notesOf(scene, move)) {
  const persona = move.persona ? h("small", spoken(", with "), `${move.persona} Persona`) : null;
  return [glyph(move.action), h("span", h("b", nameOf(scene, move)), notes && h("small", notes), persona)];
}

/** Why an action is lost or barred, or what will follow from it. @param {Child} words */
export const cause = (words) => words && h("small.cause", words);

/** @typedef {{ move: Move } & Forecast} Coming An action as it will be played, and what will become of it. */

/** @param {Move} move @param {Forecast} [forecast] @returns {Coming} */
export const coming = (move, forecast) => ({ ...forecast, move: { ...move, target: forecast?.target ?? move.target } });

/** The volleys that this seat may read and that are still to be revealed, by number.
 * @param {Scene} scene @param {string} who @returns {Record<string, Coming[]>} */
export function comingOf(scene, who) {
  const forecast = scene.view.you.secrets[who]?.forecast;
  const volleys = Object.entries(secretsOf(scene, who).volleys);
  return Object.fromEntries(
    volleys.map(([n, moves]) => [n, moves.map((move, at) => coming(move, forecast?.[n]?.[at]))]),
  );
}

/** @param {Scene} scene @param {Coming} action */
const readOnlySlot = (scene, { move, instead, note }) =>
  h("div.slot", { class: [tint(scene, move.action), instead && "lost"] }, moveFace(scene, move), cause(note));

/** A script that is only to be read. @param {Scene} scene @param {Move[][]} volleys */
export const scriptCards = (scene, volleys) =>
  volleyCards((n) => volleys[n - 1]?.map((move) => readOnlySlot(scene, { move })));

/** What is still secret of a fighter's script, as it will be played. @param {Scene} scene @param {string} who */
export function sealedCards(scene, who) {
  const volleys = comingOf(scene, who);
  return volleyCards((n) => volleys[n]?.map((action) => readOnlySlot(scene, action)) ?? h("p.hint", "Revealed"));
}
