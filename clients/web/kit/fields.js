// Labelled inputs. Each takes a `Bound`: `bind(draft, "name")`, or any `{ value, set }`.
/** @import { Bound, Child, Doc, Props } from "../types.js" */
/** @import { FieldSpec } from "../wire.js" */
import { h } from "./dom.js";
import { iconButton, words } from "./parts.js";
import { offerUndo } from "./sheets.js";

/** @template T @typedef {T | [T, string]} Option A value, or a value and its label. */

/**
 * @template {object} O
 * @template {keyof O} K
 * @param {O} holder @param {K} key @param {O[K]} [fallback] Shown while the key is absent.
 * @returns {Bound<O[K]>}
 */
export function bind(holder, key, fallback) {
  return { value: holder[key] ?? /** @type {O[K]} */ (fallback), set: (value) => (holder[key] = value), key };
}

/** Lays values over a form's document, and offers to put back what they replace. Undefined takes a field out.
 * @param {string} text What has happened. @param {Doc} holder @param {Doc} values */
export function overwrite(text, holder, values) {
  const were = Object.fromEntries(Object.keys(values).map((key) => [key, holder[key]]));
  /** @param {Doc} fields */
  function put(fields) {
    for (const [key, value] of Object.entries(fields)) {
      if (value === undefined) delete holder[key];
      else holder[key] = value;
    }
  }
  put(values);
  offerUndo(text, () => put(were), { inForm: true });
}

/** Takes an entry out of a form's list, and offers to put it back among whatever the list holds by then.
 * @param {string} name @param {Doc} holder @param {string} key @param {number} place
 * @param {() => unknown} [undoMore] Puts back whatever else went with it. */
export function removeEntry(name, holder, key, place, undoMore) {
  const [entry] = holder[key].splice(place, 1);
  function undo() {
    holder[key].splice(place, 0, entry);
    undoMore?.();
  }
  offerUndo(`${name} is removed.`, undo, { inForm: true });
}

/** @param {string} label @param {Child} control @param {Props} options */
function field(label, control, { hint, bare, key }) {
  const labelled = h("label", h("span", { class: bare ? "spoken" : "label" }, label), control);
  return h("div.field", { "data-key": key, "data-label": label }, labelled, hint && h("span.hint", hint));
}

/**
 * @param {string} label @param {Bound<string>} bound
 * @param {Props} [options] `hint`, `bare` (the label is only spoken), `lines`, and attributes.
 */
export function textField(label, bound, { hint, bare, lines, ...props } = {}) {
  /** @type {Props} */
  const shared = { value: bound.value, oninput: (event) => bound.set(event.target.value), autocomplete: "off" };
  const control = lines ? h("textarea", { ...shared, rows: lines, ...props }) : h("input", { ...shared, ...props });
  return field(label, control, { hint, bare, key: bound.key });
}

/** A whole number that may be left empty, which sets undefined.
 * @param {string} label @param {Bound<number | undefined>} bound @param {Props} [options] */
export function numberField(label, bound, options = {}) {
  /** @param {string} text */
  const set = (text) => bound.set(text === "" ? undefined : Math.trunc(Number(text)));
  return textField(label, { value: String(bound.value ?? ""), set, key: bound.key }, { type: "number", ...options });
}

/** With who can read them. @param {Record<string, any>} sheet @param {number} maxlength */
export const sheetNotes = (sheet, maxlength) =>
  textField("Notes", bind(sheet, "notes", ""), {
    lines: 2,
    maxlength,
    hint:
      sheet.control === "gm"
        ? "Only the GM can read these, until the encounter is opened."
        : "Everyone at the table can read these.",
  });

/** A list of words with a field for each, and an empty one for the next. One that is emptied goes when it is left.
 * @param {string} label @param {string} noun @param {Bound<string[] | undefined>} bound */
export function linesField(label, noun, { value: lines = [], set }) {
  /** @param {string} value @param {number} place */
  function one(value, place) {
    const withText = (/** @type {string} */ text) => Object.assign([...lines], { [place]: text });
    const settle = (/** @type {string} */ text) => set(withText(text).filter((line) => line.trim()));
    function remove() {
      settle("");
      offerUndo(`${value} is removed.`, () => set(lines), { inForm: true });
    }
    return h(
      "div.row",
      textField(
        `${words(noun)} ${place + 1}`,
        { value, set: (text) => set(withText(text)) },
        { bare: true, maxlength: 200, placeholder: `Add ${noun}…`, onchange: ({ target }) => settle(target.value) },
      ),
      value && iconButton("trash", `Remove ${value}`, remove),
    );
  }
  return h("section.stack.tight", h("h3", label), [...lines, ""].map(one));
}

/** @template T @param {Option<T>[]} options @returns {[T, string][]} */
function labelled(options) {
  return options.map((option) => (Array.isArray(option) ? option : [option, words(String(option))]));
}

/** @template T @param {string} label @param {Bound<T>} bound @param {Option<T>[]} options @param {Props} [more] */
export function selectField(label, bound, options, { hint, bare, ...props } = {}) {
  const all = labelled(options);
  const control = h(
    "select",
    {
      value: all.findIndex(([value]) => value === bound.value),
      onchange: (event) => bound.set(all[event.target.value][0]),
      "aria-label": label,
      ...props,
    },
    all.map(([, text], place) => h("option", { value: place }, text)),
  );
  return field(label, control, { hint, bare, key: bound.key });
}

