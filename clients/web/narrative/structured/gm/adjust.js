// The GM's forms for a combatant's, a vehicle's and the scene's figures. Each shows the present, and sends only what differs.
/** @import { Child, Doc, Scene, Table, Tool } from "../types.js" */
import { bind, changedFields, fold, h, inputsFor, numberField, same, segmented, selectField } from "../../../kit.js";
import { skillName, skillOptions, textField, toggle, words } from "../../../kit.js";
import { parts, pistol, skillsOf, steppers, weaponFields } from "../../forms.js";

export const reason = "So ruled.";

/** @typedef {Record<string, number | undefined>} Figures One that is undefined does not apply, or was left empty. */

/** Where the field's own name would not do. @type {Record<string, string>} */
const LABELS = {
  count: "Minions",
  crowd: "A crowd of",
  actions: "Actions left",
  maneuvers: "Free maneuvers left",
  story_players: "The players' points",
  story_gm: "The GM's points",
};
/** @type {Record<string, string>} */
const VEHICLE_LABELS = { hull: "Hull trauma", strain: "Strain taken", strain_threshold: "System strain" };
const USUAL = ["wounds", "strain", "count", "actions", "maneuvers"];
const ELSEWHERE = ["prone", "engaged", "x", "y"];

/** @param {Figures} typed @param {Figures} now @returns {Record<string, number>} */
function differing(typed, now) {
  const differs = (/** @type {string} */ key) => now[key] !== undefined && typed[key] !== now[key];
  return Object.fromEntries(
    Object.entries(typed).flatMap(([key, to]) => (to !== undefined && differs(key) ? [[key, to]] : [])),
  );
}

/** It follows play until something is typed.
 * @param {string} label @param {string} key @param {Figures} typed @param {Figures} now @param {number[]} bounds */
function figureField(label, key, typed, now, [min, max]) {
  const bound = { value: key in typed ? typed[key] : now[key], set: (/** @type {any} */ to) => (typed[key] = to) };
  return now[key] !== undefined && numberField(label, bound, { min, max, placeholder: now[key], key });
}

/** A tool whose command is `adjust` with these changes.
 * @template {object} D @param {Omit<Tool<D>, "command">} tool @param {string | undefined} combatant
 * @param {(draft: D) => Doc} changes With `figures`. @returns {Tool<D>} */
function adjusting(tool, combatant, changes) {
  const given = (/** @type {D} */ draft) =>
    Object.entries(changes(draft)).filter(([, to]) => to !== undefined && !same(to, {}));
  return {
    icon: "edit",
    reason,
    verb: "Set it",
    ...tool,
    unchanged: (draft) => !given(draft).length,
    command: (draft) => ({ type: "adjust", combatant, ...Object.fromEntries(given(draft)) }),
  };
}

/** @param {Scene} scene @param {string} combatant @returns {Figures} */
function figuresOf({ view }, combatant) {
  const { combatants, turn, reference } = view.game;
  const card = combatants[combatant];
  if (!card) return {};
  const { sheet } = card;
  /** @type {Doc} */
  const all = {
    ...sheet,
    ...sheet.characteristics,
    ...(turn?.combatant === combatant && { actions: turn.actions, maneuvers: turn.free_maneuvers }),
    ...(card.strain_threshold === null ? { strain_threshold: undefined } : { strain: card.strain }),
    wounds: card.wounds,
    count: sheet.tier === "minion" ? sheet.count : undefined,
    prone: Number(card.prone),
    engaged: card.engaged.length ? 1 : undefined,
  };
  return {
    ...Object.fromEntries(skillsOf(reference).map((skill) => [skill, 0])),
    ...sheet.skills,
    ...Object.fromEntries(reference.adjustable.combatant.map((key) => [key, all[key]])),
  };
}

/**
 * @typedef {object} Adjusted
 * @property {string} [name]
 * @property {string} [side]
 * @property {Figures} figures
 * @property {Doc[]} first The weapons as they were when the form opened.
 * @property {Doc[]} weapons Each of those has its `place` among them.
 */

/** The weapons as they stand now, with what the form has removed, changed and added.
 * @param {Doc[]} now @param {Adjusted} draft @returns {any[]} */
function weaponsAfter(now, { first, weapons }) {
  const kept = now.flatMap((weapon) => {
    const place = first.findIndex(({ name }) => name === weapon.name);
    if (place < 0) return [weapon];
    const edited = weapons.find((each) => each.place === place);
    if (!edited) return [];
    const changed = changedFields({ ...first[place], place }, edited);
    return [{ ...weapon, ...Object.fromEntries(changed.map((field) => [field, edited[field]])) }];
  });
  return [...kept, ...weapons.filter(({ place }) => place === undefined)];
}

