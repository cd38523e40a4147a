// Maneuvers: the usual ones at a tap, and a form for each of the rest.
/** @import { Budget, Child, Doc, Table, TurnPrompt } from "./types.js" */
import { bind, button, form, h, menuItem, numberField, openSheet, segmented, selectField, stepper } from "../../kit.js";
import { submitButton, textField, toggle } from "../../kit.js";
import { bandsApart, filledIn } from "../forms.js";
import { map } from "./ground.js";
import { named, sideOf, standing } from "./people.js";

/** @type {Record<string, string>} */
const ICONS = {
  aim: "target",
  assist: "people",
  guarded_stance: "shield",
  take_cover: "shield",
  engage: "sword",
  disengage: "back",
  move: "next",
  draw: "upload",
  stow: "download",
  reload: "undo",
  drop_prone: "down",
  stand: "send",
  prepare: "clock",
  mount: "upload",
  dismount: "download",
  change_speed: "bolt",
  evade: "swap",
  interact: "unlock",
  other: "edit",
};
/** @type {Record<string, string>} */
const ITEM_LABELS = { aim: "Called shot at (optional)", mount: "The animal" };

/** "2 strain", or for a rival "2 wounds". @param {Table} table @param {string} combatant @param {number} amount */
export function strainPrice(table, combatant, amount) {
  const track = table.view.game.combatants[combatant].strain_track;
  return `${amount} ${amount === 1 && track === "wounds" ? "wound" : track}`;
}

/** What `item` can name, or nothing where it is free text.
 * @param {Table} table @param {string} combatant @param {string} name @returns {string[] | undefined} */
const itemsFor = (table, combatant, name) => table.view.game.combatants[combatant].items[name];

/** @param {Table} table @param {string} combatant @param {string} name @returns {[string, string][]} */
function targetsFor(table, combatant, name) {
  if (name === "mount") return [...named(table, Object.keys(table.view.game.vehicles)), ["", "An animal"]];
  const others = standing(table, combatant);
  const allies = others.filter((id) => sideOf(table, id) === sideOf(table, combatant));
  return named(table, name === "assist" ? allies : [...others.filter((id) => !allies.includes(id)), ...allies]);
}

/** @param {Table} table @param {string} combatant @param {string} name @returns {Doc} */
function blankManeuver(table, combatant, name) {
  const { reference, grid, combatants, vehicles } = table.view.game;
  const { fields } = reference.maneuvers[name];
  if (name === "move" && grid) return { maneuver: name, to: [...(combatants[combatant].at ?? [])] };
  return {
    maneuver: name,
    target: fields.includes("target") ? targetsFor(table, combatant, name)[0]?.[0] : undefined,
    item: itemsFor(table, combatant, name)?.[0],
    speed: fields.includes("speed")
      ? Object.values(vehicles).find(({ driver }) => driver === combatant)?.sheet.speed
      : undefined,
  };
}

/** @param {Table} table @param {string} mover @param {Doc} draft */
function squareFields(table, mover, draft) {
  return [
    map(table, { mover, to: draft.to, choose: (square) => (draft.to = square) }),
    h(
      "div.row",
      ["Across", "Down"].map((label, axis) => numberField(label, bind(draft.to, axis), { required: true })),
    ),
  ];
}

/** @param {Table} table @param {string} combatant @param {Doc} draft @returns {Child} */
function maneuverFields(table, combatant, draft) {
  if (draft.to) return squareFields(table, combatant, draft);
  const { reference } = table.view.game;
  const name = draft.maneuver;
  const has = (/** @type {string} */ field) => reference.maneuvers[name].fields.includes(field);
  const items = itemsFor(table, combatant, name);
  const needsItem = has("item") && !draft.target;
  /** @type {[boolean, string][]} */
  const ways = [
    [false, "Toward"],
    [true, "Away from"],
  ];
  return [
    has("away") && segmented("Which way", bind(draft, "away", false), ways, { bare: true }),
    has("target") &&
      selectField(name === "mount" ? "What" : "Whom", bind(draft, "target"), targetsFor(table, combatant, name)),
    has("band") &&
      selectField("Stop at", bind(draft, "band", ""), [["", "As far as it goes"], ...bandsApart(reference)]),
    needsItem &&
      (items
        ? selectField("What", bind(draft, "item"), items)
        : textField(ITEM_LABELS[name] ?? "What", bind(draft, "item", ""), { maxlength: 120 })),
    has("untrained") && needsItem && toggle("It is untrained", bind(draft, "untrained", false)),
    has("speed") && stepper("Speed", bind(draft, "speed", 0), reference.fields.Vehicle.speed),
  ];
}

/** @param {Table} table @param {string} combatant @param {Budget} budget @returns {[string, string][]} */
function payments(table, combatant, budget) {
  /** @type {Record<string, string>} */
  const labels = { free: "Free", strain: strainPrice(table, combatant, budget.maneuver_strain), action: "An action" };
  return budget.pays.map((pay) => [pay, labels[pay]]);
}

/** @param {Table} table @param {TurnPrompt} prompt @returns {Child} */
export function maneuverPanel(table, prompt) {
  const { combatant, choices = [] } = prompt;
  const budget = prompt.detail?.budget;
  const forms = table.view.game.reference.maneuvers;
  /** @type {Doc} */
  const draft = table.draft(prompt.id, () => ({}));
  const pays = budget?.pays ?? [];
  const pay = pays.includes(draft.pay) ? draft.pay : (pays[0] ?? "free");
  const disabled = table.busy(prompt.id);

  /** @param {Doc} fields */
  const make = (fields) => {
    const { maneuver, ...rest } = fields;
    return table.send({ ...filledIn(rest), type: "maneuver", combatant, maneuver, pay }, { prompt: prompt.id });
  };
  const openAll = () =>
    openSheet("Maneuvers", (close) => {
      /** @param {string} name */
      const choose = (name) => {
        close();
        if (!forms[name].fields.length) return make({ maneuver: name });
        draft.form = blankManeuver(table, combatant, name);
      };
      const items = Object.entries(forms)
        .filter(([name]) => itemsFor(table, combatant, name)?.length !== 0)
        .map(([name, { label, does }]) => menuItem(ICONS[name], label, does, () => choose(name)));
      return h("div.menu", items);
    });

  const paying =
    budget &&
    pays.length > 0 &&
    pays[0] !== "free" &&
    segmented("Pay with", { value: pay, set: (to) => (draft.pay = to) }, payments(table, combatant, budget));
  if (draft.form) {
    const { label, does } = forms[draft.form.maneuver];
    return form(
      () => make(draft.form),
      h("p.muted", draft.form.to ? "Tap a shaded square." : does),
      maneuverFields(table, combatant, draft.form),
      paying,
      h(
        "div.choices",
        submitButton(label, { disabled }),
        button("Cancel", () => delete draft.form),
      ),
    );
  }
  const ready = choices.flatMap(({ label, command }) => (command.type === "maneuver" ? { label, command } : []));
  return [
    paying,
    h(
      "div.choices",
      ready.map(({ label, command }) =>
        button(label, () => make(command), { kind: "small", icon: ICONS[command.maneuver], disabled }),
      ),
      button(ready.length ? "More…" : "Maneuver…", openAll, { kind: "small" }),
    ),
  ];
}
