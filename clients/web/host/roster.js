// Who is in an encounter that is being written: typed, copied, imported or found in the library.
/** @import { Ask, Child, Doc } from "../types.js" */
/** @import { Imported } from "../wire.js" */
/** @import { References } from "./editing/references.js" */
/** @import { Library } from "./library.js" */
/** @import { Setup } from "./panels.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { bind, form, segmented, submitButton, textField } from "../kit/fields.js";
import { crest } from "../kit/icons.js";
import { initialsAmong } from "../kit/initials.js";
import { button, chip, fold, iconButton, notice, plural, words } from "../kit/parts.js";
import { offerUndo, openSheet, toast, withdrawUndo } from "../kit/sheets.js";
import { FaultFinder } from "./editing/faults.js";
import { openLibrary } from "./editing/library-sheet.js";
import { addCombatant, idFor, nameFor, seatsToFill, sideFor } from "./editing/newcomers.js";
import { sideSpelled, sidesOf, unplaced } from "./editing/newcomers.js";
import { dropReferences, followEdits, restoreReferences } from "./editing/references.js";
import { dropZone, importFiles } from "./files.js";
import { findQuestions, questionsFirst, questionsFor } from "./questions.js";

/**
 * @typedef {object} Plan A draft, which outlasts a reload.
 * @property {Doc} encounter
 * @property {string[]} warnings
 * @property {{ sheet: Doc, place: number, references?: References }} [removed] The last to be removed, for Undo.
 * @property {string[]} [typed] The ids of those who began as a blank form.
 * @property {string} [houseRules] The name of the set that was last chosen.
 * @property {Doc} [inherited] The house rules that it took from the last encounter.
 */
/** @typedef {{ id: string, name: string }} EmptySeat A player's seat whose character's arrival was undone. */
/**
 * @typedef {object} Editor
 * @property {Plan} plan Changed in place.
 * @property {Setup} setup
 * @property {Library} library
 * @property {Ask} ask
 * @property {Doc[]} [present] Those who are at the table already, and the ids of any who have left it.
 * @property {Doc[]} [characters] The campaign's, with those who sit out. No newcomer gets one of their ids.
 * @property {EmptySeat[]} [emptySeats]
 * @property {PartyHooks} [party] In the editor of a campaign's next encounter.
 */
/**
 * @typedef {object} PartyHooks
 * @property {(sheet: Doc) => boolean} sitOut False if the sheet is not one of the party's.
 * @property {(sheets: Doc[]) => Promise<Doc[]>} restate Takes those that describe one of the party, and gives the rest.
 * @property {() => Child} lists
 */

/** @param {Doc} sheet @returns {string} */
const nameOf = (sheet) => sheet.name || "Unnamed";

/** More than this is a list to pick from, and not a party. */
const LARGEST_PARTY = 8;

/** @param {Editor} editor @param {Imported} imported */
export async function takeImport(editor, { rules, combatants, warnings, sideless, warned }) {
  const { plan, library } = editor;
  if (rules !== plan.encounter.rules)
    throw new Error(`That is for another rule set (${rules}), and this is ${editor.setup.title}.`);
  const warnedOf = new Map(Object.entries(warned));
  const items = combatants.map((sheet) => ({
    sheet,
    warnings: (warnedOf.get(sheet.id) ?? []).map((place) => warnings[place]),
  }));
  const sided = combatants.filter(({ id }) => !sideless.includes(id));
  if (combatants.length > LARGEST_PARTY) {
    const inLibrary = new Set(items.flatMap((each) => each.warnings));
    plan.warnings.push(...warnings.filter((each) => !inLibrary.has(each)).slice(0, 200));
    await library.keep(items, "imported");
    return openLibrary(editor, sided);
  }
  // A file's own map and pairings hold only if nobody else is in the encounter.
  const isWholeCast = !editor.present && !plan.encounter.combatants.length;
  for (const sheet of (await editor.party?.restate(combatants)) ?? combatants) {
    // Someone with no side goes by the others' sides, be they further down the file.
    const side = sided.includes(sheet) ? sheet.side : sideFor(editor, sheet.control === "gm", sided);
    addCombatant(editor, isWholeCast ? sheet : unplaced(editor, sheet), side);
  }
  plan.warnings.push(...warnings);
  const refused = await library.keep(items, "imported");
  if (refused) plan.warnings.push(`They are not kept in the library. ${refused}`);
}

