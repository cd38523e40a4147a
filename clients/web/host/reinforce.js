// Bringing combatants into an encounter that is under way: newcomers, and the campaign's characters who sit out.
/** @import { Doc } from "../types.js" */
/** @import { Session } from "../table/session.js" */
/** @import { Editor, Plan } from "./roster.js" */
import { Awaited } from "../kit/awaited.js";
import { changedFields } from "../kit/differences.js";
import { h } from "../kit/dom.js";
import { button } from "../kit/parts.js";
import { closeSheets, openSheet, toast } from "../kit/sheets.js";
import { idFor, idsInPlay, keepPlayed, sideSpelled, unplaced } from "./editing/newcomers.js";
import { Library } from "./library.js";
import { loadSetup } from "./panels.js";
import { unanswered } from "./questions.js";
import { roster } from "./roster.js";

const AT = "reinforcements";

/**
 * @typedef {Plan & { returning?: Record<string, Doc>, entrances?: Record<string, Doc> }} Reinforcements
 * With, by id, each returning sheet as it stood, and what the GM has chosen in the rule set's own fields.
 */

/** Who is at the table now, and who could come back to it. @param {Session} table */
async function lookAround(table) {
  const [now, party] = await Promise.all([
    table.ask({ type: "party", whole: true }),
    table.ask({ type: "party", campaign: true }),
  ]);
  /** @type {[Doc[], Doc[]]} */
  const [staying, characters] = [now.combatants, Object.values(party.characters)];
  const isKnown = (/** @type {string} */ who) => [...staying, ...characters].some(({ id }) => id === who);
  const seats = Object.keys(table.view.seats).filter((seat) => seat !== "gm" && !isKnown(seat));
  // Only the story has the name of someone whose arrival was undone.
  if (seats.length && table.feed.partial) await table.feed.fetchEarlier(1);
  const enrolled = table.entries.flatMap(({ events }) => events).filter((event) => event.type === "Enrolled");
  const departed = enrolled.filter(({ combatant }) => !isKnown(combatant)).map(({ combatant }) => ({ id: combatant }));
  const vehicles = (now.vehicles ?? []).map((/** @type {Doc} */ { id }) => ({ id }));
  return {
    /** @type {Doc[]} */
    present: [...staying, ...departed, ...vehicles],
    characters,
    emptySeats: seats.map((id) => ({ id, name: table.name(id) })),
    // A sheet for another game cannot be played here.
    sittingOut: characters.filter(({ id }) => party.sitting_out.includes(id) && !Object.hasOwn(party.made_for, id)),
  };
}

/** The sheet as it stands now, with the fields that the GM changed after it stood as `before`.
 * @param {Doc} now @param {Doc} before @param {Doc} edited */
function withEdits(now, before, edited) {
  return { ...now, ...Object.fromEntries(changedFields(before, edited).map((field) => [field, edited[field]])) };
}

/** Newcomers of one side come in the same way, until the GM chooses otherwise for one of them.
 * Nobody in sight follows a hidden one, whose place they would give away.
 * @param {Reinforcements} plan @param {Doc} sheet @returns {Doc} */
function entranceOf({ encounter, entrances = {} }, sheet) {
  /** @type {Doc[]} */
  const upToThem = encounter.combatants.slice(0, encounter.combatants.indexOf(sheet) + 1);
  const followed = upToThem.filter(({ side, hidden }) => side === sheet.side && (!hidden || sheet.hidden));
  return Object.assign({}, ...followed.map(({ id }) => entrances[id]));
}

/** @param {Reinforcements} plan @param {Doc} sheet @param {Doc} changes */
function chooseEntrance(plan, { id }, changes) {
  plan.entrances = { ...plan.entrances, [id]: { ...plan.entrances?.[id], ...changes } };
}

