// The prompts of a turn: claiming a slot, what is left, and what can be done with it.
/** @import { Budget, Child, Prompt, Table, TurnPrompt } from "../types.js" */
import { button, h, mainBar, promptCard, toast } from "../../../kit.js";
import { boardName, incidental } from "../people.js";
import { abilities } from "./abilities.js";
import { checkParts } from "./checks.js";
import { draftName, turnDraft } from "./draft.js";
import { limits, maneuverForm, maneuverPanel, strainPrice } from "./maneuvers.js";
import { latestResult } from "./result.js";

/** A turn brings a new prompt after each step, and its card stays put through them.
 * @param {Table} table @param {Prompt} prompt @param {string} heading @param {...Child} children */
export function steadyCard(table, prompt, heading, ...children) {
  const card = promptCard(table, { ...prompt, heading }, children);
  card.props.key = `${prompt.kind}:${prompt.combatant}`;
  return card;
}

/** @param {Table} table @param {Prompt[]} claims @returns {Child} */
export function claimCard(table, claims) {
  /** @param {Prompt} prompt */
  async function claim(prompt) {
    if (await table.send(prompt.default, { prompt: prompt.id })) return;
    const acting = table.view.game.turn?.combatant;
    if (acting && acting !== prompt.combatant) toast(`${table.name(acting)} took that slot first.`);
  }
  const [first] = claims;
  if (!first) return null;
  const several = claims.length > 1;
  return promptCard(
    table,
    {
      ...first,
      combatant: several ? "" : first.combatant,
      heading: several ? "Who takes the slot?" : "Your side's slot is open",
    },
    several &&
      h(
        "div.choices",
        claims.map((prompt) =>
          button([table.crest(prompt.combatant), table.name(prompt.combatant)], () => claim(prompt), {
            key: prompt.combatant,
            kind: "st-claimant",
            disabled: table.busy(prompt.id),
          }),
        ),
      ),
    claims.slice(1).map(({ id }) => table.refusal(id)),
    mainBar(
      button(several ? first.choices?.[0].label : "Take the slot", () => claim(first), {
        kind: "primary",
        disabled: table.busy(first.id),
      }),
    ),
  );
}

/** A heading with a solid mark for each that is left, and a hollow one for each that can be bought.
 * @param {string} title @param {number} left @param {number} more @param {string} words */
