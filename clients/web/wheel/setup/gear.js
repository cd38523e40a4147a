// A sheet's weapons, armor and shield. Each may be a known name alone, or an entry with values of its own.
/** @import { Armor, Child, Doc, Profile, Reference } from "../types.js" */
import { bind, button, choicesOf, fold, h, iconButton, limitsOf, numberField, selectField } from "../../kit.js";
import { offerUndo, overwrite, removeEntry, skillName, skillOptions, textField, toggle, words } from "../../kit.js";
import { line } from "../fields.js";

/** What a fighter wears, with like pieces as one. @param {Reference} reference @param {Record<string, Armor>} worn @returns {Doc} */
export function suitOf({ covers }, worn) {
  /** @type {Doc} */
  const suit = Object.fromEntries(
    Object.entries(worn).flatMap(([place, { left, ...piece }]) => (piece.dice ? [[place, piece]] : [])),
  );
  for (const [wide, places] of Object.entries(covers).filter(([, { length }]) => length > 1)) {
    const piece = suit[places[0]];
    if (!piece || places.some((place) => JSON.stringify(suit[place]) !== JSON.stringify(piece))) continue;
    for (const place of places) delete suit[place];
    suit[wide] = piece;
  }
  return suit;
}

/** A weapon in play, as a sheet holds it. @param {Profile["weapons"][string]} weapon @returns {Doc} */
export const entryOf = ({ stated_ims, ims, ...entry }) => ({ ...entry, ...(stated_ims && { ims }) });

/** The piece at each location. @param {Reference["covers"]} covers @param {Doc} suit @returns {Doc} */
function byLocation(covers, suit) {
  const widestFirst = Object.keys(covers).filter((place) => place in suit);
  return Object.fromEntries(widestFirst.flatMap((place) => covers[place].map((each) => [each, suit[place]])));
}

/** The suit's places that lie within this one, and so win over it.
 * @param {Reference["covers"]} covers @param {Doc} suit @param {string} place */
const narrowerIn = (covers, suit, place) =>
  Object.keys(suit).filter((other) => other !== place && covers[other].every((each) => covers[place].includes(each)));

/** Whether a piece at this place would be worn nowhere.
 * @param {Reference["covers"]} covers @param {Doc} suit @param {string} place */
function isOverridden(covers, suit, place) {
  const taken = narrowerIn(covers, suit, place).flatMap((other) => covers[other]);
  return covers[place].every((each) => taken.includes(each));
}

/** A ruling lays armor over what is worn, so a piece taken off is sent as no dice.
 * @param {Reference} reference @param {Doc} was @param {Doc} now */
export function armorChanges({ covers }, was, now) {
  const [before, after] = [was, now].map((suit) => byLocation(covers, suit));
  const differing = covers.all.filter((place) => JSON.stringify(before[place]) !== JSON.stringify(after[place]));
  return Object.fromEntries(differing.map((place) => [place, after[place] ?? { name: "none", dice: 0 }]));
}

/** The known names, and this one if it is not among them. @param {Doc} known @param {string} name @returns {[string, string][]} */
const namesWith = (known, name) => [...new Set([...Object.keys(known), name])].map((each) => [each, each]);

/** The attributes of an input for a weapon's speed, which is a number or one of a few letters. @param {Reference} reference */
export const speedInput = ({ fields }) => ({
  pattern: ["[0-9]+", ...(fields.WeaponEntry.speed.choices ?? [])].join("|"),
});