/** One of a few, all in sight. @template T
 * @param {string} label @param {Bound<T>} bound @param {Option<T>[]} options @param {Props} [more] */
export function segmented(label, bound, options, { bare } = {}) {
  const buttons = labelled(options).map(([value, text]) =>
    h("button", { type: "button", "aria-pressed": value === bound.value, onclick: () => bound.set(value) }, text),
  );
  const group = h("div.segmented", { role: "group", "aria-label": label }, buttons);
  return h("div.field", !bare && h("span.label", label), group);
}

/** @param {string} label @param {Bound<number>} bound @param {FieldSpec & { bare?: boolean }} [limits] */
export function stepper(label, bound, limits = {}) {
  const [min, max, bare] = [limits.min ?? 0, limits.max ?? 99, limits.bare];
  // A file that is opened unfinished may hold anything here.
  const value = typeof bound.value === "number" ? bound.value : min;
  return h(
    "div.field",
    { "data-key": bound.key, "data-label": label },
    !bare && h("span.label", label),
    h(
      "div.stepper",
      { role: "group", "aria-label": label },
      iconButton("minus", `Less ${label}`, () => bound.set(Math.min(value - 1, max)), { disabled: value <= min }),
      h("output", value),
      iconButton("plus", `More ${label}`, () => bound.set(Math.max(value + 1, min)), { disabled: value >= max }),
    ),
  );
}

/** @param {Child} label @param {Bound<boolean>} bound @param {Props} [options] `hint`, and attributes. */
export function toggle(label, bound, { hint, ...props } = {}) {
  return h(
    "label.toggle",
    h("input", { type: "checkbox", checked: bound.value, onchange: (e) => bound.set(e.target.checked), ...props }),
    h("span.grow", label, hint && h("span.hint", hint)),
  );
}

/** The attributes that hold an input to what the server takes. @param {FieldSpec} [spec] */
export const limitsOf = ({ min, max, pattern } = {}) => ({ min, max, pattern });

/** A field's choices as options. @param {FieldSpec} spec @param {Record<string, string>} [labels] @returns {[any, string][]} */
export const choicesOf = ({ choices = [] }, labels = {}) =>
  choices.map((choice) => [choice, labels[choice] ?? words(String(choice))]);

/** Inputs for a document's fields, with the server's limits, choices and defaults.
 * @param {Doc} holder @param {Record<string, FieldSpec>} specs */
export function inputsFor(holder, specs) {
  const bound = (/** @type {string} */ key) => bind(holder, key, specs[key].default);
  return {
    bound,
    /** @param {string} label @param {string} key */
    stepper: (label, key) => stepper(label, bound(key), specs[key]),
    /** @param {string} label @param {string} key @param {Record<string, string>} [labels] */
    select: (label, key, labels) => selectField(label, bound(key), choicesOf(specs[key], labels)),
    /** Left empty, it shows the default. @param {string} label @param {string} key @param {Props} [options] */
    number: (label, key, options) =>
      numberField(label, bind(holder, key), { ...limitsOf(specs[key]), placeholder: specs[key].default, ...options }),
  };
}

/** A key of a table that is only made once something is put in it. An empty value takes the key out.
 * @param {Record<string, any>} holder @param {string} table @param {string} key @param {any} [fallback] */
export function within(holder, table, key, fallback) {
  /** @param {any} value */
  const set = (value) => (holder[table] = { ...holder[table], [key]: value === "" ? undefined : value });
  return { value: holder[table]?.[key] ?? fallback, set };
}

/** Enter submits it, as does a button with `type: "submit"`. @param {() => unknown} submit @param {...Child} children */
export function form(submit, ...children) {
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    return submit();
  };
  // A browser cannot point at a wrong field in a closed fold, and would do nothing at all.
  const mounted = (/** @type {Element} */ node) =>
    node.addEventListener("invalid", ({ target }) => unfold(/** @type {Element} */ (target)), { capture: true });
  return h("form.stack", { onsubmit, mounted }, children);
}

/** @param {Element | null} node */
function unfold(node) {
  for (; node; node = node.parentElement) if (node instanceof HTMLDetailsElement) node.open = true;
}

/** @typedef {{ message: string, path?: (string | number)[], problem?: string }} Fault */

/** The field of the top sheet that a refusal is about, and its label. @param {Fault} fault */
function fieldAtFault({ path = [] }) {
  const key = path.findLast((step) => typeof step === "string") ?? "";
  const sheet = [...document.querySelectorAll("dialog[open]")].at(-1);
  const fields = /** @type {HTMLElement[]} */ ([...(sheet?.querySelectorAll("[data-label]") ?? [])]);
  const isIt = (/** @type {HTMLElement} */ field) =>
    field.dataset.key === key || field.dataset.label === words(key) || field.querySelector("input")?.value === key;
  const node = key ? fields.find(isIt) : undefined;
  return { node, label: node?.dataset.label ?? words(key) };
}

/** With the form's label in place of the path of a field. @param {Fault} fault */
export function inFormWords(fault) {
  const { label } = fieldAtFault(fault);
  return label && fault.problem ? `${label}: ${fault.problem}` : fault.message;
}

/** @param {Fault} fault */
export function showFieldAtFault(fault) {
  const { node = null } = fieldAtFault(fault);
  unfold(node);
  node?.scrollIntoView({ block: "center" });
}

/** @param {Child} label @param {Props} [options] As for `button`. */
export function submitButton(label, { kind = "primary", ...props } = {}) {
  return h("button.button", { type: "submit", class: kind, ...props }, label);
}