/** @param {Editor} editor @param {Doc} sheet @param {boolean} [fresh] Nothing refers to its id yet, so that follows its name until the form closes. */
export function openSheetForm(editor, sheet, fresh = false) {
  const was = structuredClone(sheet);
  const { rules, options } = editor.plan.encounter;
  const alone = () => ({ rules, options, combatants: [unplaced(editor, sheet)] });
  const faults = new FaultFinder(editor, alone);
  /** @param {string} name */
  const rename = (name) => {
    sheet.name = name;
    if (!fresh) return;
    const others = (editor.plan.typed ?? []).filter((id) => id !== sheet.id);
    sheet.id = idFor(editor, name, sheet);
    editor.plan.typed = [...others, sheet.id];
  };
  const settle = () => {
    sheet.side = sideSpelled(editor, sheet.side, sheet);
    if (sheet.name) sheet.name = nameFor(editor, sheet);
    followEdits(editor, sheet, was);
  };
  const save = async () => {
    const refused = await editor.library.keep([{ sheet, warnings: [] }], "saved");
    toast(refused || `${sheet.name} is saved to the library.`);
  };
  /** @param {string} control */
  const setControl = (control) => {
    sheet.control = control;
    if (control !== "gm") delete sheet.hidden;
    rename(sheet.name);
  };
  const selected = (/** @type {HTMLInputElement} */ node) =>
    fresh &&
    queueMicrotask(() => {
      node.focus();
      node.select();
    });
  const body = (/** @type {() => void} */ close) =>
    form(
      close,
      h(
        "div.wrap.fields",
        textField("Name", { value: sheet.name, set: rename }, { required: true, maxlength: 80, mounted: selected }),
        textField("Side", bind(sheet, "side"), { required: true, maxlength: 80, list: "sides" }),
        segmented("Played by", { value: sheet.control ?? "player", set: setControl }, [
          ["player", "A player"],
          ["gm", "The GM"],
        ]),
      ),
      h(
        "datalist",
        { id: "sides" },
        sidesOf(editor).map((side) => h("option", side)),
      ),
      editor.setup.combatant(sheet, editor.plan.encounter, editor.ask, editor.setup.reference),
      button("Save to the library", save, { kind: "quiet small", icon: "book", disabled: !sheet.name }),
      h("div.foot.stack", faults.inSheet(), submitButton("Done", { kind: "primary wide" })),
    );
  // The form takes only figures, so any questions come first.
  openSheet(
    fresh ? "New combatant" : nameOf(sheet),
    (close) => (!fresh && questionsFirst(editor, sheet)) || body(close),
    {
      wide: true,
      onclose: settle,
    },
  );
}

/** @param {Editor} editor @param {boolean} foe */
function addBlank(editor, foe) {
  const sheet = addCombatant(editor, {
    ...editor.setup.blank(editor.setup.reference),
    name: foe ? "Foe" : "Hero",
    control: foe ? "gm" : "player",
  });
  editor.plan.typed = [...(editor.plan.typed ?? []), sheet.id];
  openSheetForm(editor, sheet, true);
}

/** With the sheet that the library has kept, or else with a blank one to fill in.
 * @param {Editor} editor @param {EmptySeat} seat */
async function bringBack(editor, { id, name }) {
  await editor.library.load();
  if (!seatsToFill(editor).some((seat) => seat.id === id)) return;
  const kept = editor.library.all.find(({ sheet }) => sheet.name === name && sheet.control !== "gm")?.sheet;
  const source = { ...(kept ?? editor.setup.blank(editor.setup.reference)), id, name, control: "player" };
  const side = sidesOf(editor).includes(kept?.side) ? kept?.side : undefined;
  const sheet = addCombatant(editor, unplaced(editor, source), side);
  if (!kept) openSheetForm(editor, sheet);
}

/** @type {WeakMap<Plan, Awaited<void>>} */
const imports = new WeakMap();

