// A free roll: who rolls what, its pool and odds, and the button. The game system's `Roller` has the rest of the form.
/** @import { Child, RollDraft, Roller } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Answer } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, form, selectField, submitButton, textField, toggle } from "../../kit/fields.js";
import { fold, notice, skillName } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { diceKeyButton } from "../help/loading.js";
import { refusalOrWarning } from "../prompts/vetting.js";
import { frozenIf } from "../prompts/waiting.js";

const AT = "free-roll";

/** @param {Session} table */
export const ownCharacters = ({ view, seat }) =>
  Object.keys(view.control)
    .filter((id) => view.control[id] === seat)
    .sort((one, other) => Number(other === seat) - Number(one === seat));

const labelOf = (/** @type {string} */ ability) => (ability ? skillName(ability) : "Bare pool");

/** @param {{ key: string, dice?: Child }} ability @param {() => unknown} onclick */
export function abilityButton({ key, dice }, onclick) {
  return h("button", { type: "button", key, onclick }, labelOf(key), dice && [" ", dice]);
}

/** With no `ability`, a character's sheet starts by asking for one.
 * @param {Session} table @param {Roller} roller @param {string} [ability] */
export function openRollSheet(table, roller, ability) {
  const rollers = () => (table.gm ? ["", ...Object.keys(table.rules.sides(table.view))] : ownCharacters(table));
  /** @type {RollDraft} */
  let draft = { combatant: rollers()[0] ?? "", ability: ability ?? "", private: false };
  let hasPicked = ability !== undefined;
  const answer = new Answer();
  table.refusals.delete(AT);

  /** @param {string} key */
  function pick(key) {
    // What suited the last ability may not suit this one.
    Object.assign(draft, { ability: key, against: undefined, helping: undefined });
    hasPicked = true;
  }

  /** @param {string} combatant */
  function rollFor(combatant) {
    draft = { combatant, ability: "", private: draft.private, text: draft.text };
    hasPicked = false;
  }

  /** @param {() => void} close */
  function body(close) {
    const { combatant } = draft;
    if (combatant && !rollers().includes(combatant)) return h("p.muted", "They have left.");
    const isHidden = Boolean(combatant) && !Object.hasOwn(table.view.names, combatant);
    /** @type {[string, string][]} */
    const people = rollers().map((id) => [id, id ? table.name(id) : "Nobody: a bare pool"]);
    const who = [
      people.length > 1 && selectField("Who rolls", { value: combatant, set: rollFor }, people),
      table.gm &&
        toggle("In private", isHidden ? { value: true, set() {} } : bind(draft, "private"), { disabled: isHidden }),
    ];
    const abilities = combatant ? roller.abilities(table, combatant) : [];
    if (combatant && !hasPicked) return h("div.stack", who, abilityPicker(abilities, pick));

    /** @type {any} */
    const command = {
      type: "roll_dice",
      combatant: combatant || undefined,
      private: draft.private || isHidden,
      ...roller.command(table, draft),
    };
    const weigh = () => answer.refresh([table.seq, command], () => table.ask({ type: "weigh", prompt: "", command }));
    const roll = async () => (await table.send({ ...command, text: draft.text?.trim() }, { at: AT })) && close();
    /** @type {[string, string][]} */
    const options = [...abilities.map(({ key }) => key), ""].map((key) => [key, labelOf(key)]);
    return form(
      roll,
      frozenIf(
        table.busy(AT),
        who,
        combatant && selectField("What is rolled", { value: draft.ability, set: pick }, options, { bare: true }),
        roller.fields(table, draft, answer.value),
        fold("More", roller.extras(table, draft), textField("What for", bind(draft, "text", ""), { maxlength: 2000 })),
        h("div", diceKeyButton(table)),
      ),
      h(
        "div.foot.stack.tight",
        { updated: weigh },
        answer.error
          ? notice("warn", answer.error)
          : [
              h("div.free-pool", { "aria-busy": answer.busy }, answer.value && roller.weighed(table, answer.value)),
              refusalOrWarning(table, AT, command),
            ],
        submitButton(`Roll ${draft.ability ? skillName(draft.ability) : "the pool"}`, { disabled: table.busy(AT) }),
      ),
    );
  }
  openSheet("Roll", body);
}

/** @param {ReturnType<Roller["abilities"]>} abilities @param {(key: string) => unknown} pick */
function abilityPicker(abilities, pick) {
  /** @type {[string, string][]} */
  const others = abilities.filter(({ usual }) => !usual).map(({ key }) => [key, skillName(key)]);
  return h(
    "div.abilities",
    { role: "group", "aria-label": "What is rolled" },
    [...abilities.filter(({ usual }) => usual), { key: "" }].map((each) => abilityButton(each, () => pick(each.key))),
    others.length > 0 &&
      selectField("Another skill", { value: "", set: pick }, [["", "Another skill…"], ...others], { bare: true }),
  );
}
