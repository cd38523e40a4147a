// The prompts of a turn: claiming a slot, what is left, and what can be done with it.
/** @import { Budget, Child, Prompt, Table, TurnPrompt } from "./types.js" */
import { button, h, promptCard, toast } from "../../kit.js";
import { checkPanel } from "./checks.js";
import { maneuverPanel, strainPrice } from "./maneuvers.js";
import { abilityDoes, incidental } from "./people.js";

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
    h(
      "div.choices",
      claims.map((prompt) =>
        button(
          several ? [table.crest(prompt.combatant), table.name(prompt.combatant)] : "Take the slot",
          () => claim(prompt),
          {
            kind: several ? "st-claimant" : "primary",
            disabled: table.busy(prompt.id),
          },
        ),
      ),
    ),
    claims.slice(1).map(({ id }) => table.refusal(id)),
  );
}

/** A heading with a solid mark for each that is left, and a hollow one for each that can be bought.
 * @param {string} title @param {number} left @param {number} more @param {string} words */
function allowance(title, left, more, words) {
  const pips = Array.from({ length: left + more }, (_, place) => h("i", { class: place >= left && "st-buyable" }));
  return h("header", h("div.row", h("h3", title), h("span.st-pips", pips)), h("p.hint", words));
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget */
function maneuvers(table, prompt, budget) {
  const { free_maneuvers: free, pays } = budget;
  const prices = pays.flatMap((pay) =>
    pay === "free" ? [] : pay === "action" ? "an action" : strainPrice(table, prompt.combatant, budget.maneuver_strain),
  );
  const more = prices.length ? budget.maneuvers - free : 0;
  const words = [free && `${free} free.`, more && `Another costs ${prices.join(" or ")}.`].filter(Boolean).join(" ");
  return h(
    "section.stack.st-maneuvers",
    { "aria-label": "Maneuvers" },
    allowance("Maneuvers", free, more, words || "None left."),
    maneuverPanel(table, prompt),
    abilities(table, prompt),
  );
}

/** @param {Table} table @param {TurnPrompt} prompt */
function abilities(table, { id, combatant, choices = [] }) {
  const card = table.view.game.combatants[combatant];
  const activations = choices.map(({ command }) => command).filter((command) => command.type === "activate");
  const blocks = card.sheet.abilities.flatMap((ability) => {
    const uses = activations.filter((command) => command.ability === ability.name);
    const buttons = uses.map((command) =>
      button(
        command.target ? `On ${table.name(command.target)}` : "Use it",
        () => table.send(command, { prompt: id }),
        {
          kind: "small",
          disabled: table.busy(id),
        },
      ),
    );
    const about = h("p", h("strong", ability.name), h("span.hint", abilityDoes(card, ability)));
    return uses.length
      ? h("div.stack.tight", { role: "group", "aria-label": ability.name }, about, h("div.wrap", buttons))
      : [];
  });
  return blocks.length > 0 && [h("h3", "Abilities"), blocks];
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Budget} budget */
function actions(table, prompt, { actions, more_actions, action_strain }) {
  const { combatant, id } = prompt;
  const price = strainPrice(table, combatant, action_strain);
  const words = `${actions || "None"} left.${more_actions ? ` Another costs ${price}.` : ""}`;
  const buy = () => table.send({ type: "buy_action", combatant }, { prompt: id });
  const sold = table.view.game.combatants[combatant].may_buy_actions;
  return h(
    "section.stack.st-actions",
    { "aria-label": "Actions" },
    allowance("Actions", actions, more_actions, words),
    actions > 0
      ? checkPanel(table, prompt)
      : sold && button(`Another action for ${price}`, buy, { icon: "plus", disabled: table.busy(id) }),
  );
}

/** @param {Table} table @param {TurnPrompt} prompt @returns {Child} */
export function turnCard(table, prompt) {
  const { combatant, id } = prompt;
  const budget = prompt.detail?.budget;
  const finish = () => table.send(prompt.default, { prompt: id });
  if (!budget) {
    const attack = prompt.kind === "free_attack";
    const panel = attack ? checkPanel(table, prompt) : maneuverPanel(table, prompt);
    const decline = button("Let it go", finish, { disabled: table.busy(id) });
    return steadyCard(table, prompt, attack ? "Attack again, at no cost" : "A maneuver, at no cost", panel, decline);
  }
  const unseen = table.draft(`unseen:${combatant}`, () => ({ open: false }));
  if (prompt.hidden && !unseen.open) {
    const label = [table.crest(combatant), `${table.view.game.combatants[combatant].sheet.name}: a hidden turn`];
    return h(
      "div",
      { key: combatant },
      button(label, () => (unseen.open = true), { kind: "small st-claimant" }),
    );
  }
  const mine = prompt.hidden || table.view.control[combatant] === table.seat;
  return steadyCard(
    table,
    prompt,
    prompt.hidden ? "A hidden turn" : table.seat === combatant ? "Your turn" : "Take their turn",
    prompt.hidden && h("p.muted", "Players see only that you did something. Acting on someone else ends the hiding."),
    h("div.st-turn", maneuvers(table, prompt, budget), actions(table, prompt, budget)),
    h(
      "footer.st-end",
      prompt.hidden && button("Later", () => (unseen.open = false), { kind: "quiet" }),
      mine && button("Incidental", () => table.use(incidental(table, combatant)), { kind: "quiet" }),
      button("End the turn", finish, {
        kind: budget.actions ? "" : "primary",
        icon: "check",
        disabled: table.busy(id),
      }),
    ),
  );
}
