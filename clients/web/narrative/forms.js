// Form parts that the turn, the GM's tools and the editor share. Each changes its document in place.
/** @import { Child, Doc, Modifier, Reference } from "./structured/types.js" */
/** @import { Bound } from "../types.js" */
import {
  bind,
  button,
  choicesOf,
  fold,
  h,
  iconButton,
  inputsFor,
  removeEntry,
  selectField,
  skillOptions,
  stepper,
  textField,
  toggle,
  words,
} from "../kit.js";

/** @param {Reference} reference */
export const skillsOf = ({ skills }) => Object.keys(skills).sort();

/** The bands at which two are not engaged. @param {Reference} reference */
export const bandsApart = ({ bands }) => bands.filter((band) => band !== "engaged");

/** @param {Reference} reference */
export const kindsOf = ({ fields }) => choicesOf(fields.ChangeKind.kind, { driving: "Chase", plain: "Other" });

const USUAL_SPEED = 2;

/** A modifier's figures, as its form lays them out. */
const CHANGES = {
  usual: ["boost", "setback", "difficulty", "damage"],
  rare: [
    "upgrade",
    "upgrade_difficulty",
    "downgrade",
    "downgrade_difficulty",
    "remove_setback",
    "success",
    "advantage",
  ],
  lasting: ["soak", "melee_defense", "ranged_defense"],
};

/** The figures that a modifier's scope narrows. Soak and defense hold against every attack. */
const ON_CHECKS = [...CHANGES.usual, ...CHANGES.rare];

/** A form's values, less those that were left empty or off, for which the server has its defaults.
 * @param {Doc} values @returns {Doc} */
export const filledIn = (values) => Object.fromEntries(Object.entries(values).filter(([, to]) => to || to === 0));

/** @param {...Child} children */
export const steppers = (...children) => h("div.st-steppers", children);

/** @param {Modifier} modifier */
export function modifierDoes(modifier) {
  const told = (/** @type {string[]} */ fields) =>
    fields
      .filter((field) => modifier[field])
      .map((field) => `${modifier[field] > 0 ? "+" : ""}${modifier[field]} ${words(field).toLowerCase()}`);
  const only = [...(modifier.skills ?? []), ...(modifier.characteristics ?? []), modifier.on ?? "any"];
  const scope = only.filter((each) => each !== "any").join(", ");
  const onChecks = told(ON_CHECKS).join(", ");
  const scoped = onChecks && scope ? `${onChecks} (${scope.replaceAll("_", " ")})` : onChecks;
  return [scoped, ...told(CHANGES.lasting)].filter(Boolean).join(", ");
}

/** @param {Reference} reference @param {Modifier} modifier
 * @param {{ lasting?: boolean, names?: string[] }} [options] `names` are suggestions. */
export function modifierFields({ fields }, modifier, { lasting = true, names = [] } = {}) {
  const inputs = inputsFor(modifier, fields.Modifier);
  const figure = (/** @type {string} */ field) => inputs.stepper(words(field), field);
  /** @type {[string, string][]} */
  const scopes = choicesOf(fields.Modifier.on).map(([on]) => [on, on === "any" ? "All" : `Only ${on}`]);
  const has = (/** @type {string} */ field) => modifier[field];
  const onlyProtects = CHANGES.lasting.some(has) && !ON_CHECKS.some(has);
  return [
    names.length > 0 &&
      h(
        "div.wrap",
        names.map((name) => button(name, () => (modifier.name = name.slice(0, 80)), { kind: "small" })),
      ),
    textField("Name of the modifier", bind(modifier, "name"), { required: true, maxlength: 80 }),
    steppers(CHANGES.usual.map(figure)),
    fold(
      "More changes",
      steppers(CHANGES.rare.map(figure)),
      lasting && [
        selectField("On which checks", inputs.bound("on"), scopes, { disabled: onlyProtects }),
        h("h3.eyebrow", "Against attacks on them, whatever the checks"),
        steppers(CHANGES.lasting.map(figure)),
      ],
    ),
  ];
}

/** A list of parts that can be added and removed.
 * @template {Doc} T
 * @param {Doc} holder @param {string} key @param {string} noun @param {() => T} blank @param {(item: T) => Child} fields
 * @param {(item: T) => () => unknown} [forget] Takes out what refers to a part that goes, and gives the way back. */
export function parts(holder, key, noun, blank, fields, forget) {
  /** @type {T[]} */
  const items = holder[key] ?? [];
  /** @param {T} item @param {number} place */
  const remove = (item, place) => removeEntry(item.name || `The ${noun}`, holder, key, place, forget?.(item));
  return [
    items.map((item, place) =>
      h(
        "div.st-part",
        { role: "group", "aria-label": `${noun} ${place + 1}` },
        h("div.stack.grow", fields(item)),
        iconButton("trash", `Remove ${item.name || noun}`, () => remove(item, place), { kind: "quiet small" }),
      ),
    ),
    h(
      "div",
      button(`Add ${noun}`, () => (holder[key] = [...items, blank()]), { kind: "small", icon: "plus" }),
    ),
  ];
}