/** @param {Session} table */
export async function openReinforcements(table) {
  const { rules } = table.view;
  const loading = /** @type {const} */ ([loadSetup(rules, table.ask), lookAround(table), table.rules.entrance?.()]);
  const [setup, around, loaded] = await Promise.all(loading);
  const entrance = loaded?.default;
  /** @type {Reinforcements} */
  const plan = table.draft(AT, () => ({ encounter: { rules, combatants: [] }, warnings: [] }));
  const editor = { plan, setup, ...around, library: new Library(rules, table.ask), ask: table.ask };
  /** @type {Doc[]} */
  const combatants = plan.encounter.combatants;
  const entering = new Awaited();

  /** @param {Doc} character */
  function bringBack(character) {
    const sheet = unplaced(editor, structuredClone(character));
    plan.returning = { ...plan.returning, [sheet.id]: structuredClone(sheet) };
    combatants.push({ ...sheet, side: sideSpelled(editor, sheet.side) });
  }

  /** Play has gone on since the sheet was drafted, perhaps for days. Null for a character who is back already.
   * @param {Doc} sheet */
  function upToDate(sheet) {
    const before = plan.returning?.[sheet.id];
    if (!before) return Object.assign(sheet, { id: freeId(editor, sheet) });
    const now = editor.sittingOut.find(({ id }) => id === sheet.id);
    return now ? withEdits(unplaced(editor, now), before, sheet) : null;
  }

  /** @param {Doc} sheet @param {Doc} chosen */
  const commandFor = (sheet, chosen) => entrance?.command(table, sheet, chosen) ?? table.rules.enter?.(sheet);

  /** @param {Doc} sheet */
  function entranceFields(sheet) {
    const fields = entrance?.fields(table, sheet, entranceOf(plan, sheet), (to) => chooseEntrance(plan, sheet, to));
    const title = `How ${sheet.name} enters`;
    const about = { key: sheet.id, role: "group", "aria-label": title };
    return fields && h("section.stack.tight", about, h("h3.eyebrow", title), h("div.wrap.fields", fields));
  }

  async function enter() {
    const inPlay = idsInPlay(combatants);
    // The first to enter leaves the list, and the rest must not lose the choices that they took from that one.
    for (const sheet of combatants) chooseEntrance(plan, sheet, entranceOf(plan, sheet));
    while (combatants.length) {
      Object.assign(editor, await lookAround(table));
      const chosen = entranceOf(plan, combatants[0]);
      const sheet = upToDate(combatants[0]);
      const command = sheet && commandFor({ ...sheet, id: inPlay(sheet.id) }, chosen);
      if (sheet && !(command && (await table.send(command, { at: AT })))) return;
      combatants.shift();
      const refused = sheet && (await keepPlayed(editor, [sheet]));
      if (refused) toast(`The library has not kept ${sheet.name}. ${refused}`);
    }
    table.forget(AT);
    closeSheets();
  }

  /** @param {Doc} character */
  const sitter = (character) =>
    h(
      "li.row",
      { key: character.id },
      h("div.grow", h("strong", character.name), h("span.hint", setup.summary(character))),
      button("Bring back", () => bringBack(character), { kind: "small", "aria-label": `Bring back ${character.name}` }),
    );

  openSheet("Add combatants", () => {
    const waiting = editor.sittingOut.filter(({ id }) => !combatants.some((sheet) => sheet.id === id));
    return [
      waiting.length > 0 && h("section.stack.tight", h("h3.eyebrow", "Sitting out"), h("ul.rows", waiting.map(sitter))),
      h("p.muted", "A latecomer picks their new character from the invitation."),
      roster(editor),
      combatants.map(entranceFields),
      h(
        "div.foot.stack",
        table.refusal(AT),
        entering.problem(),
        unanswered(combatants) && h("p.hint", unanswered(combatants)),
        button("Bring them in", () => entering.run(enter()), {
          kind: "primary",
          disabled: !combatants.length || unanswered(combatants) !== "" || entering.busy,
        }),
      ),
    ];
  });
}

/** The newcomer's own id, unless someone else has taken it meanwhile. @param {Editor} editor @param {Doc} sheet */
function freeId(editor, sheet) {
  const isTaken = [...(editor.present ?? []), ...(editor.characters ?? [])].some(({ id }) => id === sheet.id);
  return isTaken ? idFor(editor, sheet.id, sheet) : sheet.id;
}
