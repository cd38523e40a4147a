// The GM's tools. One with a `reason` is a ruling.
/** @import { CheckRolled, Doc, Scene, Table, Tool } from "./types.js" */
/** @import { Saving, Shortcut } from "../../types.js" */
import {
  bind,
  h,
  inputsFor,
  menuItem,
  numberField,
  openSheet,
  segmented,
  selectField,
  toggle,
  words,
} from "../../kit.js";
import { skillCheck } from "./turn/checks.js";
import { blankVehicle, kindsOf, modifierFields, vehicleList } from "../forms.js";
import { named, sideOf, standing, talentsOf } from "./people.js";

const reason = "The GM's ruling.";

/** For a form whose draft is the fields of its command, with a `modifier`. @param {string} type @returns {Saving} */
const savedAs = (type) => ({
  type,
  read: (fields) => ({ name: fields.modifier.name, fields }),
  fill(draft, fields) {
    for (const field of Object.keys(draft)) delete draft[field];
    Object.assign(draft, fields);
  },
});

/** Those who are in no vehicle, by id. @param {Table} table */
function onFoot(table) {
  const aboard = Object.values(table.view.game.vehicles).flatMap(({ sheet }) => sheet.aboard);
  return new Map(named(table, Object.keys(table.view.names)).filter(([id]) => !aboard.includes(id)));
}

/** @param {string} label @param {string | undefined} combatant @param {string[]} values
 * @param {(value: string) => number | undefined} now @returns {Tool} */
function adjust(label, combatant, values, now) {
  return {
    label,
    icon: "edit",
    hint: `Set ${values.slice(0, 2).join(", ").replaceAll("_", " ")} or another figure.`,
    reason,
    verb: "Set it",
    initial: () => ({ value: values[0], to: now(values[0]) }),
    form: (draft) =>
      h(
        "div.row",
        selectField(
          "Figure",
          { value: draft.value, set: (value) => Object.assign(draft, { value, to: now(value) }) },
          values,
        ),
        numberField("New value", bind(draft, "to"), { required: true }),
      ),
    unchanged: ({ value, to }) => to === now(value),
    command: (draft) => ({ type: "adjust", combatant, ...draft }),
  };
}

/** @param {Table} table @param {string} label @param {string} combatant @returns {Tool} */
function critical(table, label, combatant) {
  return {
    label,
    icon: "drop",
    hint: "Roll on the table, or name the total.",
    reason,
    initial: () => ({}),
    form: (draft) =>
      inputsFor(draft, table.view.game.reference.fields.InflictCritical).number("Total", "roll", {
        placeholder: "Roll it",
      }),
    command: ({ roll }) => ({ type: "inflict_critical", combatant, roll }),
  };
}

/** A tool that picks one thing from a list, and is left out if the list is empty.
 * @param {Omit<Tool, "command">} tool @param {string} field @param {() => [string, string][]} options @param {Doc} command
 * @returns {Tool | false} */
function picking(tool, field, options, { type, ...fields }) {
  /** Play may end what was picked while the form is open. @param {Doc} draft */
  const isGone = (draft) => !options().some(([key]) => key === draft[field]);
  return (
    options().length > 0 && {
      ...tool,
      initial: () => ({ [field]: options()[0]?.[0] }),
      form: (draft) => [
        options().length > 0 && selectField(words(field), bind(draft, field), options()),
        isGone(draft) && h("p.hint", { role: "status" }, "What was picked has ended meanwhile."),
      ],
      unchanged: isGone,
      command: (draft) => ({ type, ...fields, ...draft }),
    }
  );
}

/** The latest check that counts and passes the test, with its commit.
 * @param {Table} table @param {(check: CheckRolled) => boolean} test */
function latestCheck(table, test) {
  const checks = table.entries.flatMap(({ seq, events, hidden }) =>
    hidden || table.undone(seq)
      ? []
      : events.filter((event) => event.type === "CheckRolled").map((check) => ({ commit: seq, check })),
  );
  return checks.findLast(({ check }) => test(check));
}

/** @param {Table} table @returns {Shortcut | false} */
export function retarget(table) {
  const latest = latestCheck(table, ({ purpose }) => purpose === "attack");
  if (!latest) return false;
  const { combatant } = latest.check;
  const hint = `Move ${table.name(combatant)}'s latest attack. The dice stay.`;
  return { label: "Wrong target", icon: "target", hint, corrects: { commit: latest.commit, combatant } };
}