const COMMA_OUTSIDE_BRACKETS = /,(?![^(]*\))/;

/** A list of words in one field. It is read when the field is left, so that a comma can be typed.
 * @param {string} label @param {Doc} holder @param {string} key @param {string} example */
export function listField(label, holder, key, example) {
  const value = (holder[key] ?? []).join(", ");
  /** @param {{ target: HTMLInputElement }} event */
  const onchange = ({ target }) =>
    (holder[key] = target.value.split(COMMA_OUTSIDE_BRACKETS).flatMap((each) => each.trim() || []));
  return textField(label, { value, set() {} }, { onchange, placeholder: example });
}

/** @param {Reference} reference @param {Doc} weapon @param {string[]} skills
 * @param {Bound<string>} [name] Where more than the weapon has to follow its name. */
export function weaponFields({ fields }, weapon, skills, name = bind(weapon, "name")) {
  const inputs = inputsFor(weapon, fields.Weapon);
  const { pattern } = fields.Weapon.damage;
  const damage = { required: true, pattern, title: "A number, or +N or -N to count from Brawn" };
  return h(
    "div.wrap.fields",
    textField("Weapon", name, { required: true, maxlength: 80 }),
    selectField("Skill", bind(weapon, "skill"), skillOptions([...new Set([...skills, weapon.skill])])),
    textField("Damage", bind(weapon, "damage"), damage),
    inputs.number("Critical", "critical"),
    inputs.select("Range", "range", { engaged: "Melee" }),
    listField("Qualities", weapon, "qualities", "Pierce 1, Blast 4"),
    "fired" in weapon && inputs.number("Shots fired", "fired"),
    "damaged" in weapon && inputs.number("Times damaged", "damaged"),
  );
}

export const pistol = () => ({ name: "Pistol", skill: "ranged_light", damage: 6, critical: 3, range: "medium" });

/** @param {string} [name] @param {string[]} [aboard] @returns {Doc} */
export function blankVehicle(name = "A vehicle", aboard = []) {
  // The id must differ too from those of any vehicles that the party has left behind, which only the server knows.
  const id = `vehicle-${Math.random().toString(36).slice(2, 10)}`;
  const figures = { silhouette: 2, top_speed: 4, speed: USUAL_SPEED, hull_threshold: 5, strain_threshold: 5 };
  return { id, name, aboard, ...figures };
}

/** @param {Reference} reference @param {Doc} holder Has `vehicles`.
 * @param {Map<string, string>} people Names by id. */
export function vehicleList(reference, holder, people) {
  const isFile = "combatants" in holder;
  /** @param {Doc} vehicle */
  const whose = (vehicle) => ({
    value: String(vehicle.party ?? ""),
    set: (/** @type {string} */ to) => (vehicle.party = to ? to === "true" : undefined),
  });
  const cannon = () => ({ name: "Cannon", skill: "gunnery", damage: 3, critical: 3, range: "medium" });
  return parts(holder, "vehicles", "vehicle", blankVehicle, (vehicle) => {
    /** @type {string[]} */
    const aboard = vehicle.aboard ?? [];
    const { Vehicle } = reference.fields;
    const { stepper: figure, bound } = inputsFor(vehicle, Vehicle);
    /** @param {number} to */
    const setTopSpeed = (to) => Object.assign(vehicle, { top_speed: to }, vehicle.speed > to && { speed: to });
    /** @param {string} id */
    const seat = (id) =>
      toggle([people.get(id) ?? id, aboard[0] === id && " (driving)"], {
        value: aboard.includes(id),
        set(on) {
          // Nobody is aboard two at once.
          for (const other of holder.vehicles)
            other.aboard &&= other.aboard.filter((/** @type {string} */ each) => each !== id);
          if (on) vehicle.aboard = [...aboard, id];
          // The party's own arrives parked, and would be caught at once.
          if (on && holder.kind === "driving") vehicle.speed ??= Math.min(USUAL_SPEED, vehicle.top_speed);
        },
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
          stepper("Speed", bound("speed"), { ...Vehicle.speed, max: vehicle.top_speed }),
          stepper("Top speed", { value: vehicle.top_speed, set: setTopSpeed }, Vehicle.top_speed),
          figure("Silhouette", "silhouette"),
          figure("Handling", "handling"),
          figure("Defense", "defense"),
          figure("Armor", "armor"),
          figure("Hull threshold", "hull_threshold"),
          figure("System strain", "strain_threshold"),
          figure("Hull trauma", "hull"),
          figure("Strain taken", "strain"),
          figure("Criticals", "criticals"),
        ),
        isFile && [
          toggle("Destroyed", bind(vehicle, "destroyed", false)),
          selectField("Goes on with the party", whose(vehicle), [
            ["", "If a player is aboard"],
            ["true", "Yes"],
            ["false", "No"],
          ]),
        ],
        parts(vehicle, "weapons", "weapon", cannon, (weapon) => weaponFields(reference, weapon, ["gunnery"])),
      ),
    ];
  });
}

/** "Vex's", but "Dock guards'". @param {string} name */
export const possessive = (name) => (name.endsWith("s") ? `${name}'` : `${name}'s`);
