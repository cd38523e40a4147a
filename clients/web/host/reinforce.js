// Bringing combatants into an encounter that is under way.
/** @import { Doc } from "../types.js" */
/** @import { Session } from "../table/session.js" */
import { h } from "../kit/dom.js";
import { button } from "../kit/parts.js";
import { closeSheets, openSheet } from "../kit/sheets.js";
import { keepPlayed } from "./editing/newcomers.js";
import { Library } from "./library.js";
import { loadSetup } from "./panels.js";
import { unanswered } from "./questions.js";
import { roster } from "./roster.js";

const AT = "reinforcements";

/** Those who have left keep their ids. @param {Session} table @param {Doc[]} staying @returns {Doc[]} */
function departed(table, staying) {
  const enrolled = table.entries.flatMap(({ events }) => events).filter((event) => event.type === "Enrolled");
  return enrolled
    .filter(({ combatant }) => !staying.some(({ id }) => id === combatant))
    .map(({ combatant }) => ({ id: combatant }));
}

/** @param {Session} table @param {Doc[]} staying */
async function emptySeatsAt(table, staying) {
  const ids = Object.keys(table.view.seats).filter((seat) => seat !== "gm" && !staying.some(({ id }) => id === seat));
  // Only the story has the name of someone who is gone.
  if (ids.length && table.feed.partial) await table.feed.fetchEarlier(1);
  return ids.map((id) => ({ id, name: table.name(id) }));
}

/** @param {Session} table */
export async function openReinforcements(table) {
  const { rules } = table.view;
  const [setup, now] = await Promise.all([loadSetup(rules, table.ask), table.ask({ type: "party", whole: true })]);
  const plan = table.draft(AT, () => ({ encounter: { rules, combatants: /** @type {Doc[]} */ ([]) }, warnings: [] }));
  const emptySeats = await emptySeatsAt(table, now.combatants);
  /** @type {Doc[]} */
  const present = [...now.combatants, ...departed(table, now.combatants)];
  const editor = { plan, setup, present, emptySeats, library: new Library(rules, table.ask), ask: table.ask };
  const { combatants } = plan.encounter;

  async function enter() {
    while (combatants.length) {
      const command = table.rules.enter?.(combatants[0]);
      if (!command || !(await table.send(command, { at: AT }))) return;
      const sheet = combatants.shift() ?? {};
      present.push(sheet);
      editor.emptySeats = editor.emptySeats.filter(({ id }) => id !== sheet.id);
      keepPlayed(editor, [sheet]);
    }
    table.forget(AT);
    closeSheets();
  }

  openSheet("Add combatants", () => [
    h("p.muted", "A latecomer picks their new character from the invitation."),
    roster(editor),
    table.refusal(AT),
    unanswered(combatants) && h("p.hint", unanswered(combatants)),
    button("Bring them in", enter, {
      kind: "primary",
      disabled: !combatants.length || unanswered(combatants) !== "" || table.busy(AT),
    }),
  ]);
}
