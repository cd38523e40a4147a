// Which house rules an encounter is played by: the standard ones, or a set that the GM has named.
/** @import { Child, Doc } from "../../types.js" */
/** @import { Editor } from "../roster.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, overwrite, selectField, submitButton, textField } from "../../kit/fields.js";
import { button, notice } from "../../kit/parts.js";
import { openSheet, toast } from "../../kit/sheets.js";

const STANDARD = "The standard rules";

/** JSON that is the same for equal values. @param {unknown} value */
const canonical = (value) =>
  JSON.stringify(value, (_, each) =>
    each?.constructor === Object ? Object.fromEntries(Object.entries(each).sort(([a], [b]) => (a < b ? -1 : 1))) : each,
  );

/** The options that differ from the standard rules. @param {Editor} editor @param {Doc} [options] @returns {Doc} */
function changesIn({ setup }, options = {}) {
  const differs = (/** @type {[string, unknown]} */ [name, value]) =>
    value !== undefined && canonical(value) !== canonical(setup.standardOptions?.[name]);
  return Object.fromEntries(Object.entries(options).filter(differs));
}

/** Whether the encounter is played by these. @param {Editor} editor @param {Doc} options */
const playsBy = (editor, options) =>
  canonical(changesIn(editor, editor.plan.encounter.options)) === canonical(changesIn(editor, options));

/** The name of the set that the encounter is played by, or empty. @param {Editor} editor */
function nameInUse(editor) {
  const sets = Object.entries(editor.library.houseRules);
  const names = sets.filter(([, options]) => playsBy(editor, options)).map(([name]) => name);
  const chosen = names.find((name) => name === editor.plan.houseRules);
  return chosen ?? (playsBy(editor, {}) ? "" : (names[0] ?? ""));
}

/** Gives a new encounter the house rules that were last used, unless it has its own. @param {Editor} editor */
export function startWithLastUsed(editor) {
  const { plan, library } = editor;
  const last = changesIn(editor, library.lastOptions);
  if (plan.encounter.options || !Object.keys(last).length) return;
  plan.encounter.options = structuredClone(last);
  plan.houseRules = nameInUse(editor);
  plan.inherited = last;
}

/** Says so for as long as the encounter has the house rules that it started with. @param {Editor} editor @returns {Child} */
export function inheritedRulesNotice(editor) {
  const { inherited } = editor.plan;
  if (!inherited || !playsBy(editor, inherited)) return null;
  const name = nameInUse(editor);
  return notice("accent", `This starts with the house rules that you last used${name && `: ${name}`}.`);
}

/** @param {Editor} editor @returns {Child} */
export function houseRulesPicker(editor) {
  const { plan, library, setup } = editor;
  if (!setup.standardOptions) return null;
  const name = nameInUse(editor);
  const isUnnamed = !name && !playsBy(editor, {});
  /** @type {[string | null, string][]} */
  const choices = [["", STANDARD]];
  for (const each of Object.keys(library.houseRules)) choices.push([each, each]);
  if (isUnnamed) choices.push([null, "Unnamed"]);
  /** @param {string | null} chosen */
  const choose = (chosen) => {
    if (chosen === null) return;
    const options = chosen ? changesIn(editor, structuredClone(library.houseRules[chosen])) : {};
    if (isUnnamed) overwrite("Your unnamed rules are replaced.", plan.encounter, { options });
    else plan.encounter.options = options;
    plan.houseRules = chosen;
  };
  return h(
    "div.wrap.fields",
    h("div.grow", selectField("Play by", { value: isUnnamed ? null : name, set: choose }, choices)),
    isUnnamed && button("Name these rules", () => openNaming(editor)),
    name && button("Forget", () => openForgetting(editor, name), { kind: "quiet", "aria-label": `Forget ${name}` }),
  );
}

/** It offers the name of the set that they were changed from. @param {Editor} editor */
function openNaming(editor) {
  const { plan, library } = editor;
  const [typed, saving] = [{ name: plan.houseRules ?? "" }, new Awaited()];
  openSheet("Name these rules", (close) => {
    const name = typed.name.trim();
    const save = async () => {
      await library.nameHouseRules(name, changesIn(editor, plan.encounter.options));
      plan.encounter.options = structuredClone(library.houseRules[name] ?? plan.encounter.options);
      plan.houseRules = name;
      close();
      toast(`${name} is in the library.`);
    };
    const hint = Object.hasOwn(library.houseRules, name)
      ? "These will replace the rules of that name. Encounters that have started keep theirs."
      : "They are kept with the library, for later encounters.";
    return form(
      () => saving.run(save()),
      textField("Name", bind(typed, "name"), { required: true, maxlength: 80, placeholder: "Thursday's rules", hint }),
      saving.problem(),
      submitButton("Save", { disabled: !name || saving.busy }),
    );
  });
}

/** @param {Editor} editor @param {string} name */
function openForgetting({ plan, library }, name) {
  const forgetting = new Awaited();
  openSheet(`Forget ${name}?`, (close) => {
    const forget = async () => {
      await library.nameHouseRules(name, null);
      plan.houseRules = "";
      close();
    };
    return [
      h("p", "The library will no longer offer these house rules. This encounter keeps them."),
      forgetting.problem(),
      button("Forget them", () => forgetting.run(forget()), { kind: "danger", disabled: forgetting.busy }),
    ];
  });
}
