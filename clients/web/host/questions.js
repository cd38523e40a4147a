// What an imported file did not say. It stands in the sheet as "?" or "+3 or 3?", and is asked beside the combatant.
/** @import { Ask, Child, Doc } from "../types.js" */
/** @import { Setup } from "./panels.js" */
/** @import { Editor } from "./roster.js" */
import { h } from "../kit/dom.js";
import { form, selectField, submitButton, textField } from "../kit/fields.js";
import { button, notice, words } from "../kit/parts.js";

/** @typedef {(string | number)[]} Path From a sheet down to one of its values. */
/**
 * @typedef {object} Wording How a rule set asks for one value.
 * @property {string} text
 * @property {[string, string][]} [options] To choose from, each with its label.
 * @property {Record<string, string>} [labels] For the likely answers that come with the question.
 * @property {Doc} [input] Attributes for the field that the answer is typed in.
 * @property {boolean} [isList] The answer is a list, typed with commas, and may be empty.
 * @property {boolean} [mayBeNone]
 */
/** @typedef {(sheet: Doc, path: Path, encounter: Doc, ask: Ask<any>) => Wording | undefined} QuestionWording */

/** The form of a question in an encounter file: its likely answers, if any, and a question mark. */
const QUESTION = /^([+-]?[BGW]?\d{1,3}( or [+-]?[BGW]?\d{1,3})*)?\?$/;
const FREE_TEXT = ["name", "side", "notes"];
const NONE = "(none)";

/** What has been typed and not yet given, by path. @type {WeakMap<Doc, Record<string, string>>} */
const typing = new WeakMap();

/** @param {Setup} setup @param {any} holder A sheet, or the part of it at `path`. @param {Path} [path] @returns {Path[]} */
export function openQuestions(setup, holder, path = []) {
  if (typeof holder === "string") return QUESTION.test(holder) ? [path] : [];
  if (!holder || typeof holder !== "object") return [];
  const entries = Array.isArray(holder) ? [...holder.entries()] : Object.entries(holder);
  const freeText = [...FREE_TEXT, ...(setup.freeText ?? [])];
  const figures = entries.filter(([key]) => !freeText.includes(`${key}`));
  return figures.flatMap(([key, value]) => openQuestions(setup, value, [...path, key]));
}

/** Says who cannot play yet, or is empty. @param {Setup} setup @param {Doc[]} sheets */
export function unanswered(setup, sheets) {
  const names = sheets.filter((sheet) => openQuestions(setup, sheet).length).map(({ name }) => name);
  return names.length ? `First answer what is asked about ${names.join(", ")}.` : "";
}

/** @param {Doc} sheet @param {Path} path @returns {any} */
const valueAt = (sheet, path) => path.reduce((holder, key) => holder[key], sheet);

/** Undefined takes the value out. @param {Doc} sheet @param {Path} path @param {any} value */
function put(sheet, path, value) {
  const [holder, key] = [valueAt(sheet, path.slice(0, -1)), path[path.length - 1]];
  if (value !== undefined) holder[key] = value;
  else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
}

/** @param {string} text @param {Wording} wording */
function answerOf(text, { isList }) {
  if (isList) return text.split(",").flatMap((each) => each.trim() || []);
  if (text === NONE) return undefined;
  return /^\d+$/.test(text.trim()) ? Number(text) : text.trim();
}

/** @param {Setup} setup @param {Doc} sheet @param {number} place */
function leaveOutWeapon(setup, sheet, place) {
  const [{ name }] = sheet.weapons.splice(place, 1);
  setup.forgetWeapon?.(sheet, name);
  typing.delete(sheet);
}

/** @param {Editor} editor @param {Doc} sheet @returns {Child} */
export function questionsFor({ setup, plan, ask }, sheet) {
  const typed = typing.get(sheet) ?? {};
  typing.set(sheet, typed);
  const questions = openQuestions(setup, sheet).map((path) => {
    const likely = valueAt(sheet, path).slice(0, -1).split(" or ").filter(Boolean);
    const named = String(path.findLast((step) => typeof step === "string"));
    const plain = { text: `What is their ${words(named).toLowerCase()}?` };
    /** @type {Wording} */
    const wording = setup.question?.(sheet, path, plan.encounter, ask) ?? plain;
    const key = path.join(".");
    const value = typed[key] ?? (likely.length === 1 ? likely[0] : "");
    return { path, likely, wording, bound: { value, set: (/** @type {string} */ text) => (typed[key] = text) } };
  });
  /** @typedef {typeof questions[number]} Question */

  /** @param {Question} question */
  const choice = ({ path, likely, wording }) =>
    h(
      "div",
      { key: path.join("."), role: "group", "aria-label": wording.text },
      h("span", wording.text),
      h(
        "div.wrap",
        likely.map((/** @type {string} */ each) =>
          button(wording.labels?.[each] ?? each, () => put(sheet, path, answerOf(each, wording)), { kind: "small" }),
        ),
      ),
    );

  /** @param {Question} question */
  const field = ({ wording: { text, options, input, isList, mayBeNone }, bound }) => {
    if (!options) return textField(text, bound, { required: !isList, ...input });
    /** @type {[string, string][]} */
    const none = mayBeNone ? [[NONE, "None"]] : [];
    return selectField(text, bound, [["", "Choose…"], ...options, ...none]);
  };

  /** Those about one weapon are answered together, and so are all the others. @param {Question[]} some @param {number} [weapon] */
  const answerForm = (some, weapon) => {
    const isFilled = some.every(({ wording, bound }) => wording.isList || bound.value.trim());
    // From the last, since an answer of none moves the entries after it.
    const give = () => {
      for (const { path, wording, bound } of some.toReversed()) {
        put(sheet, path, answerOf(bound.value, wording));
        delete typed[path.join(".")];
      }
    };
    const about = weapon === undefined ? sheet.name : sheet.weapons[weapon].name;
    const buttons = h(
      "div.wrap",
      submitButton("Answer", { kind: "small", disabled: !isFilled, "aria-label": `Answer for ${about}` }),
      weapon !== undefined &&
        button(`Leave out ${about}`, () => leaveOutWeapon(setup, sheet, weapon), { kind: "quiet small" }),
    );
    return h("div", { key: `form-${weapon}` }, form(give, some.map(field), buttons));
  };

  /** @type {Map<number | undefined, Question[]>} */
  const groups = new Map();
  for (const question of questions.filter(({ likely }) => likely.length < 2)) {
    const [part, place, figure] = question.path;
    const weapon = part === "weapons" && figure ? Number(place) : undefined;
    groups.set(weapon, [...(groups.get(weapon) ?? []), question]);
  }
  return (
    questions.length > 0 &&
    notice(
      "accent",
      h(
        "div.stack.questions",
        h("strong", "The file leaves this open"),
        questions.filter(({ likely }) => likely.length >= 2).map(choice),
        [...groups].map(([weapon, some]) => answerForm(some, weapon)),
      ),
    )
  );
}
