// Where the GM puts a combatant, and where and when a newcomer enters.
/** @import { Child, Doc, RuleSet, Scene, Sheet, Tool } from "../types.js" */
/** @import { Entrance } from "../../../types.js" */
import { h, numberField, segmented, selectField, words } from "../../../kit.js";
import { named, rangesFrom, sideOf, standing } from "../people.js";
import { reason } from "./adjust.js";

/** @typedef {{ id: string, side: string, hidden?: boolean }} Who */
/** @typedef {{ where: string, target: string, at: [number, number] }} Spot `where` is a band, "square", or "" for with their side. */

/** In a chase everyone is with their side, and in a debate nobody has a range. @param {Scene} scene */
export const hasPlaces = ({ view: { game } }) => game.reference.kinds_with_range.includes(game.kind) && !game.chase;

/** Whom a range can be from, foes first. @param {Scene} scene @param {Who} who */
function landmarks(scene, { id, side }) {
  const withThem = Object.values(scene.view.game.vehicles).find(({ sheet }) => sheet.aboard.includes(id))?.sheet.aboard;
  const isFoe = (/** @type {string} */ other) => Number(sideOf(scene, other) !== side);
  return standing(scene, id)
    .filter((other) => !withThem?.includes(other))
    .sort((one, other) => isFoe(other) - isFoe(one));
}

/** @param {Scene} scene @param {Who} who @param {boolean} isNew @returns {[string, string][]} */
function placesFor(scene, who, isNew) {
  const { grid, reference } = scene.view.game;
  const bands = landmarks(scene, who).length ? reference.bands.filter((band) => band !== "engaged" || !who.hidden) : [];
  return /** @type {[string, string][]} */ ([
    ...(isNew ? [["", "With their side"]] : []),
    ...(grid ? [["square", "On a square"]] : []),
    ...bands.map((band) => [band, band === "engaged" ? "Engaged" : `${words(band)} range`]),
  ]);
}

/** What has been chosen, as far as it still can be, and otherwise where they stand now.
 * @param {Scene} scene @param {Who} who @param {boolean} isNew @param {Doc} chosen @returns {Spot} */
function spotOf(scene, who, isNew, chosen) {
  const { combatants, grid } = scene.view.game;
  const [others, places] = [landmarks(scene, who), placesFor(scene, who, isNew).map(([place]) => place)];
  const target = others.includes(chosen.target) ? chosen.target : others[0];
  const usual = isNew ? "" : grid ? "square" : (rangesFrom(scene, who.id)[target] ?? "short");
  const ally = Object.values(combatants).find(({ sheet, hidden }) => sheet.side === who.side && !hidden);
  const [x, y] = (isNew ? ally : combatants[who.id])?.at ?? [0, 0];
  return { where: places.includes(chosen.where) ? chosen.where : usual, target, at: [chosen.x ?? x, chosen.y ?? y] };
}

/** @param {Scene} scene @param {Who} who @param {boolean} isNew @param {Doc} chosen @param {(changes: Doc) => void} choose
 * @returns {Child} */
function placeFields(scene, who, isNew, chosen, choose) {
  const { where, target, at } = spotOf(scene, who, isNew, chosen);
  const bound = (/** @type {string} */ key, /** @type {any} */ value) => ({
    value,
    set: (/** @type {unknown} */ to) => choose({ [key]: to ?? null }),
  });
  /** @param {string} label @param {"x" | "y"} axis @param {number} value */
  function coordinate(label, axis, value) {
    const [min, max] = scene.view.game.reference.bounds.combatant[axis];
    return numberField(label, bound(axis, chosen[axis] === null ? undefined : value), { min, max, placeholder: value });
  }
  return [
    selectField("Where", bound("where", where), placesFor(scene, who, isNew)),
    where === "square"
      ? [coordinate("Square across", "x", at[0]), coordinate("Square down", "y", at[1])]
      : where &&
        selectField(
          where === "engaged" ? "With" : "From",
          bound("target", target),
          named(scene, landmarks(scene, who)),
        ),
  ];
}

/** @param {Scene} scene @param {string} combatant @returns {Tool<Doc> | false} */
export function placeTool(scene, combatant) {
  const cardNow = () => scene.view.game.combatants[combatant];
  const who = () => ({ id: combatant, side: sideOf(scene, combatant), hidden: cardNow()?.hidden });
  const spot = (/** @type {Doc} */ draft) => spotOf(scene, who(), false, draft);
  if (!hasPlaces(scene) || !placesFor(scene, who(), false).length) return false;
  return {
    label: scene.view.game.grid ? "Range or square" : "Range",
    icon: "target",
    hint: "Put them elsewhere. It is no Move.",
    reason,
    verb: "Put them there",
    form: (draft) =>
      h(
        "div.wrap.fields",
        placeFields(scene, who(), false, draft, (to) => Object.assign(draft, to)),
      ),
    unchanged(draft) {
      const { where, target, at } = spot(draft);
      if (!cardNow() || where === "square") return !cardNow() || String(at) === String(cardNow().at);
      return (
        !target || where === (cardNow().engaged.includes(target) ? "engaged" : rangesFrom(scene, combatant)[target])
      );
    },
    command(draft) {
      const { where, target, at } = spot(draft);
      return {
        type: "place",
        combatant,
        ...(where === "square" ? { at } : { target, band: /** @type {any} */ (where) }),
      };
    },
  };
}

/** @param {Scene} scene */
const isMidRound = ({ view }) => view.status === "playing" && view.round > 0;

/** @param {Scene} scene @param {string} combatant @returns {Tool | false} */
export function entryTool(scene, combatant) {
  const { arriving, acted, out, hidden } = scene.view.game.combatants[combatant];
  if (!isMidRound(scene) || out || hidden || (acted && !arriving) || scene.view.game.turn?.combatant === combatant)
    return false;
  const about = arriving
    ? { label: "Enter now", icon: "play", hint: "They get a turn in this round." }
    : { label: "Wait a round", icon: "clock", hint: "They have no turn until the next round." };
  return {
    ...about,
    reason,
    command: () => ({ type: "set_entry", combatant, enters: arriving ? "now" : "next_round" }),
  };
}

/** @type {Entrance<RuleSet>} */
export default {
  fields(table, sheet, chosen, choose) {
    const enters = { value: chosen.enters ?? "next_round", set: (/** @type {string} */ to) => choose({ enters: to }) };
    const fields = [
      hasPlaces(table) &&
        !table.view.party_table &&
        placeFields(table, /** @type {Who} */ (sheet), true, chosen, choose),
      isMidRound(table) &&
        segmented("First turn", enters, [
          ["next_round", "Next round"],
          ["now", "This round"],
        ]),
    ];
    return fields.some(Boolean) && fields;
  },

  command(table, sheet, chosen) {
    const { where, target, at } = spotOf(table, /** @type {Who} */ (sheet), true, hasPlaces(table) ? chosen : {});
    return {
      type: "add_combatant",
      sheet: /** @type {Sheet} */ (where === "square" ? { ...sheet, at } : sheet),
      ...(where && where !== "square" && { target, band: /** @type {any} */ (where) }),
      ...(isMidRound(table) && { enters: chosen.enters }),
    };
  },
};
