// The library, to search and to add from.
/** @import { Doc } from "../../types.js" */
/** @import { Library, LibraryItem } from "../library.js" */
/** @import { Editor } from "../roster.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { bind, textField } from "../../kit/fields.js";
import { button, chip, iconButton, notice, plural } from "../../kit/parts.js";
import { openSheet, toast } from "../../kit/sheets.js";
import { matches } from "../library.js";
import { findQuestions, openQuestions, questionsFirst } from "../questions.js";
import { addCombatant, unplaced } from "./newcomers.js";

const MAX_SHOWN = 40;

/** @param {Editor} editor @param {Doc[]} [sided] Those just imported from a file that gives their side. */
export function openLibrary(editor, sided = []) {
  const { library, plan, setup } = editor;
  const typed = { search: "" };
  const changing = new Awaited();
  /** The last to be removed. @type {LibraryItem | null} */
  let removed = null;
  library.load();

  /** @param {LibraryItem} item */
  async function add({ sheet, warnings }) {
    const stated = sided.find(({ id, name }) => id === sheet.id && name === sheet.name)?.side;
    const added = addCombatant(editor, unplaced(editor, sheet), stated);
    toast(`${added.name} is added.`);
    plan.warnings.push(...warnings.filter((each) => !plan.warnings.includes(each)));
    await findQuestions(editor, [added]);
    if (openQuestions(added).length) openQuestionsSheet(editor, added);
  }
  /** @param {LibraryItem} item */
  async function remove(item) {
    await library.remove(item.sheet.name);
    removed = item;
  }
  /** @param {LibraryItem} item */
  async function putBack(item) {
    removed = null;
    await library.keep([item], "imported");
    await library.load();
  }
  /** @param {LibraryItem} item */
  const row = (item) => {
    const { sheet, warnings } = item;
    const chips = [
      library.sampleFoes.includes(item) && chip("Sample"),
      openQuestions(sheet).length > 0 && chip("Will ask"),
      warnings.length > 0 && chip(plural(warnings.length, "warning"), "warn"),
    ].filter(Boolean);
    return h(
      "li.row",
      { key: sheet.name },
      h("div.grow", h("div.wrap", h("strong", sheet.name), chips), h("span.hint", setup.summary(sheet))),
      library.stored.includes(item) &&
        iconButton("trash", `Remove ${sheet.name} from the library`, () => changing.run(remove(item))),
      button("Add", () => add(item), { kind: "small", icon: "plus", "aria-label": `Add ${sheet.name}` }),
    );
  };
  /** @param {LibraryItem} item */
  const undo = (item) =>
    h(
      "div.spread",
      h("span.muted", `${item.sheet.name} is removed from the library.`),
      button("Undo", () => putBack(item), { kind: "small", icon: "undo" }),
    );

  openSheet("Library", () => {
    const { all, stored, isLoading, problem } = library;
    const found = all.filter(({ sheet }) => matches(`${sheet.name} ${setup.keywords?.(sheet) ?? ""}`, typed.search));
    const shown = found.slice(0, MAX_SHOWN);
    const sheets = shown.map(({ sheet }) => sheet);
    const count =
      found.length > MAX_SHOWN ? `The first ${MAX_SHOWN} of ${found.length}` : `${found.length} of ${all.length}`;
    const hint = isLoading ? "One moment…" : all.length ? count : "Whoever you import or play is kept here.";
    return [
      textField("Search", bind(typed, "search"), { type: "search", hint }),
      problem && notice("bad", problem),
      changing.problem(),
      library.unsaved.map(({ items, why }) =>
        notice("warn", `${plural(items.length, "combatant")} here could not be saved on the server. ${why}`),
      ),
      removed && undo(removed),
      h("ul.rows.found", { updated: () => findQuestions(editor, sheets) }, shown.map(row)),
      (stored.length > 0 || problem) &&
        button("Empty the library", () => confirmEmptying(library), { kind: "quiet small" }),
    ];
  });
}

/** @param {Library} library */
function confirmEmptying(library) {
  const emptying = new Awaited();
  openSheet("Empty the library?", (close) => [
    h("p", "Every combatant is removed from it, on all your devices. This cannot be undone."),
    emptying.problem(),
    button("Empty it", () => emptying.run(library.empty().then(close)), { kind: "danger", disabled: emptying.busy }),
  ]);
}

/** Closes by itself at the last answer. @param {Editor} editor @param {Doc} sheet */
function openQuestionsSheet(editor, sheet) {
  openSheet(
    sheet.name,
    (close) => questionsFirst(editor, sheet) || h("span", { mounted: () => queueMicrotask(close) }),
  );
}
