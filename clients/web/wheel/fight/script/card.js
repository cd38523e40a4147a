// One fighter's script: writing it, and reading it once it is locked.
/** @import { Child, ScriptPrompt, Table } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import {
  bringIntoSight,
  button,
  card,
  chip,
  h,
  iconButton,
  mainBar,
  plural,
  promptCard,
  spoken,
  toast,
} from "../../../kit.js";
import { secretsOf, volleyCards } from "../../volleys.js";
import { conditions } from "../figure.js";
import { comingOf, sealedCards, title } from "../moves.js";
import { Desk, statingButton } from "./desk.js";
import { openMore } from "./more.js";

/** What to bear in mind, since on a phone the board is out of sight. @param {Table} table @param {string} who */
function situation(table, who) {
  const held = Object.values(table.view.game.pairs).filter(
    (pair) => pair.advantage && [pair.combatant, pair.foe].includes(who),
  );
  const advantages = held.map(({ combatant, foe, advantage }) =>
    advantage === who
      ? chip(`Advantage over ${table.name(foe === who ? combatant : foe)}`, "good")
      : chip(`${table.name(advantage)} has the advantage`, "warn"),
  );
  const all = [...advantages, ...conditions(table, who)];
  return all.length > 0 && h("div.wrap.conditions", all);
}

/** @param {Draft} draft */
function spreads(draft) {
  const all = draft.prompt.detail.spreads;
  const choice = (/** @type {number[]} */ spread) => {
    const onclick = () => draft.attemptSpread(spread).then((bar) => bar && toast(bar.message));
    const props = { type: "button", "aria-pressed": spread === draft.spread, onclick };
    return h("button", props, spoken("Spread "), spread.join("·"));
  };
  return (
    all.length > 1 && h("div.segmented", { role: "group", "aria-label": "Actions in each volley" }, all.map(choice))
  );
}

/** What is still missing, or else whom the script is aimed at. @param {Draft} draft */
function stateOf(draft) {
  const { table, slots, limits, foes } = draft;
  const missing = slots.filter((move) => !move).length;
  const whom = limits.targets.length > 1 && foes.length > 0 && `at ${foes.map((foe) => table.name(foe)).join(" and ")}`;
  if (missing) return [`${plural(missing, "action")} to choose`, whom].filter(Boolean).join(", ");
  if (!draft.canBeSent) return "Change the barred action first";
  if (draft.check.objection) return "The GM must allow the barred action";
  return draft.check.answer?.faults.some(Boolean) ? "The GM has allowed it" : whom || "";
}

/** @param {Table} table @param {ScriptPrompt} prompt @returns {Child} */
export function scriptCard(table, prompt) {
  const desk = new Desk(table, [prompt]);
  const [draft] = desk.drafts;
  const { who } = draft;
  const { last, actions, standing = [] } = prompt.detail;
  const isAllLost = draft.limits.idle.length >= actions;

  /** @param {string} label @param {string} icon @param {string} done @param {() => Draft | Promise<Draft>} rewritten */
  const shortcut = (label, icon, done, rewritten) =>
    button(label, () => desk.rewrite(done, [draft], rewritten), { kind: "small quiet", icon });
  function lock() {
    desk.moveCursor();
    return draft.lock();
  }
  /** The keys rest once the last slot is filled, so a keyboard goes on from here. @param {HTMLElement} node */
  function takeFocus(node) {
    const hasNowhereToGo = document.activeElement?.matches(".action:disabled, .prompts, body");
    if (!desk.next && desk.cursor.last && hasNowhereToGo) node.focus({ preventScroll: true });
  }

  return promptCard(
    table,
    { ...prompt, heading: isAllLost ? "Every action is lost this exchange" : `Script ${plural(actions, "action")}` },
    situation(table, who),
    h(
      "div.writing.stack.tight",
      h(
        "div.script.stack",
        { updated: () => desk.ask() },
        volleyCards((volley) => desk.slots(draft, volley)),
        h("div.wrap.script-bar", spreads(draft), desk.aim(), desk.persona(), desk.context()),
      ),
      (!isAllLost || desk.next || draft.isBegun) && desk.palette(),
    ),
    h(
      "div.wrap.shortcuts",
      last.length > 0 && shortcut("Same again", "undo", "Last exchange's script.", () => draft.withEarlier(last)),
      standing.length > 0 && shortcut("Standing", "book", "The standing script.", () => draft.withEarlier(standing)),
      shortcut("Suggest", "bot", "A bot's script.", () => draft.suggested()),
      shortcut("Clear", "trash", "Script cleared.", () => draft.cleared()),
      button("More", () => openMore(table, who, draft.gap < 0 ? draft.volleys : null), {
        kind: "small quiet",
        icon: "more",
      }),
    ),
    mainBar(
      statingButton("Lock the script", stateOf(draft), lock, {
        disabled: !draft.canBeSent || table.busy(prompt.id),
        updated: takeFocus,
      }),
    ),
  );
}

/** @param {Table} table @param {string} who */
const unlock = (table, who) => table.send({ type: "unlock", combatant: who });

/** Until the first volley turns over. @param {Table} table @param {string} who */
function lockedCard(table, who) {
  const volleys = Object.values(secretsOf(table, who).volleys);
  return card(
    // The card that it replaces was long, and may have been scrolled.
    { class: "locked", "aria-label": "Your script", mounted: bringIntoSight },
    h(
      "header.row",
      h("h2.grow", "Locked in"),
      button("Unlock", () => unlock(table, who), { kind: "small", icon: "unlock" }),
      iconButton("more", "More", () => openMore(table, who, volleys)),
    ),
    sealedCards(table, who),
  );
}

/** Scripts that can still be unlocked. @param {Table} table */
export function lockedScripts(table) {
  const { game, control, waiting } = table.view;
  const own = Object.keys(game.tempos).filter((who) => control[who] === table.seat && game.tempos[who].ready);
  if (!own.length || !Object.values(waiting).some(({ kind }) => kind === "script")) return null;
  if (own.length === 1) return lockedCard(table, own[0]);
  const one = (/** @type {string} */ who) =>
    button(table.name(who), () => unlock(table, who), {
      kind: "small",
      icon: "unlock",
      "aria-label": `Unlock ${table.name(who)}`,
    });
  /** What has befallen the script, which is out of sight here. @param {string} who */
  function changes(who) {
    const said = Object.values(comingOf(table, who))
      .flat()
      .flatMap(({ move, instead, note, target }) => {
        if (instead) return `${title(table, move.action)}: ${note}.`;
        return target ? `Turns on ${table.name(target)}.` : [];
      });
    return said.length > 0 && h("p.hint", h("b", `${table.name(who)}. `), [...new Set(said)].join(" "));
  }
  return card({ title: "Locked in" }, h("div.wrap", own.map(one)), own.map(changes));
}
