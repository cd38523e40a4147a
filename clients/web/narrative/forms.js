// Form parts that the turn, the GM's tools and the editor share. Each changes its document in place.
/** @import { Child, Doc, Modifier } from "./structured/types.js" */
import { bind, button, fold, h, iconButton, numberField, selectField, stepper, textField, toggle } from "../kit.js";

export const BANDS = ["engaged", "short", "medium", "long", "extreme"];
export const CHARACTERISTICS = ["brawn", "agility", "intellect", "cunning", "willpower", "presence"];
/** @type {[string, string][]} */
export const KINDS = [
  ["combat", "Combat"],
  ["driving", "Chase"],
  ["debate", "Debate"],
  ["plain", "Other"],
];
/** Whether a scene of this kind has a range between the sides to ask for. @param {string} kind */
export const hasRange = (kind) => kind === "combat" || kind === "driving";

/** The usual ones come first. @type {[field: string, label: string, least: number][]} */
const CHANGES = [
  ["boost", "Boost", 0],
  ["setback", "Setback", 0],
  ["difficulty", "Difficulty", -10],
  ["damage", "Damage", -10],
  ["upgrade", "Upgrade", 0],
  ["upgrade_difficulty", "Upgrade difficulty", 0],
  ["downgrade", "Downgrade", 0],
  ["downgrade_difficulty", "Downgrade difficulty", 0],
  ["remove_setback", "Remove setback", 0],
  ["success", "Success", -10],
  ["advantage", "Advantage", -10],
  ["soak", "Soak", -10],
  ["melee_defense", "Melee defense", -10],
  ["ranged_defense", "Ranged defense", -10],
];

/** A form's values, less those that were left empty or off, for which the server has its defaults.
 * @param {Doc} values @returns {Doc} */
export const filledIn = (values) => Object.fromEntries(Object.entries(values).filter(([, to]) => to || to === 0));

/** @param {...Child} children */
export const steppers = (...children) => h("div.st-steppers", children);

/** @param {Modifier} modifier */
export function modifierDoes(modifier) {
  const parts = CHANGES.filter(([field]) => modifier[field]).map(
    ([field, label]) => `${modifier[field] > 0 ? "+" : ""}${modifier[field]} ${label.toLowerCase()}`,
  );
  const only = [...(modifier.skills ?? []), ...(modifier.characteristics ?? []), modifier.on ?? "any"];
  const scope = only.filter((each) => each !== "any").join(", ");
  return parts.join(", ") + (scope && parts.length ? ` (${scope.replaceAll("_", " ")})` : "");
}

/** @param {Modifier} modifier @param {{ lasting?: boolean, names?: string[] }} [options] `names` are suggestions. */
export function modifierFields(modifier, { lasting = true, names = [] } = {}) {
  const fields = CHANGES.map(([field, label, min]) => stepper(label, bind(modifier, field, 0), { min, max: 10 }));
  /** @type {[string, string][]} */
  const scopes = ["any", "combat", "melee", "ranged", "skill"].map((on) => [on, on === "any" ? "All" : `Only ${on}`]);
  return [
    names.length > 0 &&
      h(
        "div.wrap",
        names.map((name) => button(name, () => (modifier.name = name.slice(0, 80)), { kind: "small" })),
      ),
    textField("Name of the modifier", bind(modifier, "name"), { required: true, maxlength: 80 }),
    steppers(fields.slice(0, 4)),
    fold(
      "More changes",
      steppers(fields.slice(4, lasting ? undefined : -3)),
      lasting && selectField("On which checks", bind(modifier, "on", "any"), scopes),
    ),
  ];
}

/** A list of parts that can be added and removed.
 * @template {Doc} T
 * @param {Doc} holder @param {string} key @param {string} noun @param {() => T} blank @param {(item: T) => Child} fields */
export function parts(holder, key, noun, blank, fields) {
  /** @type {T[]} */
  const items = holder[key] ?? [];
  return [
    items.map((item, place) =>
      h(
        "div.st-part",
        { role: "group", "aria-label": `${noun} ${place + 1}` },
        h("div.stack.grow", fields(item)),
        iconButton("trash", `Remove ${item.name || noun}`, () => items.splice(place, 1), { kind: "quiet small" }),
      ),
    ),
    h(
      "div",
      button(`Add ${noun}`, () => (holder[key] = [...items, blank()]), { kind: "small", icon: "plus" }),
    ),
  ];
}

