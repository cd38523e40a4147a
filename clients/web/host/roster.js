// Who is in an encounter that is being written: typed, copied, imported or found in the library.
/** @import { Ask, Child, Doc } from "../types.js" */
/** @import { Imported } from "../wire.js" */
/** @import { Library, Shelved } from "./library.js" */
/** @import { Setup } from "./panels.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { bind, form, segmented, submitButton, textField } from "../kit/fields.js";
import { crest } from "../kit/icons.js";
import { button, chip, fold, iconButton, notice, plural, words } from "../kit/parts.js";
import { openSheet, toast } from "../kit/sheets.js";
import { dropZone, importFiles } from "./files.js";
import { folded, matches } from "./library.js";
import { openQuestions, questionsFor } from "./questions.js";

/** @typedef {{ encounter: Doc, warnings: string[] }} Plan */
/**
 * @typedef {object} Workshop
 * @property {Plan} plan Changed in place.
 * @property {Setup} setup
 * @property {Library} library
 * @property {Ask} ask
 * @property {Doc[]} [present] Those who are at the table already, and the ids of any who have left it.
 */

/** More than this is a list to pick from, and not a party. */
const A_PARTY = 8;
const MOST_FOUND = 40;
const RESERVED = ["gm", "spectator", "referee", "everyone", "invitation"];

/** @param {Workshop} shop @returns {Doc[]} */
const everyone = ({ plan, present = [] }) => [...present, ...plan.encounter.combatants];

/** @param {Workshop} shop */
const sidesOf = (shop) => [...new Set(everyone(shop).flatMap(({ side }) => /** @type {string[]} */ (side ?? [])))];

/** An id that nobody else has. @param {Workshop} shop @param {string} name @param {Doc} [self] */
function idFor(shop, name, self) {
  const others = [...everyone(shop), ...(shop.plan.encounter.vehicles ?? [])].filter((each) => each !== self);
  // A sheet with a count may enter as numbered copies.
  const copies = others.flatMap(({ id, count = 0 }) =>
    Array.from({ length: Math.min(count, 100) }, (_, n) => `${id}-${n + 1}`),
  );
  const taken = new Set([...RESERVED, ...others.map(({ id }) => id), ...copies]);
  const stem =
    folded(name)
      .match(/[a-z0-9]+/g)
      ?.join("-")
      .slice(0, 32) ?? "combatant";
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

/** "Guard" again is "Guard 2". @param {Workshop} shop @param {string} wanted */
function nameFor(shop, wanted) {
  const taken = new Set(everyone(shop).map(({ name }) => name));
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted.replace(/ \d+$/, "").slice(0, 76)} ${number}`;
  return name;
}

/** The side of the last one played in the same way, or else a new side. @param {Workshop} shop @param {boolean} foe @param {Doc[]} [coming] */
function sideFor(shop, foe, coming = []) {
  const alike = [...everyone(shop), ...coming].findLast(({ side, control }) => side && (control === "gm") === foe);
  return alike?.side ?? (foe ? "opposition" : "party");
}

/** @param {Workshop} shop @param {Doc} source @param {string} [side] @returns {Doc} */
function enlist(shop, source, side = sideFor(shop, source.control === "gm")) {
  const name = nameFor(shop, source.name);
  const sheet = {
    ...structuredClone(source),
    name,
    side,
    id: idFor(shop, (name === source.name && source.id) || name),
  };
  shop.plan.encounter.combatants.push(sheet);
  return sheet;
}

/** @param {Workshop} shop @param {Imported} imported */
export function takeImport(shop, { rules, combatants, warnings, sideless, warned }) {
  const { plan, library } = shop;
  if (rules !== plan.encounter.rules)
    throw new Error(`That is for another rule set (${rules}), and this is ${shop.setup.title}.`);
  const warnedOf = new Map(Object.entries(warned));
  const shelved = combatants.map((sheet) => ({
    sheet,
    warnings: (warnedOf.get(sheet.id) ?? []).map((place) => warnings[place]),
  }));
  const lasts = library.keep(shelved);
  const sided = combatants.filter(({ id }) => !sideless.includes(id));
  if (combatants.length <= A_PARTY) {
    // Someone with no side joins the last who is played in the same way, be that one further down the file.
    const sideOf = (/** @type {Doc} */ sheet) =>
      sided.includes(sheet) ? sheet.side : sideFor(shop, sheet.control === "gm", sided);
    for (const sheet of combatants) enlist(shop, sheet, sideOf(sheet));
    plan.warnings.push(...warnings);
    return;
  }
  const theirOwn = new Set(shelved.flatMap((each) => each.warnings));
  plan.warnings.push(...warnings.filter((each) => !theirOwn.has(each)).slice(0, 200));
  if (!lasts) plan.warnings.push("This browser has no room to keep the list, so it lasts until the page is closed.");
  openLibrary(shop, sided);
}

/** @param {Workshop} shop @param {Doc[]} [sided] Those just imported from a file that gives their side. */
function openLibrary(shop, sided = []) {
  const typed = { search: "" };
  /** @param {Shelved} shelved */
  const add = ({ sheet, warnings }) => {
    const stated = sided.find(({ id, name }) => id === sheet.id && name === sheet.name)?.side;
    const added = enlist(shop, sheet, stated);
    toast(`${added.name} is added.`);
    if (openQuestions(added).length) openQuestionsSheet(shop, added);
    shop.plan.warnings.push(...warnings.filter((each) => !shop.plan.warnings.includes(each)));
  };
  /** @param {Shelved} shelved */
  const row = (shelved) =>
    h(
      "li.row",
      h("div.grow", h("strong", shelved.sheet.name), h("span.hint", shop.setup.summary(shelved.sheet))),
      openQuestions(shelved.sheet).length > 0 && chip("Will ask"),
      shelved.warnings.length > 0 && chip(plural(shelved.warnings.length, "warning"), "warn"),
      button("Add", () => add(shelved), { kind: "small", icon: "plus", "aria-label": `Add ${shelved.sheet.name}` }),
    );
  openSheet("Library", () => {
    const { all, kept } = shop.library;
    const found = all.filter(({ sheet }) => matches(`${sheet.name} ${sheet.tier ?? ""}`, typed.search));
    const count =
      found.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${found.length}` : `${found.length} of ${all.length}`;
    return [
      textField("Search", bind(typed, "search"), {
        type: "search",
        hint: all.length ? count : "Whoever you import or play is kept here.",
      }),
      h("ul.rows.found", found.slice(0, MOST_FOUND).map(row)),
      kept.length > 0 && button("Empty the library", () => shop.library.clear(), { kind: "quiet small" }),
    ];
  });
}

