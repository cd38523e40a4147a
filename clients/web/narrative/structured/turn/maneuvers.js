// Maneuvers: how they are paid for, and the usual ones at a tap. The rest are loaded when they are asked for.
/** @import { Child, Commands, Doc, Table, TurnPrompt } from "../types.js" */
import { Awaited, button, h, mainBar, openSheet, segmented } from "../../../kit.js";
import { filledIn } from "../../forms.js";
import { turnDraft } from "./draft.js";

/** @type {Record<string, string>} */
export const ICONS = {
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

/** "2 strain", or for a rival "2 wounds". @param {Table} table @param {string} combatant @param {number} amount */
export function strainPrice(table, combatant, amount) {
  const track = table.view.game.combatants[combatant].strain_track;
  return `${amount} ${amount === 1 && track === "wounds" ? "wound" : track}`;
}

/** How the next maneuver is paid for, whichever control makes it. @param {Table} table @param {TurnPrompt} prompt */
export function payment(table, prompt) {
  const draft = turnDraft(table, prompt);
  const { pays = [], maneuver_strain: strain = 0 } = prompt.detail?.budget ?? {};
  const pay = pays[0] === "free" ? "free" : (pays.find((each) => each === draft.pay) ?? pays[0] ?? "free");
  /** @type {[string, string][]} */
  const prices = pays.map((each) => [
    each,
    each === "strain" ? strainPrice(table, prompt.combatant, strain) : "An action",
  ]);
  return {
    pay,
    field: pay !== "free" && segmented("Pay with", { value: pay, set: (to) => (draft.pay = to) }, prices),
    paid: () => void delete draft.pay,
  };
}

/** @param {TurnPrompt} prompt */
export const canPay = ({ detail }) =>
  detail?.budget ? detail.budget.pays.length > 0 : !detail?.maneuver_limits.length;

/** @param {Table} table @param {TurnPrompt} prompt @param {Doc} fields */
export function declared(table, prompt, fields) {
  const { pay, paid } = payment(table, prompt);
  const draft = turnDraft(table, prompt);
  const filled = { ...filledIn(fields), type: "maneuver", combatant: prompt.combatant, pay };
  const command = /** @type {Commands["maneuver"]} */ (filled);
  function done() {
    paid();
    delete draft.form;
    if (command.maneuver === "engage") draft.target = command.target;
  }
  return { command, done, send: () => table.send(command, { prompt: prompt.id, done }) };
}

/** The maneuver that brings them nearer to this foe, if the server has one.
 * @param {Table} table @param {TurnPrompt} prompt @param {string | undefined} target */
export function approachTo(table, { combatant, detail }, target) {
  const maneuver = detail?.approaches?.find(([foe]) => foe === target)?.[1];
  if (!target || !maneuver) return undefined;
  const name = table.name(target);
  const label = { engage: `Engage ${name}`, move: `Move toward ${name}`, disengage: "Disengage" }[maneuver];
  /** @type {Commands["maneuver"]} */
  const command = { type: "maneuver", combatant, maneuver, ...(maneuver !== "disengage" && { target }) };
  return { label, command };
}

/** That maneuver as the card's main button, with its price.
 * @param {Table} table @param {TurnPrompt} prompt @param {string | undefined} target */
export function approachButton(table, prompt, target) {
  const approach = approachTo(table, prompt, target);
  if (!approach) return undefined;
  const strain = strainPrice(table, prompt.combatant, prompt.detail?.budget?.maneuver_strain ?? 0);
  const price = { free: "", strain: ` for ${strain}`, action: " for an action" }[payment(table, prompt).pay];
  return button(h("span", approach.label + price), declared(table, prompt, approach.command).send, {
    key: "approach",
    kind: "primary st-roll",
    disabled: table.busy(prompt.id),
  });
}

/** The prompt's choices, with the one-tap Move turned toward the chosen target.
 * @param {Table} table @param {TurnPrompt} prompt @param {string | undefined} target */
function choicesToward(table, prompt, target) {
  const [choices, approach] = [prompt.choices ?? [], approachTo(table, prompt, target)];
  if (approach?.command.maneuver !== "move") return choices;
  return [...choices.filter(({ command }) => command.type !== "maneuver" || command.maneuver !== "move"), approach];
}

/** @type {Awaited<typeof import("./more-maneuvers.js")>} */
const more = new Awaited();
const loadMore = () => more.run(import("./more-maneuvers.js"));

/** While a maneuver's form is open, it is all that the card holds. @param {Table} table @param {TurnPrompt} prompt */
export function maneuverForm(table, prompt) {
  const draft = turnDraft(table, prompt);
  if (!draft.form) return null;
  if (more.value) return more.value.formOf(table, prompt);
  const cancel = button("Cancel", () => delete draft.form);
  return [
    h(
      "div",
      { mounted: loadMore },
      more.show(() => null),
    ),
    mainBar(cancel),
  ];
}

/** @param {Table} table @param {TurnPrompt} prompt */
function openManeuvers(table, prompt) {
  loadMore();
  openSheet("Maneuvers", (close) => more.show(({ sheetOf }) => sheetOf(table, prompt, close)));
}

/** Why something is barred, lost or dearer. @param {string[]} [sentences] */
export const limits = (sentences = []) => sentences.length > 0 && h("p.st-limit", sentences.join(" "));

/** @param {Table} table @param {TurnPrompt} prompt @param {string} [target] @returns {Child} */
export function maneuverPanel(table, prompt, target) {
  const disabled = table.busy(prompt.id);
  const ready = choicesToward(table, prompt, target).flatMap(({ label, command }) => {
    if (command.type !== "maneuver") return [];
    const options = { key: label, kind: "small", icon: ICONS[command.maneuver], disabled };
    return button(label, declared(table, prompt, command).send, options);
  });
  const opener = ready.length ? "More…" : canPay(prompt) ? "Maneuver…" : "Maneuver anyway…";
  const kind = canPay(prompt) ? "small" : "small quiet";
  return [
    limits(prompt.detail?.maneuver_limits),
    payment(table, prompt).field,
    h(
      "div.choices",
      ready,
      button(opener, () => openManeuvers(table, prompt), { kind }),
    ),
  ];
}