function allowance(title, left, more, words) {
  const pips = Array.from({ length: left + more }, (_, place) => h("i", { class: place >= left && "st-buyable" }));
  return h("header.st-allowance", h("h3", title), h("span.st-pips", pips), h("p.hint", words));
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget @param {string} [target] */
function maneuvers(table, prompt, budget, target) {
  const { free_maneuvers: free, pays } = budget;
  const prices = pays.flatMap((pay) =>
    pay === "free" ? [] : pay === "action" ? "an action" : strainPrice(table, prompt.combatant, budget.maneuver_strain),
  );
  const more = prices.length ? budget.maneuvers - free : 0;
  const words = [free && `${free} free.`, more && `${free ? "Another" : "One"} costs ${prices.join(" or ")}.`]
    .filter(Boolean)
    .join(" ");
  return h(
    "section.stack.st-maneuvers",
    { "aria-label": "Maneuvers" },
    allowance("Maneuvers", free, more, words || "None left."),
    maneuverPanel(table, prompt, target),
    abilities(table, prompt, { maneuvers: true }),
  );
}

/** With no action left: buying one, or else choosing one for the GM to allow.
 * @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget */
function furtherAction(table, prompt, { more_actions, action_strain }) {
  const { combatant, id } = prompt;
  if (!more_actions)
    return button("Act anyway…", () => (turnDraft(table, prompt).anyway = id), { kind: "small quiet" });
  const buy = () => table.send({ type: "buy_action", combatant }, { prompt: id });
  const label = `Another action for ${strainPrice(table, combatant, action_strain)}`;
  return button(label, buy, { key: "buy", icon: "plus", disabled: table.busy(id) });
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget @param {Child} fields */
function actions(table, prompt, budget, fields) {
  const { actions, more_actions, action_strain } = budget;
  const price =
    actions > 0 && more_actions > 0 && `Another costs ${strainPrice(table, prompt.combatant, action_strain)}.`;
  return h(
    "section.stack.st-actions",
    { "aria-label": "Actions" },
    allowance("Actions", actions, more_actions, `${actions || "None"} left. ${price || ""}`),
    limits(prompt.detail?.action_limits),
    fields || h("div", furtherAction(table, prompt, budget)),
  );
}

/** On a laptop the story is in sight, and tells it. @param {Table} table @param {TurnPrompt} prompt */
function news(table, { combatant }) {
  const result = latestResult(table, combatant);
  return result?.isNews && h("div.phone-only", result.draw(true));
}

/** The button that passes is the main one only when there is nothing to roll.
 * @param {Table} table @param {TurnPrompt} prompt @param {string} label @param {Child} roll */
function bar(table, prompt, label, roll) {
  const pass = () => table.send(prompt.default, { prompt: prompt.id, done: () => table.forget(draftName(prompt)) });
  const kind = roll ? "st-pass" : "primary";
  return mainBar(button(label, pass, { key: kind, kind, disabled: table.busy(prompt.id) }), roll);
}

/** A maneuver or an attack outside one's own turn. @param {Table} table @param {TurnPrompt} prompt */
function chanceCard(table, prompt) {
  if (prompt.kind !== "free_attack") {
    const body = maneuverForm(table, prompt) ?? [maneuverPanel(table, prompt), bar(table, prompt, "Let it go", null)];
    return steadyCard(table, prompt, "A maneuver, at no cost", body);
  }
  const { fields, pool, roll } = checkParts(table, prompt);
  const body = h("div.st-turn", h("div.stack.st-actions", fields), pool);
  return steadyCard(
    table,
    prompt,
    "Attack again, at no cost",
    news(table, prompt),
    body,
    bar(table, prompt, "Let it go", roll),
  );
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget */
function turnBody(table, prompt, budget) {
  const { combatant } = prompt;
  const draft = turnDraft(table, prompt);
  const check = budget.actions > 0 || draft.anyway === prompt.id ? checkParts(table, prompt) : undefined;
  const others = abilities(table, prompt, { maneuvers: false });
  const mine = prompt.hidden || table.view.control[combatant] === table.seat;
  return [
    prompt.hidden && h("p.muted", "Players see only that you did something. Acting on someone else ends the hiding."),
    news(table, prompt),
    h(
      "div.st-turn",
      actions(table, prompt, budget, check?.fields),
      maneuvers(table, prompt, budget, check?.target ?? draft.target),
      others.length > 0 && h("section.stack", { "aria-label": "Abilities" }, h("h3", "Abilities"), others),
      check?.pool,
    ),
    h(
      "footer.st-end",
      prompt.hidden && button("Later", () => (draft.open = false), { kind: "small quiet" }),
      mine && button("Incidental", () => table.use(incidental(table, combatant)), { kind: "small quiet" }),
    ),
    bar(table, prompt, "End the turn", check?.roll),
  ];
}

/** @param {Table} table @param {TurnPrompt} prompt @returns {Child} */
export function turnCard(table, prompt) {
  const { combatant } = prompt;
  const budget = prompt.detail?.budget;
  if (!budget) return chanceCard(table, prompt);
  const draft = turnDraft(table, prompt);
  if (prompt.hidden && !draft.open) {
    const label = [table.crest(combatant), `${boardName(table, combatant)}: a hidden turn`];
    return h(
      "div",
      { key: combatant },
      button(label, () => (draft.open = true), { kind: "small st-claimant" }),
    );
  }
  const heading = prompt.hidden ? "A hidden turn" : table.seat === combatant ? "Your turn" : "Take their turn";
  return steadyCard(table, prompt, heading, maneuverForm(table, prompt) ?? turnBody(table, prompt, budget));
}