/** @param {Workshop} shop @param {Doc} sheet @param {boolean} [fresh] Nothing refers to its id yet, so that follows its name. */
function openSheetForm(shop, sheet, fresh = false) {
  /** @param {string} name */
  const rename = (name) => {
    sheet.name = name;
    if (fresh) sheet.id = idFor(shop, name, sheet);
  };
  const selected = (/** @type {HTMLInputElement} */ node) =>
    fresh && queueMicrotask(() => (node.focus(), node.select()));
  const body = (/** @type {() => void} */ close) =>
    form(
      close,
      h(
        "div.wrap.fields",
        textField("Name", { value: sheet.name, set: rename }, { required: true, maxlength: 80, mounted: selected }),
        textField("Side", bind(sheet, "side"), { required: true, maxlength: 80, list: "sides" }),
        segmented("Played by", bind(sheet, "control", "player"), [
          ["player", "A player"],
          ["gm", "The GM"],
        ]),
      ),
      h(
        "datalist",
        { id: "sides" },
        sidesOf(shop).map((side) => h("option", side)),
      ),
      shop.setup.combatant(sheet, shop.plan.encounter, shop.ask),
      h("div.foot", submitButton("Done", { kind: "primary wide" })),
    );
  // The form takes only figures, so any questions come first.
  openSheet(fresh ? "New combatant" : sheet.name, (close) => questionsFor(shop, sheet) || body(close), { wide: true });
}

/** Closes by itself at the last answer. @param {Workshop} shop @param {Doc} sheet */
function openQuestionsSheet(shop, sheet) {
  openSheet(sheet.name, (close) => questionsFor(shop, sheet) || h("span", { mounted: () => queueMicrotask(close) }));
}

/** @param {Workshop} shop @param {boolean} foe */
function addBlank(shop, foe) {
  const sheet = enlist(shop, { ...shop.setup.blank(), name: foe ? "Foe" : "Hero", control: foe ? "gm" : "player" });
  openSheetForm(shop, sheet, true);
}

/** @type {WeakMap<Plan, { importing: Awaited<void>, removed: { sheet: Doc, place: number } | null }>} */
const passing = new WeakMap();

/** @param {Workshop} shop @returns {Child} */
export function roster(shop) {
  const { plan, setup } = shop;
  /** @type {Doc[]} */
  const combatants = plan.encounter.combatants;
  const state = passing.get(plan) ?? { importing: new Awaited(), removed: null };
  passing.set(plan, state);
  const { importing, removed } = state;
  const sides = sidesOf(shop);

  /** @param {Doc} sheet */
  const remove = (sheet) => {
    state.removed = { sheet, place: combatants.indexOf(sheet) };
    combatants.splice(state.removed.place, 1);
  };
  const restore = () => {
    if (removed) combatants.splice(removed.place, 0, { ...removed.sheet, id: idFor(shop, removed.sheet.id) });
    state.removed = null;
  };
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
          { type: "button", onclick: () => openSheetForm(shop, sheet) },
          crest(sheet.name, sides.indexOf(sheet.side)),
          h(
            "span.grow",
            h("strong", sheet.name),
            h(
              "span.hint",
              [sheet.control === "gm" ? "GM" : "Player", setup.summary(sheet)].filter(Boolean).join(" · "),
            ),
          ),
        ),
        iconButton("copy", `Copy ${sheet.name}`, () => enlist(shop, sheet, sheet.side)),
        iconButton("trash", `Remove ${sheet.name}`, () => remove(sheet)),
      ),
      questionsFor(shop, sheet),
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
  const take = (files) => importing.run(importFiles(shop.ask, files).then((imported) => takeImport(shop, imported)));

  return [
    h(
      "div.choices",
      button("Character", () => addBlank(shop, false), { icon: "plus", "aria-label": "Add a character" }),
      button("Opposition", () => addBlank(shop, true), { icon: "plus", "aria-label": "Add opposition" }),
      button("Library", () => openLibrary(shop), { icon: "book" }),
    ),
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