/** @param {Table} table @returns {Tool} */
export function changeKind(table) {
  const { reference } = table.view.game;
  const hasRange = (/** @type {any} */ kind) => reference.kinds_with_range.includes(kind);
  const people = onFoot(table);
  const sides = [...new Set(Object.keys(table.view.names).map((id) => sideOf(table, id)))];
  function vehicles() {
    /** @type {Doc[]} */
    const made = [];
    for (const side of sides) {
      const aboard = [...people.keys()].filter((id) => sideOf(table, id) === side && standing(table).includes(id));
      if (aboard.length) made.push(blankVehicle(`${words(side).slice(0, 70)} car`, aboard));
    }
    return made;
  }
  /** @type {Record<string, string>} */
  const likely = { combat: "driving", driving: "debate", debate: "combat", plain: "combat" };
  return {
    label: "Change the scene",
    icon: "swap",
    hint: "To a chase, a debate or a fight, with the same people and injuries.",
    initial: () => ({ kind: likely[table.view.game.kind], range: "", fleeing: sides[0], vehicles: vehicles() }),
    form: (draft) => [
      segmented("It turns into", bind(draft, "kind"), kindsOf(reference)),
      hasRange(draft.kind) &&
        selectField("Between the sides", bind(draft, "range"), [["", "As it is"], ...reference.bands]),
      draft.kind === "driving" && [
        selectField("In front", bind(draft, "fleeing"), sides),
        vehicleList(reference, draft, people),
      ],
    ],
    command: ({ kind, range, fleeing, vehicles }) => ({
      type: "change_kind",
      kind,
      ...(hasRange(kind) && range && { range }),
      ...(kind === "driving" && { fleeing, vehicles }),
    }),
  };
}

/** @param {Table} table @returns {(Tool | Shortcut | false)[]} */
function sceneTools(table) {
  const { story_points, chase, reference } = table.view.game;
  /** @type {Record<string, number | undefined>} */
  const figures = { story_players: story_points.players, story_gm: story_points.gm, gap: chase?.gap };
  const values = reference.adjustable.scene.filter((value) => figures[value] !== undefined);
  return [
    retarget(table),
    {
      label: "Environment",
      icon: "warning",
      hint: "Darkness, smoke or ice, for everyone.",
      verb: "Add it to the scene",
      initial: () => ({ modifier: { name: "Darkness", setback: 1 } }),
      form: (draft) => modifierFields(reference, draft.modifier),
      saves: savedAs("set_environment"),
      command: ({ modifier }) => ({ type: "set_environment", modifier }),
    },
    picking(
      { label: "Clear the air", icon: "close", hint: "Take a modifier off the scene." },
      "name",
      () => Object.keys(table.view.game.environment).map((name) => [name, name]),
      { type: "clear_environment" },
    ),
    !table.view.party_table && changeKind(table),
    {
      label: "Add vehicles",
      icon: "plus",
      hint: "The first aboard drives.",
      initial: () => ({ vehicles: [blankVehicle()] }),
      form: (draft) => vehicleList(reference, draft, onFoot(table)),
      command: (draft) => ({ type: "add_vehicles", ...draft }),
    },
    {
      ...adjust(chase ? "Story points and gap" : "Story points", undefined, values, (value) => figures[value]),
      hint: chase
        ? `A gap of 0 is ${chase.track[0]}, and ${chase.track.length - 1} is ${chase.track.at(-1)}.`
        : "Set either pool.",
    },
  ];
}

/** @param {Table} table @param {string} combatant @returns {Shortcut | false} */
function missingDie(table, combatant) {
  const latest = latestCheck(table, (check) => check.combatant === combatant);
  if (!latest) return false;
  const hint = "Their latest check is played again with it.";
  return { label: "Roll a missing die", icon: "dice", hint, corrects: { commit: latest.commit, combatant } };
}

/** @param {Scene} table @param {string} combatant @returns {Tool} */
export function addModifier(table, combatant) {
  const { combatants, reference } = table.view.game;
  const { AddModifier } = reference.fields;
  const names = talentsOf(combatants[combatant].sheet);
  return {
    label: "Add a modifier",
    icon: "plus",
    hint: "A talent, cover or a condition, by name.",
    reason,
    initial: () => ({ modifier: { name: "" }, once: AddModifier.once.default }),
    form: (draft) => [
      modifierFields(reference, draft.modifier, { names }),
      h(
        "div.wrap.fields",
        inputsFor(draft, AddModifier).select("Condition", "condition", { "": "None" }),
        inputsFor(draft, AddModifier).stepper("Turns (0 for no limit)", "turns"),
      ),
      toggle("The next check uses it up", bind(draft, "once", AddModifier.once.default)),
    ],
    saves: savedAs("add_modifier"),
    command: (draft) => ({ type: "add_modifier", combatant, ...draft }),
  };
}

