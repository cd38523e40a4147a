// The GM's rulings on a character's sheet and gear. Each sends only what was changed, laid over what is there by then.
/** @import { Doc, Table } from "./types.js" */
import { bind, fold, h, selectField, skillName, stepper, textField, words } from "../kit.js";
import { changedFields, same } from "../kit.js";
import { line, over, ratingField } from "./fields.js";
import { typed } from "./rulings.js";
import { armorChanges, armorForm, entryOf, suitOf, weaponsForm } from "./setup/gear.js";

/** One of the encounter's sides, or a new one. @param {Table} table @param {string} who @param {Doc} draft */
function sideFields(table, who, draft) {
  const { profiles } = table.view.game;
  const side = over(draft.edits, profiles[who], "side");
  const sides = new Set([
    ...Object.values(profiles).map((each) => each.side),
    ...(draft.isNewSide ? [] : [side.value]),
  ]);
  /** @type {[string, string][]} */
  const options = [...sides].map((each) => [each, words(each)]);
  /** @param {string} chosen */
  function set(chosen) {
    draft.isNewSide = !chosen;
    side.set(chosen);
  }
  return [
    selectField("Side", { value: draft.isNewSide ? "" : side.value, set }, [...options, ["", "A new side"]]),
    draft.isNewSide && textField("The new side", side, { required: true, maxlength: 80 }),
  ];
}

export const RESTAT = typed({
  label: "Change the sheet",
  icon: "edit",
  hint: "Name, side, stats, skills and tolerances.",
  reason: "The GM's ruling.",
  /** @returns {Doc} */
  initial: () => ({ edits: {}, stats: {}, skills: {}, tolerances: {}, skill: "", rating: "B3" }),
  form(draft, table, who) {
    const { reference, profiles } = table.view.game;
    const profile = profiles[who];
    const own = (/** @type {string} */ key) => over(draft.edits, profile, key);
    /** @param {"stats" | "skills"} part */
    const ratings = (part) =>
      Object.keys(profile[part]).map((key) =>
        ratingField(reference, skillName(key), over(draft[part], profile[part], key), { required: true }),
      );
    const tolerance = (/** @type {string} */ severity, /** @type {number} */ n) =>
      ratingField(reference, words(severity), over(draft.tolerances, profile.tolerances, n), { required: true });
    return [
      line(textField("Name", own("name"), { required: true, maxlength: 80 }), sideFields(table, who, draft)),
      h(
        "div.ratings",
        ratings("stats"),
        ["steel", "reflexes"].map((key) => ratingField(reference, words(key), own(key), { required: true })),
        ratingField(reference, "Health", own("health"), { required: Boolean(profile.health) }),
        ratings("skills"),
      ),
      line(
        textField("New skill", bind(draft, "skill"), { maxlength: 60 }),
        ratingField(reference, "Its rating", bind(draft, "rating"), { required: true }),
      ),
      line(["hesitation", "stride"].map((key) => stepper(words(key), own(key), reference.fields.Adjust[key]))),
      fold("Tolerances", h("div.ratings", reference.severities.map(tolerance))),
    ];
  },
  unchanged: ({ edits, stats, skills, tolerances, skill }) =>
    ![edits, stats, skills, tolerances].some(hasAny) && !skill.trim(),
  command({ edits, stats, skills, tolerances, skill, rating }, table, who) {
    const allSkills = { ...skills, ...(skill.trim() && { [skill.trim()]: rating }) };
    // The command sets all six, so those that were not touched are sent as they are now.
    const allSix = Object.assign([...table.view.game.profiles[who].tolerances], tolerances);
    return {
      type: "adjust",
      ...edits,
      ...(hasAny(stats) && { stats }),
      ...(hasAny(allSkills) && { skills: allSkills }),
      ...(hasAny(tolerances) && { tolerances: allSix }),
    };
  },
});

/** @param {Doc} table */
const hasAny = (table) => Object.keys(table).length > 0;

/** @param {any} weapon An entry, or a known name. @returns {string} */
const nameOf = (weapon) => weapon?.name ?? weapon;

/** As an encounter file would hold it. The weapon in hand is first, and the bare fist is there only if it is that.
 * @param {Table} table @param {string} who @returns {Doc} */
function gearOf(table, who) {
  const { profiles, fighters, reference } = table.view.game;
  const [{ skills, weapons, shield, two_weapons }, { weapon, armor }] = [profiles[who], fighters[who]];
  const carried = Object.values(weapons).filter(({ name }) => name !== weapon && name !== reference.unarmed);
  const entries = [weapons[weapon], ...carried].map(entryOf);
  return { skills, weapons: entries, armor: suitOf(reference, armor), shield, two_weapons };
}

/** The form's changes to the list, made to the weapons that the fighter has now.
 * @param {Doc[]} was @param {any[]} now @param {Doc[]} present */
function weaponsAfter(was, now, present) {
  const edited = now.flatMap((entry) =>
    was.some((each) => same(each, entry)) ? present.filter(({ name }) => name === entry.name) : [entry],
  );
  const inTheForm = [...was, ...now].map(nameOf);
  return [...edited, ...present.filter(({ name }) => !inTheForm.includes(name))];
}

/** The pieces that differ. One that stays the same armor keeps the wear that it has taken meanwhile.
 * @param {Table} table @param {string} who @param {Doc} was @param {Doc} now */
function armorAfter(table, who, was, now) {
  const { reference, fighters } = table.view.game;
  const [before, after] = [armorChanges(reference, {}, was), armorChanges(reference, was, now)];
  for (const [place, piece] of Object.entries(after)) {
    const { left, ...present } = fighters[who].armor[place] ?? {};
    if (!piece.name || piece.name !== before[place]?.name) continue;
    const edits = changedFields(before[place], piece).map((field) => [field, piece[field]]);
    after[place] = { ...present, ...Object.fromEntries(edits) };
  }
  return after;
}

export const REARM = typed({
  label: "Change the gear",
  icon: "shield",
  hint: "Weapons, armor and shield.",
  reason: "Their gear changes.",
  initial: (table, who) => ({ was: gearOf(table, who), now: gearOf(table, who) }),
  form({ now }, table, who) {
    const { profiles, reference } = table.view.game;
    return [
      h("h3", "Weapons"),
      weaponsForm(reference, now, profiles[who]),
      h("h3", "Armor"),
      armorForm(reference, now),
    ];
  },
  unchanged: ({ was, now }) => same(was, now),
  command({ was, now }, table, who) {
    const { profiles, reference } = table.view.game;
    const given = Object.fromEntries(changedFields(was, now).map((field) => [field, now[field]]));
    const inHand = nameOf(now.weapons[0]) ?? reference.unarmed;
    if (inHand !== was.weapons[0].name) given.weapon = inHand;
    given.weapons &&= weaponsAfter(was.weapons, now.weapons, Object.values(profiles[who].weapons).map(entryOf));
    given.armor &&= armorAfter(table, who, was.armor, now.armor);
    return { type: "adjust", ...given };
  },
});