/** @param {Editor} editor @param {Doc} [faulty] The sheet that keeps the encounter from being played. @returns {Child} */
export function roster(editor, faulty) {
  const { plan, setup } = editor;
  /** @type {Doc[]} */
  const combatants = plan.encounter.combatants;
  const importing = imports.get(plan) ?? new Awaited();
  imports.set(plan, importing);
  const { removed } = plan;
  const sides = sidesOf(editor);

  /** @param {Doc} sheet */
  const remove = (sheet) => {
    if (editor.party?.sitOut(sheet)) return;
    const place = combatants.indexOf(sheet);
    combatants.splice(place, 1);
    plan.removed = { sheet, place, references: dropReferences(editor, sheet) };
    offerUndo(`${nameOf(sheet)} is removed.`, restore, { inForm: true });
  };
  const isBack = () => combatants.some(({ id }) => id === plan.removed?.sheet.id);
  const restore = () => {
    if (plan.removed && !isBack()) {
      const { sheet, place, references } = plan.removed;
      combatants.splice(place, 0, sheet);
      restoreReferences(editor, sheet, references);
    }
    delete plan.removed;
    withdrawUndo();
  };
  /** @param {Doc} sheet */
  const playedBy = (sheet) => {
    const seats = editor.present ? [...(editor.emptySeats ?? []), ...(editor.characters ?? [])] : [];
    const seat = seats.find(({ id }) => id === sheet.id);
    return sheet.control === "gm" ? "GM" : seat ? `Back in ${seat.name}'s seat` : "Player";
  };
  /** @param {EmptySeat} seat */
  const emptySeat = (seat) =>
    h(
      "div.spread",
      h("span.muted", `${seat.name} has a seat, and is not in the encounter.`),
      button("Bring back", () => bringBack(editor, seat), { kind: "small", "aria-label": `Bring back ${seat.name}` }),
    );
  /** @param {Doc} sheet */
  const row = (sheet) =>
    h(
      "li",
      { key: sheet.id, "data-combatant": sheet.id },
      h(
        "div.row",
        { style: { gap: "0" } },
        h(
          "button.menu-item",
          { type: "button", onclick: () => openSheetForm(editor, sheet) },
          crest(sheet.name, sides.indexOf(sheet.side), initialsAmong(editor.plan.encounter.combatants, sheet)),
          h(
            "span.grow",
            h("strong", nameOf(sheet)),
            h("span.hint", [playedBy(sheet), setup.summary(sheet)].filter(Boolean).join(" · ")),
          ),
          sheet === faulty && chip("To mend", "bad", "warning"),
        ),
        iconButton("copy", `Copy ${nameOf(sheet)}`, () => addCombatant(editor, sheet, sheet.side)),
        iconButton("trash", `Remove ${nameOf(sheet)}`, () => remove(sheet)),
      ),
      setup.conditions?.(sheet),
      questionsFor(editor, sheet),
    );
  /** @param {string} side */
  const sideList = (side) => {
    const own = combatants.filter((sheet) => sheet.side === side);
    return (
      own.length > 0 &&
      h("section.stack.tight", h("h3.eyebrow", words(side) || "No side"), h("ul.card.list", own.map(row)))
    );
  };
  /** @param {File[]} files */
  const take = (files) =>
    importing.run(importFiles(editor.ask, files).then((imported) => takeImport(editor, imported)));

  return [
    h(
      "div.choices",
      { updated: () => findQuestions(editor, combatants) },
      button("Character", () => addBlank(editor, false), { icon: "plus", "aria-label": "Add a character" }),
      button("Opposition", () => addBlank(editor, true), { icon: "plus", "aria-label": "Add opposition" }),
      button("Library", () => openLibrary(editor), { icon: "book" }),
    ),
    seatsToFill(editor).map(emptySeat),
    sides.map(sideList),
    removed &&
      !isBack() &&
      h(
        "div.spread",
        h("span.muted", `Last removed: ${nameOf(removed.sheet)}`),
        button("Put back", restore, { kind: "small", icon: "undo" }),
      ),
    editor.party?.lists(),
    warningsOf(plan),
    dropZone(
      "Import",
      "Characters or a list of adversaries, from another tool or a spreadsheet's CSV.",
      take,
      importing,
    ),
  ];
}

/** @param {Plan} plan */
function warningsOf(plan) {
  const { warnings } = plan;
  const list = (/** @type {string[]} */ some) =>
    h(
      "ul.warnings",
      some.map((each) => h("li", each)),
    );
  return (
    warnings.length > 0 &&
    notice(
      "warn",
      h("strong", `${plural(warnings.length, "warning")} from the import`),
      list(warnings.slice(0, 3)),
      warnings.length > 3 && fold(`${warnings.length - 3} more`, list(warnings.slice(3))),
      h(
        "div.wrap",
        button("Dismiss", () => (plan.warnings = []), { kind: "small" }),
      ),
    )
  );
}
