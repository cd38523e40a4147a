// "My sheet" and "Hand over". The rule set's `upkeep` has the form and the items.
/** @import { Child, Doc, Item, Table, UpkeepPanels } from "../../types.js" */
/** @import { StoredEdit } from "./changes.js" */
import { Answer } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { form, submitButton } from "../../kit/fields.js";
import { button, menuItem, notice } from "../../kit/parts.js";
import { closeSheets, openSheet, toast } from "../../kit/sheets.js";
import { recall, remember } from "../../kit/storage.js";
import { refusalOrWarning } from "../prompts/vetting.js";
import { frozenIf } from "../prompts/waiting.js";
import { unsavedKey } from "./buttons.js";
import { changesOf, draftOf, resumed, stored } from "./changes.js";

const TYPING_PAUSE_MS = 250;

let opened = 0;

/** @param {Table} table @returns {Promise<UpkeepPanels>} */
const panelsOf = async (table) => /** @type {UpkeepPanels} */ ((await table.rules.upkeep?.())?.default);

/** @param {Table} table @param {string[]} ids @param {(id: string) => unknown} choose */
function people(table, ids, choose, disabled = false) {
  const one = (/** @type {string} */ id) => button([table.crest(id), table.name(id)], () => choose(id), { disabled });
  return h("div.choices", ids.map(one));
}

/** Asks whose, if there is a choice.
 * @param {Table} table @param {"sheet" | "handover"} screen @param {string[]} ids */
export async function open(table, screen, ids) {
  const [panels, { fields }] = await Promise.all([
    panelsOf(table),
    table.ask({ type: "form", rules: table.view.rules }),
  ]);
  const openFor = (/** @type {string} */ who) =>
    screen === "sheet" ? openOwnSheet(table, panels, fields, who) : openItems(table, panels, who);
  if (ids.length === 1) openFor(ids[0]);
  else openSheet(screen === "sheet" ? "Whose sheet?" : "From whom?", () => people(table, ids, openFor));
}

/** @param {Table} table */
const leaveNotice = ({ view, gm }) =>
  view.status === "playing" && !gm && notice("warn", "The encounter is under way, so the GM has to allow this.");

/** With an empty prompt, since the GM can be asked to allow it though it answers none.
 * @param {Table} table @param {any} command @param {string} at @param {string} afterwards */
function send(table, command, at, afterwards) {
  function done() {
    closeSheets();
    toast(afterwards);
  }
  return table.send(command, { prompt: "", at, done });
}

/** @param {Table} table @param {UpkeepPanels} panels @param {Doc} fields @param {string} who */
function openOwnSheet(table, panels, fields, who) {
  const opening = ++opened;
  const [key, now] = [unsavedKey(table), panels.sheet(table, who)];
  const found = recall(key, /** @type {StoredEdit & { who: string, saves: boolean } | null} */ (null));
  const unsaved = found?.who === who ? found : null;
  const { was, draft } = unsaved
    ? resumed(panels.parts, unsaved, now)
    : { was: now, draft: draftOf(panels.parts, now) };
  /** Whether it is to be saved as soon as the page has followed the party. */
  let follows = false;
  let isOpen = true;
  /** @type {Answer<{ story: string[], game: any }>} */
  const foreseen = new Answer();

  function commandOf() {
    const found = changesOf(panels.parts, was, draft);
    const changes = panels.finish?.(found, was, draft, table) ?? found;
    return Object.keys(changes).length ? { type: "edit_sheet", combatant: who, ...changes } : null;
  }

  /** A refusal goes once the form has changed, so that what is sent again is what is shown. */
  const place = () => `upkeep-${opening}-${JSON.stringify(commandOf())}`;

  /** What is on its way is not kept, or a reload could save it twice. */
  function keep() {
    const isUnsaved = isOpen && commandOf() && !table.busy(place());
    remember(key, isUnsaved ? { who, saves: follows, ...stored(panels.parts, was, draft) } : null);
  }

  function save() {
    const command = commandOf();
    follows = Boolean(table.view.next);
    if (follows) {
      keep();
      table.moveTo();
    } else if (command) send(table, command, place(), "Saved.");
  }

  function onclose() {
    isOpen = false;
    if (!table.closed) keep();
  }

  function body() {
    if (!(who in table.rules.sides(table.view))) return h("p.muted", "They have left.");
    const [command, at, isLeftBehind] = [commandOf(), place(), table.view.next];
    function updated() {
      keep();
      const foresee = () => table.ask({ type: "foresee", command });
      if (command && !isLeftBehind) foreseen.refresh([command, table.seq], foresee, TYPING_PAUSE_MS);
    }
    const outcome = command ? foreseen.value : undefined;
    const told = outcome?.story.join(" ") ?? "Change what you need. Only that is saved.";
    const foot = isLeftBehind
      ? [
          foreseenLine("The party has gone on. Your changes come along."),
          submitButton(command ? "Follow them and save" : "Follow them"),
        ]
      : [
          table.refusal(at) || (command && foreseen.problem()) || foreseenLine(told),
          submitButton("Save", { disabled: !command || table.busy(at) }),
        ];
    return form(
      save,
      leaveNotice(table),
      frozenIf(table.busy(at), panels.form(draft, { table, who, fields, game: outcome?.game ?? table.view.game })),
      h("div.foot.stack", { updated, style: { "border-top": "1px solid var(--edge)" } }, foot),
    );
  }
  openSheet(`${table.name(who)}'s sheet`, body, { wide: true, onclose });
  if (unsaved?.saves) save();
}

/** @param {string} told @returns {Child} */
const foreseenLine = (told) =>
  h("p.hint", { role: "status", tabindex: 0, style: { "max-height": "6em", "overflow-y": "auto" } }, told);

/** @param {Table} table @param {UpkeepPanels} panels @param {string} who */
function openItems(table, panels, who) {
  openSheet("Hand over", () => {
    if (!(who in table.view.names)) return h("p.muted", "Only someone in sight can hand anything over.");
    const items = panels.items(table, who);
    const one = (/** @type {Item} */ each) =>
      menuItem(each.icon, each.label ?? each.item, each.hint, () => openTakers(table, who, each));
    return items.length
      ? [leaveNotice(table), h("div.menu", items.map(one))]
      : h("p.muted", `${table.name(who)} has nothing to hand over.`);
  });
}

/** The giver's own side comes first. @param {Table} table @param {string} who @param {Item} given */
function openTakers(table, who, { kind, item, label = item }) {
  const at = `upkeep-${++opened}`;
  /** @param {string} target */
  const handing = (target) => ({ type: "hand_item", combatant: who, target, kind, item });
  /** @param {string} target */
  const hand = (target) => send(table, handing(target), at, `${label} goes to ${table.name(target)}.`);
  openSheet(`Who gets ${label}?`, () => {
    const { names, sides } = table.view;
    const others = Object.keys(names).filter((id) => id !== who);
    const isAlly = (/** @type {string} */ id) => sides[id] === sides[who];
    const takers = [...others.filter(isAlly), ...others.filter((id) => !isAlly(id))];
    return [
      takers.length ? people(table, takers, hand, table.busy(at)) : h("p.muted", "Nobody else is here."),
      takers.length > 0 && refusalOrWarning(table, at, handing(takers[0])),
    ];
  });
}
