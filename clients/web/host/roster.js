// Who is in an encounter that is being written: typed, copied, imported or found in the library.
/** @import { Ask, Child, Doc } from "../types.js" */
/** @import { Imported } from "../wire.js" */
/** @import { Library, LibraryItem } from "./library.js" */
/** @import { Setup } from "./panels.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { bind, form, segmented, submitButton, textField } from "../kit/fields.js";
import { crest } from "../kit/icons.js";
import { button, chip, fold, iconButton, notice, plural, words } from "../kit/parts.js";
import { openSheet, toast } from "../kit/sheets.js";
import { dropZone, importFiles } from "./files.js";
import { withoutAccents, matches } from "./library.js";
import { findQuestions, openQuestions, questionsFirst, questionsFor } from "./questions.js";

/** @typedef {{ encounter: Doc, warnings: string[] }} Plan */
/** @typedef {{ id: string, name: string }} EmptySeat A player's seat whose character was removed, or rewound away. */
/**
 * @typedef {object} Editor
 * @property {Plan} plan Changed in place.
 * @property {Setup} setup
 * @property {Library} library
 * @property {Ask} ask
 * @property {Doc[]} [present] Those who are at the table already, and the ids of any who have left it.
 * @property {EmptySeat[]} [emptySeats]
 */

/** More than this is a list to pick from, and not a party. */
const LARGEST_PARTY = 8;
const MAX_SHOWN = 40;

/** @param {Editor} editor @returns {Doc[]} */
const everyone = ({ plan, present = [] }) => [...present, ...plan.encounter.combatants];

/** @param {Editor} editor */
const sidesOf = (editor) => [...new Set(everyone(editor).flatMap(({ side }) => /** @type {string[]} */ (side ?? [])))];

/** The empty seats that no sheet but `self` is about to fill. @param {Editor} editor @param {Doc} [self] */
function seatsToFill({ plan, emptySeats = [] }, self) {
  /** @type {Doc[]} */
  const coming = plan.encounter.combatants;
  return emptySeats.filter(({ id }) => !coming.some((sheet) => sheet !== self && sheet.id === id));
}

/** An id that nobody else has. A player's character who comes back gets their old one, and with it their seat.
 * @param {Editor} editor @param {string} name @param {Doc} self */
function idFor(editor, name, self) {
  const others = everyone(editor).filter((each) => each !== self);
  // A sheet with a count may enter as numbered copies.
  const copies = others.flatMap(({ id, count = 0 }) =>
    Array.from({ length: Math.min(count, 100) }, (_, n) => `${id}-${n + 1}`),
  );
  const otherIds = editor.setup.otherIds?.(editor.plan.encounter) ?? [];
  const taken = new Set([...editor.setup.reservedIds, ...otherIds, ...others.map(({ id }) => id), ...copies]);
  const stem =
    withoutAccents(name)
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 32) ?? "combatant";
  const ownSeat = seatsToFill(editor, self).find(
    (seat) => seat.id === name || seat.id === stem || withoutAccents(seat.name) === withoutAccents(self.name.trim()),
  );
  if (ownSeat && self.control !== "gm") return ownSeat.id;
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

/** A copy's name without its number. @param {string} name */
export const unnumbered = (name) => name.replace(/ \d+$/, "");

