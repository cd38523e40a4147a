// The GM's tools. One with a `reason` is a ruling.
/** @import { CheckRolled, Doc, Scene, Table, Tool } from "../types.js" */
/** @import { Saving, Shortcut } from "../../../types.js" */
import { bind, h, inputsFor, menuItem, openSheet, selectField, toggle, words } from "../../../kit.js";
import { modifierFields, possessive } from "../../forms.js";
import { talentsOf } from "../people.js";
import { skillCheck } from "../turn/checks.js";
import { adjustCombatant, adjustScene, adjustVehicle, damageOrHeal, reason } from "./adjust.js";
import { entryTool, placeTool } from "./place.js";
import { addVehicles, changeKind } from "./scene.js";

/** For a form whose draft is the fields of its command, with a `modifier`. @param {string} type @returns {Saving} */
const savedAs = (type) => ({
  type,
  read: (fields) => ({ name: fields.modifier.name, fields }),
  fill(draft, fields) {
    for (const field of Object.keys(draft)) delete draft[field];
    Object.assign(draft, fields);
  },
});

/** @param {Table} table @param {string} label @param {string} combatant @returns {Tool} */
function critical(table, label, combatant) {
  if (table.view.game.combatants[combatant]?.sheet.tier === "minion") {
    const hint = "They take the wounds of one minion.";
    return { label, icon: "drop", hint, reason, command: () => ({ type: "inflict_critical", combatant }) };
  }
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

/** A tool that ends one thing from a list, which follows play. It is left out if the list is empty.
 * @param {Omit<Tool, "command">} tool @param {string} field @param {() => [string, string][]} listed @param {Doc} command
 * @returns {Tool | false} */
function ending(tool, field, listed, { type, ...fields }) {
  const picked = (/** @type {Doc} */ draft) => listed().find(([key]) => key === draft[field]);
  return (
    listed().length > 0 && {
      ...tool,
      initial: () => ({ [field]: listed()[0]?.[0] }),
      form: (draft) => [
        listed().length > 0 && selectField(words(field), bind(draft, field), listed()),
        !picked(draft) && h("p.hint", { role: "status" }, "What was picked has ended meanwhile."),
      ],
      unchanged: (draft) => !picked(draft),
      command: (draft) => ({ type, ...fields, ...draft }),
      undo: (draft) => `${picked(draft)?.[1]} is gone.`,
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
  const hint = `Move ${possessive(table.name(combatant))} latest attack. The dice stay.`;
  return { label: "Wrong target", icon: "target", hint, corrects: { commit: latest.commit, combatant } };
}

/** @param {Table} table @returns {(Tool | Shortcut | false)[]} */
function sceneTools(table) {
  const { reference } = table.view.game;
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
    ending(
      { label: "Clear the air", icon: "close", hint: "Take a modifier off the scene." },
      "name",
      () => Object.keys(table.view.game.environment).map((name) => [name, name]),
      { type: "clear_environment" },
    ),
    !table.view.party_table && changeKind(table),
    addVehicles(table),
    adjustScene(table),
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
      toggle("The next check uses it up", bind(draft, "once", AddModifier.once.default), {
        hint: "The next that it bears on: an attack for damage, and an attack on them for soak or defense.",
      }),
    ],
    saves: savedAs("add_modifier"),
    command: (draft) => ({ type: "add_modifier", combatant, ...draft }),
  };
}

/** @param {Record<string, { name: string }>} [parts] @returns {[string, string][]} */
const byKey = (parts = {}) => Object.entries(parts).map(([key, { name }]) => [key, name]);

/** @param {Scene} scene @param {string} combatant */
export function endEffect(scene, combatant) {
  const tool = { label: "End an effect", icon: "close", hint: "Cover, an aim or any modifier.", reason };
  const effects = () => byKey(scene.view.game.combatants[combatant]?.effects);
  return ending(tool, "name", effects, { type: "remove_modifier", combatant });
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
    card.arriving && entryTool(table, combatant),
    damageOrHeal(table, combatant),
    adjustCombatant(table, combatant),
    placeTool(table, combatant),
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
    card.out !== "dead" && critical(table, "Inflict a critical", combatant),
    ending(
      { label: "Heal a critical", icon: "check", hint: "Its effects end.", reason: "It is treated." },
      "injury",
      () => byKey(table.view.game.combatants[combatant]?.injuries),
      {
        type: "heal_critical",
        combatant,
      },
    ),
    missingDie(table, combatant),
    card.may_get_second_slot &&
      !table.view.party_table &&
      plain("Give a second slot", "bolt", "From the next round.", "second_slot"),
    !card.arriving && entryTool(table, combatant),
    {
      ...plain("Remove", "trash", "They leave. Nobody else loses a turn.", "remove_combatant"),
      undo: () => `${card.sheet.name} is removed.`,
    },
  ];
}

/** @param {Table} table @param {string} [combatant] */
export function tools(table, combatant) {
  return (combatant ? combatantTools(table, combatant) : sceneTools(table)).flatMap((tool) => tool || []);
}

/** @param {Table} table @param {string} id */
export function openVehicle(table, id) {
  const { sheet } = table.view.game.vehicles[id];
  const all = [damageOrHeal(table, id), adjustVehicle(table, id), critical(table, "Collision", id)];
  const items = all.map((tool) => menuItem(tool.icon ?? "", tool.label, tool.hint, () => table.use(tool)));
  openSheet(sheet.name, () => h("div.menu", items));
}
