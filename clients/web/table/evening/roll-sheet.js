// A free roll: who rolls what, its pool and odds, and the button. The game system's `Roller` has the rest of the form.
/** @import { Child, Command, RollDraft, Roller } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Answer } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, selectField, submitButton, textField, toggle } from "../../kit/fields.js";
import { fold, notice, words } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";

const AT = "free-roll";

/** @param {Session} table */
export const ownCharacters = ({ view, seat }) =>
  Object.keys(view.control)
    .filter((id) => view.control[id] === seat)
    .sort((one, other) => Number(other === seat) - Number(one === seat));

/** @param {{ key: string, dice?: Child }} ability @param {() => unknown} onclick @param {boolean} [chosen] */
export function abilityButton({ key, dice }, onclick, chosen) {
  const label = key ? words(key) : "Bare pool";
  return h("button", { type: "button", key, "aria-pressed": chosen, onclick }, label, dice && [" ", dice]);
}

/** @param {Session} table @param {Roller} roller @param {string} [ability] */
export function openRollSheet(table, roller, ability) {
  const rollers = () => (table.gm ? ["", ...Object.keys(table.rules.sides(table.view))] : ownCharacters(table));
  /** @type {RollDraft} */
  let draft = newDraft(rollers()[0] ?? "", false, ability);
  const answer = new Answer();
  table.refusals.delete(AT);

  /** @param {string} combatant @param {boolean} isPrivate @param {string} [wanted] @returns {RollDraft} */
  function newDraft(combatant, isPrivate, wanted) {
    const keys = combatant ? roller.abilities(table, combatant).map(({ key }) => key) : [];
    return { combatant, private: isPrivate, ability: wanted && keys.includes(wanted) ? wanted : (keys[0] ?? "") };
  }

  /** @param {() => void} close */
  function body(close) {
    const { combatant } = draft;
    if (combatant && !rollers().includes(combatant)) return h("p.muted", "They have left.");
    const isHidden = Boolean(combatant) && !Object.hasOwn(table.view.names, combatant);
    const fields = { combatant: combatant || undefined, private: draft.private || isHidden };
    const command = /** @type {Command} */ (
      /** @type {any} */ ({ type: "roll_dice", ...fields, ...roller.command(table, draft) })
    );
    const weigh = () => answer.refresh([table.seq, command], () => table.ask({ type: "weigh", prompt: "", command }));
    const roll = async () => (await table.send({ ...command, text: draft.text?.trim() }, { at: AT })) && close();
    /** @param {string} to */
    const choose = (to) => (draft = { ...newDraft(to, draft.private, draft.ability), text: draft.text });
    /** @type {[string, string][]} */
    const people = rollers().map((id) => [id, id ? table.name(id) : "Nobody: a bare pool"]);
    return form(
      roll,
      people.length > 1 && selectField("Who rolls", { value: combatant, set: choose }, people),
      table.gm &&
        toggle("In private", isHidden ? { value: true, set() {} } : bind(draft, "private"), { disabled: isHidden }),
      combatant && abilityPicker(table, roller, draft),
      roller.fields(table, draft),
      fold("More", roller.extras(table, draft), textField("What for", bind(draft, "text", ""), { maxlength: 2000 })),
      h(
        "div.foot.stack.tight",
        { updated: weigh },
        table.refusal(AT) ||
          (answer.error
            ? notice("warn", answer.error)
            : h("div.free-pool", { "aria-busy": answer.busy }, answer.value && roller.weighed(table, answer.value))),
        submitButton(`Roll ${draft.ability ? words(draft.ability) : "the pool"}`, { disabled: table.busy(AT) }),
      ),
    );
  }
  openSheet("Roll", body);
}

/** @param {Session} table @param {Roller} roller @param {RollDraft} draft */
function abilityPicker(table, roller, draft) {
  const all = roller.abilities(table, draft.combatant);
  const shown = all.filter(({ key, usual }) => usual || key === draft.ability);
  /** @type {[string, string][]} */
  const others = all.filter((each) => !shown.includes(each)).map(({ key }) => [key, words(key)]);
  const pick = (/** @type {string} */ key) => (draft.ability = key);
  return h(
    "div.abilities",
    { role: "group", "aria-label": "What is rolled" },
    [...shown, { key: "" }].map((each) => abilityButton(each, () => pick(each.key), each.key === draft.ability)),
    others.length > 0 &&
      selectField("Another skill", { value: "", set: pick }, [["", "Another skill…"], ...others], { bare: true }),
  );
}