/** "Guard" again is "Guard 2". @param {Editor} editor @param {string} wanted */
function nameFor(editor, wanted) {
  const taken = new Set(everyone(editor).map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${unnumbered(wanted).slice(0, 76)} ${number}`;
  return name;
}

/** The side of the last one played in the same way, or else a new side. @param {Editor} editor @param {boolean} foe @param {Doc[]} [coming] */
function sideFor(editor, foe, coming = []) {
  const alike = [...everyone(editor), ...coming].findLast(({ side, control }) => side && (control === "gm") === foe);
  return alike?.side ?? (foe ? "opposition" : "party");
}

/** @param {Editor} editor @param {Doc} source @param {string} [side] @returns {Doc} */
function addCombatant(editor, source, side = sideFor(editor, source.control === "gm")) {
  const name = nameFor(editor, source.name);
  /** @type {Doc} */
  const sheet = { ...structuredClone(source), name, side };
  sheet.id = idFor(editor, (name === source.name && source.id) || name, sheet);
  editor.plan.encounter.combatants.push(sheet);
  return sheet;
}

/** @param {Editor} editor @param {Imported} imported */
export function takeImport(editor, { rules, combatants, warnings, sideless, warned }) {
  const { plan, library } = editor;
  if (rules !== plan.encounter.rules)
    throw new Error(`That is for another rule set (${rules}), and this is ${editor.setup.title}.`);
  const warnedOf = new Map(Object.entries(warned));
  const items = combatants.map((sheet) => ({
    sheet,
    warnings: (warnedOf.get(sheet.id) ?? []).map((place) => warnings[place]),
  }));
  const isStored = library.keep(items);
  const sided = combatants.filter(({ id }) => !sideless.includes(id));
  if (combatants.length <= LARGEST_PARTY) {
    // Someone with no side joins the last who is played in the same way, be that one further down the file.
    const sideOf = (/** @type {Doc} */ sheet) =>
      sided.includes(sheet) ? sheet.side : sideFor(editor, sheet.control === "gm", sided);
    for (const sheet of combatants) addCombatant(editor, sheet, sideOf(sheet));
    plan.warnings.push(...warnings);
    return;
  }
  const inLibrary = new Set(items.flatMap((each) => each.warnings));
  plan.warnings.push(...warnings.filter((each) => !inLibrary.has(each)).slice(0, 200));
  if (!isStored) plan.warnings.push("This browser has no room to keep the list, so it lasts until the page is closed.");
  openLibrary(editor, sided);
}

/** @param {Editor} editor @param {Doc[]} [sided] Those just imported from a file that gives their side. */
function openLibrary(editor, sided = []) {
  const typed = { search: "" };
  /** @param {LibraryItem} item */
  const add = async ({ sheet, warnings }) => {
    const stated = sided.find(({ id, name }) => id === sheet.id && name === sheet.name)?.side;
    const added = addCombatant(editor, sheet, stated);
    toast(`${added.name} is added.`);
    editor.plan.warnings.push(...warnings.filter((each) => !editor.plan.warnings.includes(each)));
    await findQuestions(editor, [added]);
    if (openQuestions(added).length) openQuestionsSheet(editor, added);
  };
  /** @param {LibraryItem} item */
  const row = (item) =>
    h(
      "li.row",
      h("div.grow", h("strong", item.sheet.name), h("span.hint", editor.setup.summary(item.sheet))),
      openQuestions(item.sheet).length > 0 && chip("Will ask"),
      item.warnings.length > 0 && chip(plural(item.warnings.length, "warning"), "warn"),
      button("Add", () => add(item), { kind: "small", icon: "plus", "aria-label": `Add ${item.sheet.name}` }),
    );
  openSheet("Library", () => {
    const { all, kept } = editor.library;
    const found = all.filter(({ sheet }) =>
      matches(`${sheet.name} ${editor.setup.keywords?.(sheet) ?? ""}`, typed.search),
    );
    const shown = found.slice(0, MAX_SHOWN);
    const sheets = shown.map(({ sheet }) => sheet);
    const count =
      found.length > MAX_SHOWN ? `The first ${MAX_SHOWN} of ${found.length}` : `${found.length} of ${all.length}`;
    return [
      textField("Search", bind(typed, "search"), {
        type: "search",
        hint: all.length ? count : "Whoever you import or play is kept here.",
      }),
      h("ul.rows.found", { updated: () => findQuestions(editor, sheets) }, shown.map(row)),
      kept.length > 0 && button("Empty the library", () => editor.library.clear(), { kind: "quiet small" }),
    ];
  });
}

/** @param {Editor} editor @param {Doc} sheet @param {boolean} [fresh] Nothing refers to its id yet, so that follows its name. */
function openSheetForm(editor, sheet, fresh = false) {
  /** @param {string} name */
  const rename = (name) => {
    sheet.name = name;
    if (fresh) sheet.id = idFor(editor, name, sheet);
  };
  /** @param {string} control */
  const setControl = (control) => {
    sheet.control = control;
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
      h("div.foot", submitButton("Done", { kind: "primary wide" })),
    );
  // The form takes only figures, so any questions come first.
  openSheet(fresh ? "New combatant" : sheet.name, (close) => (!fresh && questionsFirst(editor, sheet)) || body(close), {
    wide: true,
  });
}

/** Closes by itself at the last answer. @param {Editor} editor @param {Doc} sheet */
function openQuestionsSheet(editor, sheet) {
  openSheet(
    sheet.name,
    (close) => questionsFirst(editor, sheet) || h("span", { mounted: () => queueMicrotask(close) }),
  );
}

/** @param {Editor} editor @param {boolean} foe */
function addBlank(editor, foe) {
  const sheet = addCombatant(editor, {
    ...editor.setup.blank(editor.setup.reference),
    name: foe ? "Foe" : "Hero",
    control: foe ? "gm" : "player",
  });
  openSheetForm(editor, sheet, true);
}

/** With the sheet that the library has kept, or else with a blank one to fill in.
 * @param {Editor} editor @param {EmptySeat} seat */
function bringBack(editor, { id, name }) {
  const kept = editor.library.kept.find(({ sheet }) => sheet.name === name && sheet.control !== "gm")?.sheet;
  const source = { ...(kept ?? editor.setup.blank(editor.setup.reference)), id, name, control: "player" };
  const sheet = addCombatant(editor, source, sidesOf(editor).includes(kept?.side) ? kept?.side : undefined);
  if (!kept) openSheetForm(editor, sheet);
}

/** @type {WeakMap<Plan, { importing: Awaited<void>, removed: { sheet: Doc, place: number } | null }>} */
const rosterStates = new WeakMap();

/** @param {Editor} editor @returns {Child} */
export function roster(editor) {
  const { plan, setup } = editor;
  /** @type {Doc[]} */
  const combatants = plan.encounter.combatants;
  const state = rosterStates.get(plan) ?? { importing: new Awaited(), removed: null };
  rosterStates.set(plan, state);
  const { importing, removed } = state;
  const sides = sidesOf(editor);

  /** @param {Doc} sheet */
  const remove = (sheet) => {
    state.removed = { sheet, place: combatants.indexOf(sheet) };
    combatants.splice(state.removed.place, 1);
  };
  const restore = () => {
    if (removed)
      combatants.splice(removed.place, 0, { ...removed.sheet, id: idFor(editor, removed.sheet.id, removed.sheet) });
    state.removed = null;
  };
  /** @param {Doc} sheet */
  const playedBy = (sheet) => {
    const seat = editor.emptySeats?.find(({ id }) => id === sheet.id);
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
          crest(sheet.name, sides.indexOf(sheet.side)),
          h(
            "span.grow",
            h("strong", sheet.name),
            h("span.hint", [playedBy(sheet), setup.summary(sheet)].filter(Boolean).join(" · ")),
          ),
        ),
        iconButton("copy", `Copy ${sheet.name}`, () => addCombatant(editor, sheet, sheet.side)),
        iconButton("trash", `Remove ${sheet.name}`, () => remove(sheet)),
      ),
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
      h(
        "div.spread",
        h("span.muted", `${removed.sheet.name} is removed.`),
        button("Undo", restore, { kind: "small", icon: "undo" }),
      ),
    importing.problem(),
    warningsOf(plan),
    dropZone(
      "Import",
      "Characters or a list of adversaries, from another tool or a spreadsheet's CSV.",
      take,
      importing.busy,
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
