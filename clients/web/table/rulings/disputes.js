// Challenges that wait for the GM's verdict.
/** @import { Command, Tool } from "../../types.js" */
/** @import { Dispute } from "../../wire.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";
import { button, card } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { entryItem } from "../story/entries.js";
import { openWhy } from "../story/why.js";
import { openRewind } from "./rewind.js";
import { combatantButtons } from "./rulings.js";
import { toolItem } from "./tool.js";

/** @param {Session} table */
export function challengeCards(table) {
  const open = Object.entries(table.view.disputes).filter(([, { verdict }]) => !verdict);
  return table.gm && open.map(([seq, dispute]) => challengeCard(table, Number(seq), dispute));
}

/** @param {Session} table @param {number} challenge @param {Dispute} dispute */
function challengeCard(table, challenge, { seat, commit }) {
  const lines = table.entries.filter(({ seq }) => seq === commit || seq === challenge);
  const first = commit ?? challenge;
  /** @param {string} label @param {NonNullable<Dispute["verdict"]>} verdict @param {string} reason */
  const verdictButton = (label, verdict, reason) =>
    button(label, () => table.use({ label, reason, command: () => ({ type: "verdict", challenge, verdict }) }));
  return card(
    { key: challenge, class: "prompt", title: `${table.name(seat)} asks for a verdict`, aside: icon("scales") },
    lines[0]?.seq !== first && button("Show the line", () => table.feed.fetchEarlier(first), { kind: "small" }),
    h(
      "ol",
      lines.map((entry) => entryItem(table, entry, { why: (_, tapped) => openWhy(table, entry, tapped) })),
    ),
    h(
      "div.choices",
      verdictButton(commit ? "Uphold the result" : "Uphold the refusal", "upheld", "It stands as played."),
      !commit && verdictButton("Allow it once", "allowed", "Allowed, this once."),
      commit && button("Correct", () => openCorrections(table, challenge)),
      commit && commit > 1 && button("Rewind", () => openRewind(table, commit - 1, challenge)),
    ),
  );
}

/** @param {Session} table @param {number} challenge @param {string} [combatant] */
function openCorrections(table, challenge, combatant) {
  /** @param {Command} [correction] @returns {Command} */
  const verdict = (correction) => ({ type: "verdict", challenge, verdict: "corrected", correction });
  /** @param {Tool} tool @returns {Tool} */
  const asVerdict = (tool) => ({ ...tool, command: (draft) => verdict({ ...tool.command(draft), text: undefined }) });
  const done = {
    label: "Already put right",
    icon: "check",
    reason: "Put right at the table.",
    command: () => verdict(),
  };
  openSheet(combatant ? `Correct ${table.name(combatant)}` : "Correct the result", () => {
    const rulings = table.rules.tools(table, combatant).filter((tool) => tool.reason);
    return [
      !combatant && combatantButtons(table, (id) => openCorrections(table, challenge, id)),
      h(
        "div.menu",
        [...rulings.map(asVerdict), done].map((tool) => toolItem(table, tool)),
      ),
    ];
  });
}
