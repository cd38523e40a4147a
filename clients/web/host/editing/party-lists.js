// Who sits the next encounter out, and which of the party's belongings come along.
/** @import { Child, Doc } from "../../types.js" */
/** @import { Member, PartyDraft } from "./party-draft.js" */
import { h } from "../../kit/dom.js";
import { button, iconButton, notice, words } from "../../kit/parts.js";
import { toggle } from "../../kit/fields.js";
import { openSheet } from "../../kit/sheets.js";
import { addCombatant, unplaced } from "./newcomers.js";

/** @param {string} heading @param {Child[]} rows @param {Child} [hint] */
const section = (heading, rows, hint) =>
  rows.length > 0 &&
  h(
    "section.stack.tight",
    { "aria-label": heading },
    h("h3.eyebrow", heading),
    h("ul.card.rows", { style: { "padding-block": "0" } }, rows),
    hint && h("p.hint", hint),
  );

/** @param {PartyDraft} party @returns {Child} */
export function partyLists(party) {
  const { members } = party;
  const sittingOut = members.filter((each) => each.part === "combatants" && !party.comes(each));
  const parts = new Set(members.map(({ part }) => part).filter((part) => part !== "combatants"));
  return [
    clashNotice(party),
    section(
      "Sitting this one out",
      sittingOut.map((each) => absentRow(party, each)),
      "Unless you retire them, they stay in the campaign as they are, and keep their links.",
    ),
    [...parts].map((part) =>
      section(
        `The party's ${words(part).toLowerCase()}`,
        members.filter((each) => each.part === part).map((each) => belongingRow(party, each)),
      ),
    ),
  ];
}

/** The GM's own who stand on the party's side, such as a foe who has come over. @param {PartyDraft} party
 * @param {Doc[]} cast Everyone in the encounter that is being left. @returns {Child} */
export function allyList({ editor, members, plan }, cast) {
  const sides = new Set(cast.filter(({ id }) => members.some((each) => each.id === id)).map(({ side }) => side));
  const comes = (/** @type {Doc} */ { name }) =>
    plan.encounter.combatants.some((/** @type {Doc} */ it) => it.name === name);
  const allies = cast.filter((sheet) => sheet.control === "gm" && sides.has(sheet.side) && !comes(sheet));
  /** @param {Doc} sheet */
  const row = (sheet) =>
    h(
      "li.row",
      { key: sheet.id },
      h("div.grow", h("strong", sheet.name), h("span.hint", editor.setup.summary(sheet))),
      button("Bring along", () => addCombatant(editor, unplaced(editor, sheet), sheet.side), {
        kind: "small",
        "aria-label": `Bring along ${sheet.name}`,
      }),
    );
  return section("Yours, on the party's side", allies.map(row), "They stay behind unless you bring them along.");
}

/** @param {PartyDraft} party */
const clashNotice = ({ plan }) =>
  plan.clashes &&
  notice(
    "warn",
    plan.clashes.map((each) => h("p", each)),
    h("p", "Each sheet shows what your edit and play come to."),
    h(
      "div.wrap",
      button("Got it", () => delete plan.clashes, { kind: "small" }),
    ),
  );

/** @param {PartyDraft} party @param {Member} member */
function absentRow(party, member) {
  const { plan, editor } = party;
  const { id } = member;
  const sheet = party.sheetOf(member);
  if (plan.retire.includes(id)) return retiringRow(party, member);
  return h(
    "li.row",
    { key: id },
    h("div.grow", h("strong", sheet.name), h("span.hint", editor.setup.summary(sheet))),
    button("Bring back", () => party.bring(member), { kind: "small", "aria-label": `Bring back ${sheet.name}` }),
    iconButton("trash", `Retire ${sheet.name}`, () => openRetiring(party, member)),
  );
}

/** @param {PartyDraft} party @param {Member} member */
function belongingRow(party, member) {
  const { plan, editor } = party;
  const sheet = party.sheetOf(member);
  if (plan.retire.includes(member.id)) return retiringRow(party, member);
  const comes = {
    value: party.comes(member),
    set: (/** @type {boolean} */ on) => (on ? party.bring(member) : party.leave(member)),
  };
  return h(
    "li.row",
    { key: member.id },
    h("div.grow", toggle(`${sheet.name} comes along`, comes, { hint: editor.setup.belonging?.(sheet) })),
    !comes.value && iconButton("trash", `Retire ${sheet.name}`, () => openRetiring(party, member)),
  );
}

/** @param {PartyDraft} party @param {Member} member */
function retiringRow({ plan }, { id, sheet }) {
  const keep = () => (plan.retire = plan.retire.filter((each) => each !== id));
  return h(
    "li.row",
    { key: id },
    h("div.grow", h("strong", sheet.name), h("span.hint", "Will leave the campaign for good.")),
    button("Undo", keep, { kind: "small", icon: "undo", "aria-label": `Keep ${sheet.name}` }),
  );
}

/** @param {PartyDraft} party @param {Member} member */
function openRetiring({ plan }, { id, part, sheet: { name } }) {
  const loss = part === "combatants" ? "The sheet is dropped, and the player's link stops working." : "";
  openSheet(`Retire ${name}?`, (close) => {
    const retire = () => {
      plan.retire.push(id);
      close();
    };
    return [
      h("p", `When you lead the party on, ${name} leaves the campaign for good. ${loss}`),
      h("p.muted", "Earlier encounters stay as they were played."),
      button("Retire for good", retire, { kind: "danger" }),
    ];
  });
}