/** @param {Reference} reference @param {Doc} sheet @param {number} place @param {Profile} [profile] */
function weapon(reference, sheet, place, profile) {
  const [known, specs] = [reference.options.weapons, reference.fields.WeaponEntry];
  const written = sheet.weapons[place];
  const entry = typeof written === "string" ? { name: written } : written;
  const worked = /** @type {Doc} */ (profile?.weapons[entry.name] ?? {});
  /** @type {Doc} */
  const usual = { ...worked, ...known[entry.name] };
  /** @param {string} key @param {any} [fallback] */
  const field = (key, fallback) => ({
    value: entry[key] ?? fallback,
    set: (/** @type {any} */ value) => (sheet.weapons[place] = { ...entry, [key]: value }),
  });
  /** @param {string} label @param {string} key */
  const number = (label, key) => numberField(label, field(key), { ...limitsOf(specs[key]), placeholder: usual[key] });
  const speed = {
    value: String(entry.speed ?? ""),
    set: (text = "") => field("speed").set(Number(text) || text.toUpperCase() || undefined),
  };
  const ims = {
    value: entry.ims?.join("/") ?? "",
    set: (text = "") => field("ims").set(text ? text.split("/").map((each) => each && Number(each)) : undefined),
  };
  const skill = entry.skill ?? usual.skill;
  const usualSkills = Object.values(known).map((each) => each.skill);
  const skills = skillOptions([...new Set([...Object.keys(sheet.skills ?? {}), ...usualSkills, skill ?? []].flat())]);
  /** @param {string} name */
  function replace(name) {
    sheet.weapons[place] = name;
    if (typeof written === "string") return;
    offerUndo(`${name} takes the place of ${entry.name}.`, () => (sheet.weapons[place] = written), { inForm: true });
  }
  // A weapon under a new name is no longer a known one, so it takes that one's values along.
  const rename = (/** @type {string} */ name) => (sheet.weapons[place] = { ...known[entry.name], ...entry, name });
  return h(
    "div.stack.tight",
    { role: "group", "aria-label": `Weapon ${place + 1}` },
    h(
      "div.row",
      selectField(place ? "Carried" : "In hand", { value: entry.name, set: replace }, namesWith(known, entry.name), {
        bare: true,
      }),
      iconButton("trash", `Remove ${entry.name}`, () => removeEntry(entry.name, sheet, "weapons", place)),
    ),
    fold(
      h(
        "span.hint",
        [
          place ? "Carried" : "In hand",
          worked.ims && `IMS ${worked.ims.join("/")}`,
          skill && (sheet.skills?.[skill] ? skillName(skill) : `${skillName(skill)}, unskilled`),
          "change",
        ]
          .filter(Boolean)
          .join(" · "),
      ),
      line(
        textField("Weapon's name", { value: entry.name, set: rename }, { required: true, maxlength: 80 }),
        selectField("Skill", field("skill", skill), skills),
        selectField("Length", field("length", usual.length), choicesOf(specs.length)),
      ),
      h(
        "div.ratings",
        number("Weapon power", "power"),
        number("Add", "add"),
        number("VA", "va"),
        textField("Weapon speed", speed, { placeholder: usual.speed, ...speedInput(reference) }),
        selectField("Hands", field("hands", usual.hands), choicesOf(specs.hands)),
        selectField("Shade", field("shade", specs.shade.default), choicesOf(specs.shade)),
        textField("IMS", ims, {
          placeholder: worked.ims?.join("/"),
          pattern: "[0-9]+/[0-9]+/[0-9]+",
          title: "As 3/6/9",
        }),
      ),
      toggle("Readied: quicker to draw", field("readied")),
    ),
  );
}

/** @param {Reference} reference @param {Doc} sheet @param {Profile} [profile] @returns {Child} */
export function weaponsForm(reference, sheet, profile) {
  const names = (sheet.weapons ?? []).map((/** @type {any} */ each) => each.name ?? each);
  const next = Object.keys(reference.options.weapons).find(
    (name) => name !== reference.unarmed && !names.includes(name),
  );
  return [
    h(
      "div",
      names.map((/** @type {string} */ _, /** @type {number} */ place) => weapon(reference, sheet, place, profile)),
    ),
    h(
      "div.row",
      button("Add a weapon", () => (sheet.weapons ??= []).push(next), { kind: "small", icon: "plus", disabled: !next }),
    ),
  ];
}

