// Every maneuver, as the server offers or bars it, and the form of each that takes more than a tap.
/** @import { Child, Commands, Doc, ManeuverMenu, Table, TurnPrompt } from "../types.js" */
import {
  bringIntoSight,
  bind,
  button,
  form,
  h,
  icon,
  mainBar,
  menuItem,
  numberField,
  segmented,
} from "../../../kit.js";
import { selectField, stepper, submitButton, textField, toggle } from "../../../kit.js";
import { bandsApart } from "../../forms.js";
import { map } from "../ground.js";
import { named } from "../people.js";
import { turnDraft, weighing } from "./draft.js";
import { canPay, declared, ICONS, limits, payment } from "./maneuvers.js";

/** @type {Record<string, string>} */
const ITEM_LABELS = { aim: "Called shot at (optional)", mount: "The animal" };

/** A form starts at the likeliest way, and offers what the other ways name. @param {Commands["maneuver"][]} ways */
function formFor(ways) {
  const { maneuver, target, item, away, to, speed } = ways[0];
  const each = (/** @type {"target" | "item"} */ field) => [...new Set(ways.map((way) => way[field] ?? ""))];
  const fields = { maneuver, target: target ?? "", item, away, to: to && [...to], speed };
  return { fields, targets: each("target"), items: each("item").filter(Boolean) };
}

/** @param {Table} table @param {string} mover @param {Doc} fields */
function squareFields(table, mover, fields) {
  return [
    map(table, { mover, to: fields.to, choose: (square) => (fields.to = square) }),
    h(
      "div.row",
      ["Across", "Down"].map((label, axis) => numberField(label, bind(fields.to, axis), { required: true })),
    ),
  ];
}

/** @param {Table} table @param {string} combatant @param {{ fields: Doc, targets: string[], items: string[] }} form @returns {Child} */
function maneuverFields(table, combatant, { fields, targets, items }) {
  if (fields.to) return squareFields(table, combatant, fields);
  const { reference } = table.view.game;
  const name = fields.maneuver;
  const has = (/** @type {string} */ field) => reference.maneuvers[name].fields.includes(field);
  const needsItem = has("item") && !fields.target;
  /** @type {[boolean, string][]} */
  const ways = [
    [false, "Toward"],
    [true, "Away from"],
  ];
  /** @type {[string, string][]} */
  const whom = named(table, targets).map(([id, label]) => [id, id ? label : "An animal"]);
  /** What was said of an animal does not hold for a vehicle. @param {string} target */
  const set = (target) => Object.assign(fields, { target, item: "", untrained: false });
  return [
    has("away") && segmented("Which way", bind(fields, "away", false), ways, { bare: true }),
    has("target") && selectField(name === "mount" ? "What" : "Whom", { value: fields.target, set }, whom),
    has("band") &&
      selectField("Stop at", bind(fields, "band", ""), [["", "As far as it goes"], ...bandsApart(reference)]),
    needsItem &&
      (items.length
        ? selectField(
            "What",
            bind(fields, "item"),
            items.map((item) => /** @type {[string, string]} */ ([item, item])),
          )
        : textField(ITEM_LABELS[name] ?? "What", bind(fields, "item", ""), { maxlength: 120 })),
    has("untrained") && needsItem && toggle("It is untrained", bind(fields, "untrained", false)),
    has("speed") && stepper("Speed", bind(fields, "speed", 0), reference.fields.Vehicle.speed),
  ];
}

/** The button's words, with whom or what it is done to. @param {Table} table @param {Doc} form */
function submitLabel(table, { fields: { maneuver, target, item, away, to, speed }, items }) {
  const { label } = table.view.game.reference.maneuvers[maneuver];
  const whom = target && named(table, [target])[0][1];
  if (to) return `${label} to ${to.join(", ")}`;
  if (maneuver === "move") return `${label} ${away ? "away from" : "toward"} ${whom}`;
  if (maneuver === "change_speed") return `${label} to ${speed}`;
  return [label, whom || (items.length > 0 && item)].filter(Boolean).join(" ");
}

/** @param {Table} table @param {TurnPrompt} prompt */
export function formOf(table, prompt) {
  const draft = turnDraft(table, prompt);
  const { fields } = draft.form;
  const { command, done, send } = declared(table, prompt, fields);
  // Typed words make no maneuver legal or illegal, so the button need not wait on each letter.
  const isTyped = !draft.form.items.length && command.item;
  const { maySend, notice, updated } = weighing(table, prompt, isTyped ? { ...command, item: "" } : command, done);
  const { label, does } = table.view.game.reference.maneuvers[fields.maneuver];
  return form(
    () => maySend && send(),
    h(
      "header",
      { mounted: bringIntoSight, updated },
      h("h3", label),
      h("p.hint", fields.to ? "Tap a shaded square." : does),
    ),
    maneuverFields(table, prompt.combatant, draft.form),
    payment(table, prompt).field,
    notice?.(command),
    mainBar(
      button("Cancel", () => delete draft.form),
      submitButton(submitLabel(table, draft.form), { disabled: !maySend || table.busy(prompt.id) }),
    ),
  );
}

/** @param {Table} table @param {TurnPrompt} prompt @param {ManeuverMenu} menu @param {() => void} close */
function everyManeuver(table, prompt, { maneuvers }, close) {
  const forms = table.view.game.reference.maneuvers;
  /** @param {string} name */
  function row(name) {
    const [{ ways, why_not }, { label, does, fields }] = [maneuvers[name], forms[name]];
    if (!ways.length) {
      const words = h("span.grow", h("strong", label), h("span.hint", why_not));
      return h("p.menu-item.st-barred", { key: name }, icon(ICONS[name]), words);
    }
    return menuItem(ICONS[name], label, why_not || does, () => {
      close();
      if (!fields.length && !why_not && canPay(prompt)) return declared(table, prompt, { maneuver: name }).send();
      turnDraft(table, prompt).form = formFor(ways);
    });
  }
  const names = Object.keys(maneuvers);
  const barred = names.filter((name) => maneuvers[name].why_not);
  return [
    h("div.menu", names.filter((name) => !barred.includes(name)).map(row)),
    barred.length > 0 && [h("h3.eyebrow", "Not now"), h("div.menu", barred.map(row))],
  ];
}

/** @param {Table} table @param {TurnPrompt} opened @param {() => void} close */
export function sheetOf(table, { kind, combatant }, close) {
  const found = table.prompts.find((each) => each.kind === kind && each.combatant === combatant);
  if (!found) return h("p.muted", "Play has moved on.");
  const prompt = /** @type {TurnPrompt} */ (found);
  const { isLegal, shown, notice, updated } = weighing(table, prompt, prompt.default);
  return h(
    "div.stack",
    { updated },
    limits(prompt.detail?.maneuver_limits),
    payment(table, prompt).field,
    isLegal ? everyManeuver(table, prompt, shown, close) : (notice?.() ?? h("p.muted", "One moment…")),
  );
}
