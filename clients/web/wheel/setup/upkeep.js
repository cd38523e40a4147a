// A character's sheet as its player keeps it between fights, and what they can hand over.
/** @import { Doc, Game, Reference, Scene } from "../types.js" */
/** @import { Item, UpkeepPanels } from "../../types.js" */
import { fold, h, selectField, stepper, within, words } from "../../kit.js";
import { line } from "../fields.js";
import { armorChanges, armorForm, entryOf, suitOf, weaponsForm } from "./gear.js";
import { derived, notesField, part, skills, stats, traitsAndGear } from "./sheet.js";

/** @param {any} weapon An entry, or a known name. @returns {string} */
const nameOf = (weapon) => weapon?.name ?? weapon;

/** The weapon in hand is first. The bare fist is there only if it is that. @param {Game} game @param {string} who */
function weaponsOf({ profiles, fighters, reference }, who) {
  const [{ weapons }, { weapon }] = [profiles[who], fighters[who]];
  const carried = Object.values(weapons).filter(({ name }) => name !== weapon && name !== reference.unarmed);
  return (weapon === reference.unarmed && !carried.length ? [] : [weapons[weapon], ...carried]).map(entryOf);
}

/** Wear is left out, since the server keeps it. @param {Scene} scene @param {string} who @returns {Doc} */
function sheetOf({ view: { game } }, who) {
  const { stats, skills, steel, health, stride, shield, two_weapons, notes, traits, gear, stated } = game.profiles[who];
  const { armor, artha } = game.fighters[who];
  const unworn = Object.entries(armor).map(([place, piece]) => [place, { ...piece, lost: 0 }]);
  return {
    ...{ stats, skills, steel, health, stride, shield, two_weapons, notes, traits, gear, artha },
    ...Object.fromEntries(Object.entries(game.profiles[who]).filter(([figure]) => stated.includes(figure))),
    control: game.profiles[who].player ? "player" : "gm",
    weapons: weaponsOf(game, who),
    armor: suitOf(game.reference, Object.fromEntries(unworn)),
  };
}

/** @param {Doc} sheet */
function inHand(sheet) {
  /** @type {[number, string][]} */
  const names = sheet.weapons.map((/** @type {any} */ each, /** @type {number} */ place) => [place, nameOf(each)]);
  const set = (/** @type {number} */ place) => sheet.weapons.unshift(...sheet.weapons.splice(place, 1));
  return names.length > 1 && selectField("Take in hand", { value: 0, set }, names);
}

/** @type {UpkeepPanels} */
export default {
  parts: { stats: "table", skills: "table", artha: "points", weapons: "named", traits: "lines", gear: "lines" },
  sheet: sheetOf,

  form(sheet, { table, who, fields, game }) {
    /** @type {Reference} */
    const reference = { ...game.reference, fields };
    const profile = game.profiles[who];
    return [
      line(
        Object.entries(fields.Artha).map(([kind, spec]) => stepper(words(kind), within(sheet, "artha", kind), spec)),
      ),
      stats(reference, sheet, profile),
      skills(reference, sheet, table.ask),
      h(
        "div.grid",
        { style: { "--least": "340px", gap: "12px 28px" } },
        part("Weapons", weaponsForm(reference, sheet, profile), inHand(sheet)),
        part("Armor", armorForm(reference, sheet, { wear: false })),
      ),
      traitsAndGear(sheet),
      (table.gm || profile.player) && notesField(sheet),
      fold("Reflexes, Hesitation and tolerances", derived(reference, sheet, profile)),
    ];
  },

  finish({ armor, ...changes }, was, now, table) {
    const pieces = armorChanges(table.view.game.reference, was.armor, now.armor);
    const first = nameOf(now.weapons[0]);
    const takesUpAnother = first && was.weapons.length > 0 && first !== nameOf(was.weapons[0]);
    return {
      ...changes,
      ...(Object.keys(pieces).length && { armor: pieces }),
      ...(takesUpAnother && { weapon: first }),
    };
  },

  items(/** @type {Scene} */ { view: { game } }, who) {
    const [{ weapons, shield, gear = [] }, { weapon, armor }] = [game.profiles[who], game.fighters[who]];
    const worn = Object.entries(armor).filter(([, { dice }]) => dice);
    const placesOf = (/** @type {string} */ name) =>
      worn.flatMap(([place, piece]) => (piece.name === name ? words(place) : [])).join(", ");
    return /** @type {Item[]} */ ([
      ...Object.keys(weapons)
        .filter((item) => item !== game.reference.unarmed)
        .map((item) => ({ kind: "weapon", item, icon: "sword", hint: item === weapon ? "In hand" : "Carried" })),
      ...[...new Set(worn.map(([, { name }]) => name))].map((item) => ({
        kind: "armor",
        item,
        icon: "shield",
        hint: placesOf(item),
      })),
      ...(shield ? [{ kind: "shield", item: "shield", label: "Shield", icon: "shield", hint: `${shield}D` }] : []),
      ...gear.map((item) => ({ kind: "gear", item, icon: "star" })),
    ]);
  },
};