/** @param {Reference} reference @param {Doc} sheet @param {{ wear?: boolean }} [shown] @returns {Child} */
export function armorForm({ options, fields, covers }, sheet, { wear = true } = {}) {
  const { armor: known, shields } = options;
  const [places = [], specs] = [fields.Adjust.armor.keys, fields.ArmorEntry];
  /** @type {Doc} */
  const listed = typeof sheet.armor === "string" ? { all: sheet.armor } : (sheet.armor ?? {});
  const inEffect = Object.entries(listed).filter(([place]) => !isOverridden(covers, listed, place));
  const suit = Object.fromEntries(inEffect);
  /** The places where one more piece would be worn. @param {Doc} worn */
  const freeIn = (worn) => places.filter((place) => !(place in worn) && !isOverridden(covers, worn, place));
  const free = freeIn(suit);
  /** @param {[string, any]} worn @param {number} n */
  function piece([place, written], n) {
    const entry =
      typeof written === "string" ? { name: written } : typeof written === "number" ? { dice: written } : written;
    const name = entry.name ?? specs.name.default;
    /** @param {Doc} change */
    const set = (change) => (sheet.armor = { ...suit, [place]: { ...entry, ...change } });
    /** @param {string} key @param {any} [usual] */
    const field = (key, usual) => ({
      value: entry[key] ?? usual,
      set: (/** @type {any} */ value) => set({ [key]: value }),
    });
    const move = (/** @type {string} */ to) =>
      (sheet.armor = Object.fromEntries(Object.entries(suit).map(([at, each]) => [at === place ? to : at, each])));
    const others = Object.fromEntries(Object.entries(suit).filter(([at]) => at !== place));
    const remove = () => overwrite(`${words(name)} is removed.`, sheet, { armor: others });
    const exceptions = narrowerIn(covers, suit, place).map((each) => words(each).toLowerCase());
    const dice = entry.dice ?? known[name];
    return h(
      "div.stack.tight",
      { role: "group", "aria-label": `Piece ${n + 1}` },
      h(
        "div.row",
        selectField("Covers", { value: place, set: move }, freeIn(others), { bare: true }),
        selectField("Armor", { value: name, set: (name) => set({ name, dice: undefined }) }, namesWith(known, name), {
          bare: true,
        }),
        iconButton("trash", `Remove piece ${n + 1}`, remove),
      ),
      fold(
        h(
          "span.hint",
          [
            dice !== undefined && `${dice}D`,
            entry.quality ?? specs.quality.default,
            entry.lost > 0 && `${entry.lost} lost`,
            exceptions.length > 0 && `except ${exceptions.join(", ")}`,
            "change",
          ]
            .filter(Boolean)
            .join(" · "),
        ),
        line(
          numberField("Armor dice", field("dice"), { ...limitsOf(specs.dice), placeholder: known[name] }),
          wear && numberField("Dice lost", field("lost"), { ...limitsOf(specs.lost), placeholder: specs.lost.default }),
          selectField("Quality", field("quality", specs.quality.default), choicesOf(specs.quality)),
          selectField("Armor's shade", field("shade", specs.shade.default), choicesOf(specs.shade)),
        ),
      ),
    );
  }
  const shield = sheet.shield ?? 0;
  /** @type {[string | number, string][]} */
  const carried = Object.entries(shields).map(([name, dice]) => [dice === shield ? dice : name, `${name}, ${dice}D`]);
  if (shield && !carried.some(([value]) => value === shield)) carried.push([shield, String(shield)]);
  const add = () => (sheet.armor = { ...suit, [free[0]]: Object.keys(known)[0] });
  return [
    h("div", Object.entries(suit).map(piece)),
    h(
      "div.row",
      button("Add armor", add, { kind: "small", icon: "plus", disabled: !free.length || !Object.keys(known).length }),
    ),
    line(
      selectField("Shield", bind(sheet, "shield", 0), [[0, "None"], ...carried]),
      toggle("Two-weapon training", bind(sheet, "two_weapons")),
    ),
  ];
}
