// An encounter's house rules. The list of numbers, and what each usually is, come from the referee.
/** @import { Bound } from "../types.js" */
/** @import { Ask, Child, Doc, Reference } from "./types.js" */
import { bind, button, choicesOf, fold, h, iconButton, limitsOf, numberField, segmented } from "../../kit.js";
import { selectField, textField, toggle, words } from "../../kit.js";
import { line } from "../fields.js";

/** The cell of the matrix that is chosen to be changed. */
const cell = { row: "strike", column: "block" };

/** @param {string} key */
const label = (key) =>
  words(key)
    .replace(/\bob\b/, "Ob")
    .replace(/\b(va|ims)\b/i, (short) => short.toUpperCase());

/** What the form calls an option. @param {(string | number)[]} path From within `options`. @param {Reference} reference */
export function optionLabel([option, key], { actions }) {
  if (key === undefined) return label(String(option));
  if (option === "cells") return cellName(String(key));
  if (option === "costs") return `Cost of ${actions[key]?.name ?? key}`;
  return typeof key === "number" ? `${label(String(option))} ${key + 1}` : words(key);
}

/** @param {string} key As a file has it: "strike/block". */
const cellName = (key) => key.split("/").map(words).join(" against ");

/** @typedef {{ value: Doc, set(value: Doc): unknown }} Section The options, or one of their tables. */

/** One key of a section. Setting undefined takes the key out.
 * @param {Section} section @param {string} key @param {any} [usual] Shown while the key is absent. */
function entry(section, key, usual) {
  const { [key]: value = usual, ...others } = section.value;
  return {
    value,
    set: (/** @type {any} */ to) => section.set(to === undefined ? others : { ...section.value, [key]: to }),
  };
}

/** A house rule's field, with the button that drops the rule. @param {string} name @param {Child} field @param {Bound<any>} bound */
const houseRule = (name, field, bound) =>
  h(
    "div.wrap.fields",
    { key: name },
    field,
    iconButton("undo", `Reset ${name}`, () => bound.set(undefined)),
  );

/** @param {string} name @param {[string, string][]} all @param {(key: string) => unknown} add */
const adder = (name, all, add) =>
  selectField(name, { value: "", set: (key) => key && add(key) }, [["", "Choose one"], ...all]);

/** @param {Section} options @param {Reference} reference */
function numbers(options, reference) {
  /** @type {Doc} */
  const usual = reference.options;
  const all = Object.keys(usual).filter((key) => [usual[key]].flat().every((each) => typeof each === "number"));
  /** An emptied input is kept as null, so that its row stays. @param {string} key @param {string} text @param {Bound<any>} bound */
  const input = (key, text, { value, set }) =>
    numberField(
      text,
      { value, set: (to) => set(to ?? null) },
      { bare: true, ...limitsOf(reference.fields.Options[key]) },
    );
  /** @param {string} key */
  function field(key) {
    const bound = entry(options, key);
    const name = `${label(key)}, usually ${[usual[key]].flat().join(", ")}`;
    const part = (/** @type {number} */ n) => ({
      value: bound.value[n],
      set: (/** @type {number} */ to) => bound.set(Object.assign([...bound.value], { [n]: to })),
    });
    const inputs = Array.isArray(usual[key])
      ? usual[key].map((_, n) => input(key, `${label(key)} ${n + 1}`, part(n)))
      : input(key, label(key), bound);
    return houseRule(label(key), h("div.field.grow", h("span.label", name), h("div.row", inputs)), bound);
  }
  /** @type {[string, string][]} */
  const rest = all.filter((key) => !(key in options.value)).map((key) => [key, label(key)]);
  return [
    all.filter((key) => key in options.value).map(field),
    adder("Change a number", rest, (key) => entry(options, key).set(usual[key])),
  ];
}

/** @param {Section} section @param {Reference} reference */
function costs(section, { actions, fields }) {
  const [least, most] = [Number(fields.Options.costs.min), Number(fields.Options.costs.max)];
  const allowed = Array.from({ length: most - least + 1 }, (_, n) => least + n);
  /** @param {string} key */
  function field(key) {
    const [name, bound] = [`Cost of ${actions[key]?.name ?? key}`, entry(section, key)];
    return houseRule(name, selectField(name, bound, allowed), bound);
  }
  /** @type {[string, string][]} */
  const all = Object.entries(actions).map(([key, { name }]) => [key, name]);
  return [
    Object.keys(section.value).map(field),
    adder("Change an action's cost", all, (key) => section.set({ [key]: actions[key].cost, ...section.value })),
  ];
}

/** @param {Section} section @param {Reference} reference */
function cells(section, { matrix }) {
  /** @param {string} key */
  function field(key) {
    const [name, bound] = [cellName(key), entry(section, key)];
    return houseRule(name, textField(name, bound), bound);
  }
  const add = () => section.set({ [`${cell.row}/${cell.column}`]: matrix[cell.row][cell.column], ...section.value });
  return [
    Object.keys(section.value).map(field),
    line(
      selectField("Action", bind(cell, "row"), Object.keys(matrix)),
      selectField("Against", bind(cell, "column"), Object.keys(matrix[cell.row])),
      button("Change this cell", add),
    ),
  ];
}

/** @param {Doc} encounter @param {Ask} _ask @param {Reference} reference @returns {Child} */
export function optionsForm(encounter, _ask, reference) {
  const options = bind(encounter, "options", {});
  const { Options } = reference.fields;
  const field = (/** @type {keyof Reference["options"]} */ key) => entry(options, key, reference.options[key]);
  return [
    h(
      "div",
      toggle("Forfeits", field("forfeits"), { hint: "Between volleys, give up one action to change another." }),
      toggle("Help", field("help"), { hint: "Allies who face the same foe can lend dice." }),
    ),
    selectField("Steel is tested from a wound that is", field("steel_from"), choicesOf(Options.steel_from)),
    segmented(
      "Disarm against Disarm",
      field("matrix"),
      choicesOf(Options.matrix, { source: "vs Skill", published: "Skill, as published" }),
    ),
    fold(
      "House rules",
      numbers(options, reference),
      costs(entry(options, "costs", {}), reference),
      cells(entry(options, "cells", {}), reference),
    ),
  ];
}