/** A list of words in one field. It is read when the field is left, so that a comma can be typed.
 * @param {string} label @param {Doc} holder @param {string} key @param {string} example */
export function listField(label, holder, key, example) {
  const value = (holder[key] ?? []).join(", ");
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = ({ target }) => (holder[key] = target.value.split(",").flatMap((each) => each.trim() || []));
  return textField(label, { value, set() {} }, { onchange, placeholder: example });
}

/** @param {Doc} weapon @param {string[]} skills */
export function weaponFields(weapon, skills) {
  const damage = { required: true, pattern: "[+\\-]?[0-9]{1,3}", title: "A number, or +N or -N to count from Brawn" };
  /** @type {(string | [string, string])[]} */
  const ranges = [["engaged", "Melee"], ...BANDS.slice(1)];
  return h(
    "div.wrap.fields",
    textField("Weapon", bind(weapon, "name"), { required: true, maxlength: 80 }),
    selectField("Skill", bind(weapon, "skill"), [...new Set([...skills, weapon.skill])]),
    textField("Damage", bind(weapon, "damage"), damage),
    numberField("Critical", bind(weapon, "critical"), { min: 0, max: 10 }),
    selectField("Range", bind(weapon, "range"), ranges),
    listField("Qualities", weapon, "qualities", "Pierce 1, Blast 4"),
  );
}

/** @param {string[]} taken Ids. @param {string} [name] @param {string[]} [aboard] @returns {Doc} */
export function blankVehicle(taken, name = "A vehicle", aboard = []) {
  let number = 1;
  while (taken.includes(`vehicle-${number}`)) number++;
  const figures = { silhouette: 2, top_speed: 4, speed: 2, hull_threshold: 5, strain_threshold: 5 };
  return { id: `vehicle-${number}`, name, aboard, ...figures };
}

/** @param {Doc} holder Has `vehicles`. @param {Map<string, string>} people Names by id. @param {string[]} taken */
export function vehicleList(holder, people, taken = []) {
  const blank = () => blankVehicle([...taken, ...(holder.vehicles ?? []).map((/** @type {Doc} */ { id }) => id)]);
  const cannon = () => ({ name: "Cannon", skill: "gunnery", damage: 3, critical: 3, range: "medium" });
  return parts(holder, "vehicles", "vehicle", blank, (vehicle) => {
    /** @type {string[]} */
    const aboard = vehicle.aboard ?? [];
    /** @param {string} label @param {string} key @param {number} min @param {number} max */
    const figure = (label, key, min, max) => stepper(label, bind(vehicle, key, 0), { min, max });
    /** @param {string} id */
    const seat = (id) =>
      toggle([people.get(id) ?? id, aboard[0] === id && " drives"], {
        value: aboard.includes(id),
        set: (on) => (vehicle.aboard = on ? [...aboard, id] : aboard.filter((each) => each !== id)),
      });
    return [
      textField("Vehicle", bind(vehicle, "name"), { required: true, maxlength: 80 }),
      h(
        "div.st-steppers",
        { role: "group", "aria-label": "Aboard" },
        [...new Set([...people.keys(), ...aboard])].map(seat),
      ),
      fold(
        `Speed ${vehicle.speed ?? 0} of ${vehicle.top_speed}, hull ${vehicle.hull_threshold}`,
        steppers(
          figure("Speed", "speed", 0, 5),
          figure("Top speed", "top_speed", 0, 5),
          figure("Silhouette", "silhouette", 0, 10),
          figure("Handling", "handling", -10, 10),
          figure("Defense", "defense", 0, 10),
          figure("Armor", "armor", 0, 999),
          figure("Hull threshold", "hull_threshold", 1, 999),
          figure("System strain", "strain_threshold", 1, 999),
        ),
        parts(vehicle, "weapons", "weapon", cannon, (weapon) => weaponFields(weapon, ["gunnery"])),
      ),
    ];
  });
}

/** A key of a table that is only made once something is put in it. An empty value takes the key out.
 * @param {Doc} holder @param {string} table @param {string} key @param {any} [fallback] */
export function within(holder, table, key, fallback) {
  /** @param {any} value */
  const set = (value) => (holder[table] = { ...holder[table], [key]: value === "" ? undefined : value });
  return { value: holder[table]?.[key] ?? fallback, set };
}