/** @param {Table} table @param {string} combatant @param {Adjusted} draft @returns {Child} */
function combatantForm(table, combatant, draft) {
  const { combatants, reference } = table.view.game;
  if (!combatants[combatant]) return h("p.muted", "They have left.");
  const { sheet, engaged } = combatants[combatant];
  const [typed, now, bounds] = [draft.figures, figuresOf(table, combatant), reference.bounds.combatant];
  /** @param {string} key */
  const labelOf = (key) =>
    key === "wound_threshold" && sheet.tier === "minion" ? "Wounds for each" : (LABELS[key] ?? words(key));
  const figure = (/** @type {string} */ key) => figureField(labelOf(key), key, typed, now, bounds[key]);
  /** @param {string} label @param {string} key */
  const onOrOff = (label, key) =>
    now[key] !== undefined &&
    toggle(label, { value: Boolean(typed[key] ?? now[key]), set: (on) => (typed[key] = Number(on)) });
  const rest = reference.adjustable.combatant.filter((key) => ![...USUAL, ...ELSEWHERE].includes(key));
  // A group's skill has no rank of its own.
  const skills = skillsOf(reference).filter((skill) => !sheet.group_skills.includes(skill));
  const ranked = [...new Set([...Object.keys(sheet.skills), ...skills.filter((skill) => skill in typed)])];
  const sides = new Set(Object.values(combatants).map((card) => card.sheet.side));
  /** @param {"name" | "side"} key */
  const own = (key) => ({ ...bind(draft, key), value: draft[key] ?? sheet[key] });
  const text = { required: true, maxlength: 80 };
  return [
    h(
      "div.wrap.fields",
      textField("Name", own("name"), text),
      textField("Side", own("side"), { ...text, list: "st-sides" }),
    ),
    h(
      "datalist",
      { id: "st-sides" },
      [...sides].map((side) => h("option", side)),
    ),
    steppers(USUAL.map(figure)),
    h(
      "div.grid",
      onOrOff("Prone", "prone"),
      onOrOff(`Engaged with ${engaged.map((id) => table.name(id)).join(", ")}`, "engaged"),
    ),
    h(
      "div",
      fold(
        "Weapons",
        parts(draft, "weapons", "weapon", pistol, (weapon) => weaponFields(reference, weapon, skillsOf(reference))),
      ),
      fold("Characteristics and defenses", steppers(rest.map(figure))),
      fold(
        "Skills",
        steppers(ranked.map((skill) => figureField(skillName(skill), skill, typed, now, bounds.skill))),
        selectField(
          "Add a skill",
          { value: "", set: (skill) => skill && (typed[skill] = 1) },
          [["", "Add a skill…"], ...skillOptions(skills.filter((skill) => !ranked.includes(skill)))],
          { bare: true },
        ),
      ),
    ),
  ];
}

/** @param {Table} table @param {string} combatant @returns {Tool<Adjusted>} */
export function adjustCombatant(table, combatant) {
  const sheetNow = () => table.view.game.combatants[combatant]?.sheet;
  /** @param {Adjusted} draft */
  function changes(draft) {
    const sheet = sheetNow();
    if (!sheet) return {};
    const ifNew = (/** @type {unknown} */ to, /** @type {unknown} */ was) => (to && !same(to, was) ? to : undefined);
    return {
      name: ifNew(draft.name?.trim(), sheet.name),
      side: ifNew(draft.side?.trim(), sheet.side),
      weapons: ifNew(weaponsAfter(sheet.weapons, draft), sheet.weapons),
      figures: differing(draft.figures, figuresOf(table, combatant)),
    };
  }
  /** @type {Omit<Tool<Adjusted>, "command">} */
  const tool = {
    label: "Adjust",
    hint: "Name, side, weapons, wounds or any other figure.",
    initial() {
      const first = structuredClone(sheetNow()?.weapons ?? []);
      return { figures: {}, first, weapons: first.map((weapon, place) => ({ ...weapon, place })) };
    },
    form: (draft) => combatantForm(table, combatant, draft),
    undo: () => `${table.name(combatant)} is adjusted.`,
  };
  return adjusting(tool, combatant, changes);
}

