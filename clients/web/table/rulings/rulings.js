// The GM's rulings: one tap opens the list, and the next opens any of them.
/** @import { Tool } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { bind, segmented, selectField, textField } from "../../kit/fields.js";
import { button, menuItem, words } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { heldActNotice } from "./held-act.js";
import { openRewindList } from "./rewind.js";
import { savedConditions, toolItem } from "./tool.js";

export { heldActNotice };

/** @param {Session} table */
export function openRulings(table) {
  const addCombatants = async () => (await import("../../host/reinforce.js")).openReinforcements(table);
  openSheet("Rulings", () => {
    const { ending, status } = table.view;
    return [
      heldActNotice(table),
      combatantButtons(table, (id) => table.manage(id)),
      h(
        "div.menu",
        table.rules.tools(table).map((tool) => toolItem(table, tool)),
        table.rules.enter && menuItem("plus", "Add combatants", "Reinforcements, or a latecomer.", addCombatants),
        menuItem("undo", "Rewind", "Go back to an earlier line.", () => openRewindList(table)),
        toolItem(table, NOTE),
        ending ? toolItem(table, REOPEN) : toolItem(table, endTool(table)),
        status === "ended" && toolItem(table, OPEN),
      ),
    ];
  });
}

/** Everyone whom the GM can rule on, the hidden too. @param {Session} table @param {(id: string) => unknown} choose */
export function combatantButtons(table, choose) {
  const everyone = Object.keys({ ...table.view.names, ...table.rules.sides(table.view) });
  const buttons = everyone.map((id) => button([table.crest(id), table.name(id)], () => choose(id), { kind: "small" }));
  return buttons.length > 0 && h("div.field", h("span.label", "On one combatant"), h("div.wrap.combatants", buttons));
}

/** @param {Session} table @param {string} combatant */
export function openCombatant(table, combatant) {
  const saved = savedConditions(table);
  openSheet(table.name(combatant), () => {
    const seat = table.view.control[combatant];
    const tools = [...table.rules.tools(table, combatant)];
    if (seat && seat !== "gm") tools.push(peekTool(table, combatant));
    if (seat) tools.push(handOverTool(table, combatant));
    return [
      heldActNotice(table),
      saved.value?.shortcuts(tools.filter((tool) => "command" in tool)),
      h(
        "div.menu",
        tools.map((tool) => toolItem(table, tool)),
      ),
    ];
  });
}

/** @param {Session} table @param {string} combatant @returns {Tool} */
function peekTool(table, combatant) {
  return {
    label: "Peek",
    icon: "eye",
    hint: `See ${table.name(combatant)}'s secrets. Everyone is told.`,
    reason: "To settle a question.",
    command: () => ({ type: "peek", combatant }),
  };
}

/** @param {Session} table @param {string} combatant @returns {Tool<{ seat: string }>} */
export function handOverTool(table, combatant) {
  const others = Object.keys(table.view.seats).filter((seat) => seat !== table.view.control[combatant]);
  /** @type {[string, string][]} */
  const seats = others.map((seat) => [seat, seat === "gm" ? "The GM" : `${table.name(seat)}'s player`]);
  return {
    label: "Hand over",
    icon: "swap",
    hint: `Another seat plays ${table.name(combatant)}, and sees their secrets.`,
    initial: () => ({ seat: others.includes(combatant) ? combatant : others[0] }),
    form: (draft) => selectField("Played by", bind(draft, "seat"), seats),
    command: ({ seat }) => ({ type: "hand_over", combatant, seat }),
  };
}

/** @param {Session} table @param {string} seat @returns {Tool} */
export function freeSeatTool(table, seat) {
  const { control } = table.view;
  const played = Object.keys(control).filter((id) => control[id] === seat);
  const plays = played.length ? `plays ${played.map((id) => table.name(id)).join(" and ")}, and ` : "";
  return {
    label: "Free the seat",
    icon: "unlock",
    hint:
      `The link of ${table.name(seat)}'s player stops working. Whoever picks the seat from the invitation ${plays}` +
      "reads all of its secrets, a locked script too. To keep it for the same player, make a new link instead.",
    reason: "For another player to pick.",
    command: () => ({ type: "free_seat", seat }),
  };
}

/** @param {Session} table @returns {Tool<{ winner: string }>} */
function endTool(table) {
  const inSight = new Set(Object.values(table.view.sides));
  /** @type {[string, string][]} */
  const winners = [...inSight].map((side) => [side, words(side)]);
  return {
    label: "End the encounter",
    icon: "flag",
    hint: "This can be taken back.",
    reason: "The GM calls it.",
    initial: () => ({ winner: "" }),
    form: (draft) => segmented("Winner", bind(draft, "winner"), [["", "Nobody"], ...winners]),
    command: ({ winner }) => ({ type: "end", winner: winner || null }),
  };
}

/** @type {Tool<{ text: string }>} */
const NOTE = {
  label: "Private note",
  icon: "edit",
  hint: "Players see only that you did something.",
  verb: "Keep the note",
  initial: () => ({ text: "" }),
  form: (draft) => textField("Note", bind(draft, "text"), { lines: 3, required: true, maxlength: 2000 }),
  command: ({ text }) => ({ type: "note", text }),
};

/** @type {Tool} */
export const REOPEN = {
  label: "Take the ending back",
  icon: "undo",
  hint: "Play goes on from where it stopped.",
  reason: "It is not over yet.",
  command: () => ({ type: "reopen" }),
};

/** @type {Tool} */
export const OPEN = {
  label: "Open every secret",
  icon: "unlock",
  hint: "Scripts, your private notes, the notes on your combatants and the dice's seeds become public for good, so anyone can check and fork the encounter.",
  command: () => ({ type: "open" }),
};
