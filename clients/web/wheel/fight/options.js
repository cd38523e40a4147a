// An encounter's house rules. The list of numbers, and what each usually is, come from the referee.
/** @import { Doc } from "../../types.js" */
/** @import { Ask, Child, Game } from "./types.js" */
import {
  bind,
  button,
  fold,
  h,
  iconButton,
  notice,
  numberField,
  segmented,
  selectField,
  textField,
  toggle,
  words,
} from "../../kit.js";
import { line } from "./fields.js";
import { SEVERITIES } from "./moves.js";
import { faultOf, workedOut } from "./worked.js";

/** Keeps the answer for a file with no options. */
const PLAIN = {};
const cell = { row: "strike", column: "block" };

/** @param {string} key */
const label = (key) =>
  words(key)
    .replace(/\bob\b/, "Ob")
    .replace(/\b(va|ims)\b/i, (short) => short.toUpperCase());

/** @param {string} name @param {Child} field @param {() => unknown} reset */
const changed = (name, field, reset) =>
  h("div.wrap.fields", { key: name }, field, iconButton("undo", `Reset ${name}`, reset));

/** @param {Doc} options @param {Doc} usual */
function numbers(options, usual) {
  const all = Object.keys(usual).filter((key) => [usual[key]].flat().every((each) => typeof each === "number"));
  /** @param {string} key */
  function field(key) {
    const name = `${label(key)}, usually ${[usual[key]].flat().join(", ")}`;
    const one = (/** @type {Doc} */ holder, /** @type {string | number} */ at, /** @type {string} */ text) =>
      numberField(text, { value: holder[at], set: (value) => (holder[at] = value ?? null) }, { bare: true, min: 0 });
    const inputs = Array.isArray(usual[key])
      ? usual[key].map((_, n) => one(options[key], n, `${label(key)} ${n + 1}`))
      : one(options, key, label(key));
    return changed(
      label(key),
      h("div.field.grow", h("span.label", name), h("div.row", inputs)),
      () => delete options[key],
    );
  }
  /** @type {[string, string][]} */
  const rest = all.filter((key) => !(key in options)).map((key) => [key, label(key)]);
  const add = (/** @type {string} */ key) => key && (options[key] = structuredClone(usual[key]));
  return [
    all.filter((key) => key in options).map(field),
    selectField("Change a number", { value: "", set: add }, [["", "Choose one"], ...rest]),
  ];
}

/** @param {Doc} options @param {Game["reference"]} reference */
function costs(options, { actions }) {
  const field = (/** @type {string} */ key) => `Cost of ${actions[key]?.name ?? key}`;
  /** @type {[string, string][]} */
  const all = Object.entries(actions).map(([key, { name }]) => [key, name]);
  const add = (/** @type {string} */ key) => key && (options.costs = { [key]: actions[key].cost, ...options.costs });
  return [
    Object.keys(options.costs ?? {}).map((key) =>
      changed(
        field(key),
        selectField(field(key), bind(options.costs, key), [1, 2, 3, 4, 5, 6]),
        () => delete options.costs[key],
      ),
    ),
    selectField("Change an action's cost", { value: "", set: add }, [["", "Choose one"], ...all]),
  ];
}

/** @param {Doc} options @param {Game["reference"]} reference */
function cells(options, { matrix }) {
  const name = (/** @type {string} */ key) => key.split("/").map(words).join(" against ");
  const add = () =>
    (options.cells = { [`${cell.row}/${cell.column}`]: matrix[cell.row][cell.column], ...options.cells });
  return [
    Object.keys(options.cells ?? {}).map((key) =>
      changed(name(key), textField(name(key), bind(options.cells, key)), () => delete options.cells[key]),
    ),
    line(
      selectField("Action", bind(cell, "row"), Object.keys(matrix)),
      selectField("Against", bind(cell, "column"), Object.keys(matrix[cell.row])),
      button("Change this cell", add),
    ),
  ];
}

/** @param {Doc} encounter @param {Ask} ask @returns {Child} */
export function optionsForm(encounter, ask) {
  const options = (encounter.options ??= {});
  const fault = faultOf(workedOut(encounter, { options }, ask));
  return workedOut(PLAIN, {}, ask).show(({ reference }) => {
    const field = (/** @type {string} */ key) => bind(options, key, /** @type {Doc} */ (reference.options)[key]);
    return [
      h(
        "div",
        toggle("Forfeits", field("forfeits"), { hint: "Between volleys, give up one action to change another." }),
        toggle("Help", field("help"), { hint: "Allies who face the same foe can lend dice." }),
      ),
      selectField("Steel is tested from a wound that is", field("steel_from"), SEVERITIES),
      segmented("Disarm against Disarm", field("matrix"), [
        ["source", "vs Skill"],
        ["published", "Skill, as published"],
      ]),
      fold("House rules", numbers(options, reference.options), costs(options, reference), cells(options, reference)),
      fault && notice("bad", fault),
    ];
  });
}