/** One figure alone, as it stood before an act. @param {Scene} before @param {string} combatant @returns {Tool} */
export function oneFigure(before, combatant) {
  const { combatants, reference } = before.view.game;
  const now = figuresOf(before, combatant);
  const values = reference.adjustable.combatant.filter((key) => now[key] !== undefined && key !== "engaged");
  /** @type {[string, string][]} */
  const options = values.map((key) => [key, LABELS[key] ?? words(key)]);
  options.push(...skillOptions(Object.keys(combatants[combatant].sheet.skills)));
  return {
    label: "A figure",
    initial: () => ({ value: values[0], to: now[values[0]] }),
    form(draft) {
      const [min, max] = reference.bounds.combatant[draft.value] ?? reference.bounds.combatant.skill;
      const set = (/** @type {string} */ value) => Object.assign(draft, { value, to: now[value] });
      return h(
        "div.row",
        selectField("Figure", { value: draft.value, set }, options),
        numberField("New value", bind(draft, "to"), { required: true, min, max }),
      );
    },
    command: ({ value, to }) => ({ type: "adjust", combatant, value, to: to ?? now[value] }),
  };
}

/** @param {Table} table @param {string} id @returns {Tool<Figures>} */
export function adjustVehicle(table, id) {
  const { adjustable, bounds } = table.view.game.reference;
  const now = () => /** @type {Doc} */ (table.view.game.vehicles[id]?.sheet ?? {});
  /** @param {Figures} typed @param {string} key */
  function figure(typed, key) {
    const limits = key === "speed" ? [0, typed.top_speed ?? now().top_speed] : bounds.vehicle[key];
    return figureField(VEHICLE_LABELS[key] ?? words(key), key, typed, now(), limits);
  }
  /** @type {Omit<Tool<Figures>, "command">} */
  const tool = {
    label: "Adjust",
    hint: "Speed, damage or any other figure.",
    form: (typed) => steppers(adjustable.vehicle.map((key) => figure(typed, key))),
    undo: () => `${now().name} is adjusted.`,
  };
  return adjusting(tool, id, (typed) => ({ figures: differing(typed, now()) }));
}

/** @param {Table} table @returns {Tool<Figures>} */
export function adjustScene(table) {
  const chase = () => (table.view.ending ? null : table.view.game.chase);
  function now() {
    const { players, gm } = table.view.game.story_points;
    return { story_players: players, story_gm: gm, gap: chase()?.gap };
  }
  /** @param {Figures} typed */
  function form(typed) {
    const { bounds } = table.view.game.reference;
    const gaps = chase()?.track.map((name, gap) => /** @type {[number, string]} */ ([gap, words(name)]));
    return h(
      "div.wrap.fields",
      ["story_players", "story_gm"].map((key) => figureField(LABELS[key], key, typed, now(), bounds.scene[key])),
      gaps && selectField("Gap", bind(typed, "gap", now().gap), gaps),
    );
  }
  const about = chase()
    ? { label: "Story points and gap", hint: "Set either pool, or how far ahead they are." }
    : { label: "Story points", hint: "Set either pool." };
  return adjusting({ ...about, form }, undefined, (typed) => ({ figures: differing(typed, now()) }));
}

/** The referee does the sums, from the totals as they stand when it arrives.
 * @param {Table} table @param {string} id A combatant or a vehicle.
 * @returns {Tool<{ heals: boolean, amount?: number, strain: boolean, soaked: boolean }>} */
export function damageOrHeal(table, id) {
  function target() {
    const { combatants, vehicles } = table.view.game;
    const [card, car] = [combatants[id], vehicles[id]?.sheet];
    if (car) return { track: "hull", harm: car.hull, strain: car.strain, shield: `armor of ${car.armor}` };
    const strain = card?.strain_threshold === null ? undefined : card?.strain;
    return { track: "wounds", harm: card?.wounds, strain, shield: `soak of ${card?.soak ?? 0}` };
  }
  const isVehicle = target().track === "hull";
  /** @type {[boolean, string][]} */
  const ways = [
    [false, "Damage"],
    [true, isVehicle ? "Repair" : "Heal"],
  ];
  return {
    label: isVehicle ? "Damage or repair" : "Damage or heal",
    icon: "drop",
    hint: "So much more or less. The referee does the sum.",
    reason,
    verb: "Apply it",
    initial: () => ({ heals: false, strain: false, soaked: true }),
    form: (draft) => [
      h(
        "div.wrap.fields",
        segmented("What happens", bind(draft, "heals"), ways),
        target().strain !== undefined &&
          segmented("To", bind(draft, "strain"), [
            [false, words(target().track)],
            [true, "Strain"],
          ]),
        inputsFor(draft, table.view.game.reference.fields.InflictDamage).number("Amount", "amount", { required: true }),
      ),
      !draft.heals && toggle(`Less the ${target().shield}`, bind(draft, "soaked")),
    ],
    unchanged: ({ heals, amount, strain }) => !amount || (heals && !target()[strain ? "strain" : "harm"]),
    command: ({ heals, amount = 0, strain, soaked }) =>
      heals
        ? { type: "adjust", combatant: id, by: { [strain ? "strain" : target().track]: -amount } }
        : { type: "inflict_damage", combatant: id, amount, strain, soaked },
  };
}
