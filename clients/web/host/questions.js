// What an imported file did not say. The server finds it in the sheet, and it is asked beside the combatant.
/** @import { Child, Doc, Wording } from "../types.js" */
/** @import { Question } from "../wire.js" */
/** @import { Editor } from "./roster.js" */
import { changedFields } from "../kit/differences.js";
import { h, redraw } from "../kit/dom.js";
import { form, selectField, submitButton, textField } from "../kit/fields.js";
import { button, notice } from "../kit/parts.js";
import { offerUndo } from "../kit/sheets.js";

/** @typedef {Question["path"]} Path */
/** @typedef {{ questions: Question[], request?: Promise<void>, isCurrent?: boolean }} Inquiry */

const NONE = "(none)";

/** What the server last said of each sheet. An answer drops the `request`, so that it is asked again.
 * @type {WeakMap<Doc, Inquiry>} */
const inquiries = new WeakMap();

/** What has been typed and not yet given, by path. @type {WeakMap<Doc, Record<string, string>>} */
const typing = new WeakMap();

/** Asks about the sheets that are new or newly answered. Call it from a handler or after drawing.
 * @param {Editor} editor @param {Doc[]} sheets */
export function findQuestions({ ask, plan }, sheets) {
  const unasked = sheets.filter((sheet) => !inquiries.get(sheet)?.request);
  if (unasked.length) {
    // If no answer can be had, the server still refuses to play a sheet that has a question.
    const answer = ask({ type: "questions", rules: plan.encounter.rules, sheets: unasked }).catch(() => null);
    unasked.forEach((sheet, place) => {
      /** @type {Inquiry} */
      const inquiry = { questions: openQuestions(sheet) };
      inquiry.request = answer.then((result) => {
        Object.assign(inquiry, { questions: result?.questions[place] ?? inquiry.questions, isCurrent: true });
        redraw();
      });
      inquiries.set(sheet, inquiry);
    });
  }
  return Promise.all(sheets.map((sheet) => inquiries.get(sheet)?.request));
}

/** Those that the server has found, less any that were answered since. @param {Doc} sheet */
export const openQuestions = (sheet) =>
  (inquiries.get(sheet)?.questions ?? []).filter(({ path, written }) => valueAt(sheet, path) === written);

/** Says who cannot play yet, or is empty. @param {Doc[]} sheets */
export function unanswered(sheets) {
  const names = sheets.filter((sheet) => openQuestions(sheet).length).map(({ name }) => name);
  return names.length ? `First answer what is asked about ${names.join(", ")}.` : "";
}

/** @param {Doc} sheet @param {Path} path @returns {any} */
const valueAt = (sheet, path) => path.reduce((holder, key) => holder?.[key], sheet);

/** Undefined takes the value out. @param {Doc} sheet @param {Path} path @param {any} value */
function put(sheet, path, value) {
  const [holder, key] = [valueAt(sheet, path.slice(0, -1)), path[path.length - 1]];
  if (value !== undefined) holder[key] = value;
  else if (Array.isArray(holder)) holder.splice(Number(key), 1);
  else delete holder[key];
  inquiries.set(sheet, { questions: openQuestions(sheet) });
}

/** @param {string} text @param {Wording} wording */
function answerOf(text, { isList }) {
  if (isList) return text.split(",").flatMap((each) => each.trim() || []);
  if (text === NONE) return undefined;
  return /^\d+$/.test(text.trim()) ? Number(text) : text.trim();
}

/** @param {Editor} editor @param {Doc} sheet @param {Path} entry */
function leaveOut({ setup }, sheet, entry) {
  const { name } = valueAt(sheet, entry);
  const before = structuredClone(sheet);
  put(sheet, entry, undefined);
  setup.forget?.(sheet, String(entry[0]), name);
  typing.delete(sheet);
  const touched = changedFields(before, sheet);
  offerUndo(`${name} is left out.`, () => {
    for (const field of touched) sheet[field] = before[field];
    inquiries.delete(sheet);
  });
}

/** Something to show until the server has said that the sheet has no question. @param {Editor} editor @param {Doc} sheet */
export const questionsFirst = (editor, sheet) =>
  questionsFor(editor, sheet) || (!inquiries.get(sheet)?.isCurrent && h("p.muted", "One moment…"));

/** @param {Editor} editor @param {Doc} sheet @returns {Child} */
export function questionsFor(editor, sheet) {
  const { setup, plan } = editor;
  const typed = typing.get(sheet) ?? {};
  typing.set(sheet, typed);
  const questions = openQuestions(sheet).map((question) => {
    const { path, candidates, text } = question;
    const wording = setup.question?.(sheet, question, plan.encounter, setup.reference) ?? { text };
    const key = path.join(".");
    const value = typed[key] ?? (candidates.length === 1 ? String(candidates[0]) : "");
    return { ...question, wording, bound: { value, set: (/** @type {string} */ text) => (typed[key] = text) } };
  });
  /** @typedef {typeof questions[number]} Asked */

  /** @param {Asked} question */
  const choice = ({ path, candidates, wording }) =>
    h(
      "div",
      { key: path.join("."), role: "group", "aria-label": wording.text },
      h("span", wording.text),
      h(
        "div.wrap",
        candidates.map((each) =>
          button(wording.labels?.[each] ?? each, () => put(sheet, path, each), { kind: "small" }),
        ),
      ),
    );

  /** @param {Asked} question */
  const field = ({ wording: { text, options, input, isList, mayBeNone }, bound }) => {
    if (!options) return textField(text, bound, { required: !isList, ...input });
    /** @type {[string, string][]} */
    const none = mayBeNone ? [[NONE, "None"]] : [];
    return selectField(text, bound, [["", "Choose…"], ...options, ...none]);
  };

  /** Those about one entry, such as a weapon, are answered together, and so are all the others. @param {Asked[]} some */
  const answerForm = (some) => {
    const [{ entry }] = some;
    const isFilled = some.every(({ wording, bound }) => wording.isList || bound.value.trim());
    // From the last, since an answer of none moves the entries after it.
    const give = () => {
      for (const { path, wording, bound } of some.toReversed()) {
        put(sheet, path, answerOf(bound.value, wording));
        delete typed[path.join(".")];
      }
    };
    const about = valueAt(sheet, entry).name;
    const buttons = h(
      "div.wrap",
      submitButton("Answer", { kind: "small", disabled: !isFilled, "aria-label": `Answer for ${about}` }),
      entry.length > 0 && button(`Leave out ${about}`, () => leaveOut(editor, sheet, entry), { kind: "quiet small" }),
    );
    return h("div", { key: `form-${entry}` }, form(give, some.map(field), buttons));
  };

  /** @type {Map<string, Asked[]>} */
  const groups = new Map();
  for (const question of questions.filter(({ candidates }) => candidates.length < 2)) {
    const key = String(question.entry);
    groups.set(key, [...(groups.get(key) ?? []), question]);
  }
  return (
    questions.length > 0 &&
    notice(
      "accent",
      h(
        "div.stack.questions",
        h("strong", "The file leaves this open"),
        questions.filter(({ candidates }) => candidates.length >= 2).map(choice),
        [...groups.values()].map(answerForm),
      ),
    )
  );
}
