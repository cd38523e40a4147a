// What play stops to ask: a split, artha, a spend, a location, or a forfeit.
/** @import { Child, ChoicePrompt, ForfeitPrompt, Move, Table } from "./types.js" */
import { bind, button, h, promptCard, selectField, textField } from "../../kit.js";
import { since } from "./clash.js";
import { poolDice, poolWords, rollDice } from "./dice.js";
import { moveFor } from "./draft.js";
import { moveFace, tint, volleyCards } from "./moves.js";
import { foesOf, palette, particulars } from "./palette.js";

/** @param {Table} table @param {ChoicePrompt} prompt @returns {Child} */
export function choiceCard(table, prompt) {
  const { kind, combatant, detail } = prompt;
  const { pool, picks } = detail;
  const lying =
    kind === "artha" &&
    since(table, "ExchangeBegan").findLast(
      ({ event }) => event.type === "RollShown" && JSON.stringify(event.roll.pool) === JSON.stringify(pool),
    );
  const said = table.draft(prompt.id, () => ({ text: "" }));
  const fighter = table.view.game.fighters[combatant];
  const held = Object.entries(fighter?.artha ?? {}).map(([name, points]) => `${points} ${name}`);
  /** @param {ChoicePrompt["detail"]["picks"][0]} pick */
  function answer({ id, label, odds }) {
    const armor = kind === "offer" && fighter?.armor[id]?.left;
    return button(
      [
        h("span.grow", label),
        kind === "offer" && h("small", armor ? `${armor}D armor` : "bare"),
        typeof odds === "number" &&
          h("small.odds", { style: { "--share": `${odds}%` } }, `${odds}%${kind === "split" ? " holds" : ""}`),
      ],
      () => table.send({ ...prompt.default, pick: id, text: said.text.trim() || undefined }, { prompt: prompt.id }),
      { kind: id === prompt.default.pick ? "primary" : "", disabled: table.busy(prompt.id) },
    );
  }
  return promptCard(
    table,
    prompt,
    pool && h("div.wrap.pool", lying ? rollDice(lying.event.roll) : poolDice(pool), h("span.hint", poolWords(pool))),
    ["boost", "artha"].includes(kind) && h("p.hint", `Artha held: ${held.join(", ")}.`),
    kind === "adjudicate" &&
      h(
        "div.choices",
        table.rules
          .tools(table, combatant)
          .slice(0, 3)
          .map((tool) => button(tool.label, () => table.use(tool), { icon: tool.icon })),
      ),
    kind === "adjudicate" && textField("Tell the table", bind(said, "text"), { maxlength: 2000 }),
    h("div.picks", { class: picks.every(({ label }) => label.length < 10) && "short" }, picks.map(answer)),
  );
}

/** @typedef {{ volley: number, action: number }} Spot */

/** @param {Table} table @param {ForfeitPrompt} prompt @returns {Child} */
export function forfeitCard(table, prompt) {
  const { combatant, detail } = prompt;
  const { volleys, limits } = detail;
  const draft = table.draft(prompt.id, () => /** @type {{ give_up?: Spot, change?: Spot, to?: Move }} */ ({}));
  const { give_up, change, to } = draft;
  const send = (/** @type {import("./types.js").Command} */ command) => table.send(command, { prompt: prompt.id });

  /** @param {number} volley @param {Move} move @param {number} action */
  function slot(volley, move, action) {
    const [given, changed] = [give_up, change].map((spot) => spot?.volley === volley && spot.action === action);
    function onclick() {
      if (given) draft.give_up = draft.change = undefined;
      else draft[give_up ? "change" : "give_up"] = { volley, action };
      draft.to = undefined;
    }
    const shown = (changed && to) || move;
    return h(
      "button.slot",
      { type: "button", onclick, "aria-pressed": changed, class: given ? "empty lost" : tint(table, shown.action) },
      moveFace(table, shown, given ? "forfeited" : undefined),
    );
  }
  const step = !give_up
    ? "Tap an action to give it up."
    : !change
      ? "Now tap the one to change."
      : to
        ? ""
        : "Change it to:";
  return promptCard(
    table,
    { ...prompt, text: `Change the script before volley ${table.view.game.volley + 1}?` },
    volleyCards((n) => volleys[n]?.map((move, place) => slot(n, move, place + 1)) ?? h("p.hint", "Played")),
    h("p.muted", { role: "status" }, step),
    change &&
      !to &&
      palette(
        table,
        (action) => limits.barred[action] ?? "",
        (action) => (draft.to = moveFor(table, combatant, limits, action)),
      ),
    to && particulars(table, combatant, limits, to, (changed) => (draft.to = changed)),
    to &&
      limits.targets.length > 1 &&
      limits.targets.includes(to.target ?? "") &&
      selectField("Target", bind(to, "target"), foesOf(table, limits)),
    h(
      "div.choices",
      button("Keep the script", () => send(prompt.default), { kind: to ? "" : "primary" }),
      to && button("Forfeit and change", () => send({ type: "forfeit", combatant, ...draft }), { kind: "primary" }),
    ),
  );
}