/** @param {Record<string, { name: string }>} parts @returns {[string, string][]} */
const byKey = (parts) => Object.entries(parts).map(([key, { name }]) => [key, name]);

/** @param {Scene} scene @param {string} combatant */
export function endEffect(scene, combatant) {
  const tool = { label: "End an effect", icon: "close", hint: "Cover, an aim or any modifier.", reason };
  const effects = () => byKey(scene.view.game.combatants[combatant]?.effects ?? {});
  return picking(tool, "name", effects, { type: "remove_modifier", combatant });
}

/** @param {Scene} scene @param {string} combatant */
export function adjustCombatant(scene, combatant) {
  const { combatants, reference, turn } = scene.view.game;
  const card = combatants[combatant];
  const { sheet, at } = card;
  const left = turn?.combatant === combatant && { actions: turn.actions, maneuvers: turn.free_maneuvers };
  /** @type {Doc} */
  const figures = {
    ...sheet,
    ...sheet.characteristics,
    ...sheet.skills,
    ...left,
    ...(at && { x: at[0], y: at[1] }),
    wounds: card.wounds,
    strain: card.strain_threshold === null ? undefined : card.strain,
    prone: Number(card.prone),
    engaged: card.engaged.length ? 0 : undefined,
  };
  const values = [...reference.adjustable.combatant, ...Object.keys(sheet.skills)].filter(
    (each) => figures[each] !== undefined,
  );
  return adjust("Adjust", combatant, values, (value) => figures[value]);
}

/** @param {Table} table @param {string} combatant @returns {(Tool | Shortcut | false)[]} */
function combatantTools(table, combatant) {
  const card = table.view.game.combatants[combatant];
  if (!card) return [];
  /** @param {string} label @param {string} icon @param {string} hint
   * @param {"reveal" | "second_slot" | "remove_combatant"} type @returns {Tool} */
  const plain = (label, icon, hint, type) => ({ label, icon, hint, command: () => ({ type, combatant }) });
  return [
    card.hidden && plain("Reveal", "eye", "Everyone sees them, and they roll for a slot.", "reveal"),
    adjustCombatant(table, combatant),
    addModifier(table, combatant),
    endEffect(table, combatant),
    {
      label: "Call for a check",
      icon: "dice",
      hint: "Any skill, now. It takes no action.",
      reason: "The GM calls for it.",
      verb: "Roll it",
      initial: () => ({}),
      form: (draft) => skillCheck(table, combatant, draft)[0],
      command: (draft) => ({ type: "improvise", ...skillCheck(table, combatant, draft)[1] }),
    },
    critical(table, "Inflict a critical", combatant),
    picking(
      { label: "Heal a critical", icon: "check", hint: "Its effects end.", reason: "It is treated." },
      "injury",
      () => byKey(table.view.game.combatants[combatant]?.injuries ?? {}),
      {
        type: "heal_critical",
        combatant,
      },
    ),
    missingDie(table, combatant),
    card.may_get_second_slot &&
      !table.view.party_table &&
      plain("Give a second slot", "bolt", "From the next round.", "second_slot"),
    plain("Remove", "trash", "They leave. Nobody else loses a turn.", "remove_combatant"),
  ];
}

/** @param {Table} table @param {string} [combatant] */
export function tools(table, combatant) {
  return (combatant ? combatantTools(table, combatant) : sceneTools(table)).flatMap((tool) => tool || []);
}

/** @param {Table} table @param {string} id */
export function openVehicle(table, id) {
  const { vehicles, reference } = table.view.game;
  const { sheet } = vehicles[id];
  const all = [
    adjust("Adjust", id, reference.adjustable.vehicle, (value) => /** @type {Doc} */ (sheet)[value]),
    critical(table, "Collision", id),
  ];
  const items = all.map((tool) => menuItem(tool.icon ?? "", tool.label, tool.hint, () => table.use(tool)));
  openSheet(sheet.name, () => h("div.menu", items));
}
