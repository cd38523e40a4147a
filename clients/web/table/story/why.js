// One line of the story: its reasons, and all that can be done about it.
/** @import { Entry, Tool } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { bind, textField } from "../../kit/fields.js";
import { button } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { lineLink } from "../../links.js";
import { diceKeyButton } from "../help/loading.js";
import { openCorrection } from "../rulings/tool.js";
import { firstPlayedAs, isPlay, summaryOf } from "./entries.js";

/** @param {Session} table @param {Entry} entry @param {number} [tapped] The place of the event whose line was tapped. */
export function openWhy(table, entry, tapped) {
  const { seq } = entry;
  const ready = new Awaited(Promise.all([table.ask({ type: "explain", commit: seq }), import("./explanation.js")]));
  openSheet(`Why? #${seq}`, () => [
    ready.show(([why, { explained }]) => explained(table, entry, why, { tapped, folded: true })),
    entry.events.some(({ type }) => type === "DiceRolled" || type === "DiceReused") && h("div", diceKeyButton(table)),
    h("div.choices.foot", lineActions(table, entry, table.seat, tapped)),
  ]);
}

/** @param {Session} table @param {Entry} entry @param {string} [viewer] @param {number} [tapped] */
export function lineActions(table, entry, viewer = table.seat, tapped) {
  const { seq } = entry;
  const first = firstPlayedAs(table, entry);
  const said = first.events.filter((event) => event.type === "Said").find(({ text }) => text);
  const played = isPlay(entry);
  /** @param {string} label @param {string} icon @param {() => unknown} act */
  const action = (label, icon, act) => button(label, act, { kind: "small", icon });
  const counts = played && !table.undone(seq);
  // The GM corrects whoever the tapped line is about. A player starts from their own character.
  const combatant = table.gm && tapped !== undefined ? Reflect.get(entry.events[tapped], "combatant") : undefined;
  const correct = () => openCorrection(table, { commit: seq, combatant });
  const rewind = async () => {
    table.uncover({ stay: true });
    return (await import("../rulings/rewind.js")).openRewind(table, seq);
  };
  return [
    action("Copy link", "link", () => copy(lineLink(table.view.encounter, seq, viewer, table.campaign))),
    !table.covered && action("See the moment", "eye", () => table.replay(seq)),
    counts && seq > 1 && !entry.hidden && action("Try a correction", "scales", correct),
    table.live && counts && !table.nobodyRules && action("Challenge", "flag", () => table.use(challengeTool(entry))),
    table.gm && played && seq > 1 && action("Rewind to before", "undo", rewind),
    said &&
      !table.covered &&
      (table.gm || said.seat === table.seat) &&
      action("Erase the words", "trash", () => table.use(eraseTool(first.seq))),
  ];
}

/** @param {Entry} entry @returns {Tool<{ text: string }>} */
function challengeTool(entry) {
  return {
    label: `Challenge #${entry.seq}`,
    hint: summaryOf(entry),
    verb: "Send to the GM",
    initial: () => ({ text: "" }),
    form: (draft) => textField("What is wrong?", bind(draft, "text"), { lines: 3, required: true, maxlength: 2000 }),
    command: ({ text }) => ({ type: "challenge", commit: entry.seq, text }),
  };
}

/** @param {number} commit @returns {Tool} */
function eraseTool(commit) {
  return {
    label: "Erase the words",
    hint: "What was said is deleted from the server for good, and the log still verifies. Names and labels are part of play, and stay.",
    verb: "Erase",
    command: () => ({ type: "erase", commit }),
  };
}
