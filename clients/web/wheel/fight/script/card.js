// One fighter's script: writing it, and reading it once it is locked.
/** @import { Child, ScriptPrompt, Table } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { button, card, chip, h, iconButton, plural, promptCard, selectField, spoken, toast } from "../../../kit.js";
import { secretsOf, volleyCards } from "../../volleys.js";
import { conditions } from "../figure.js";
import { scriptCards } from "../moves.js";
import { Desk } from "./desk.js";
import { openMore } from "./more.js";
import { foesOf } from "./palette.js";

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

/** @param {Table} table @param {ScriptPrompt} prompt @returns {Child} */
export function scriptCard(table, prompt) {
  const desk = new Desk(table, [prompt]);
  const [draft] = desk.drafts;
  const { who, limits } = draft;
  const { last, actions } = prompt.detail;
  const { standing } = secretsOf(table, who);
  const picked = desk.next && draft.slots[desk.next.place];

  /** Aims the picked move and all that are still to be chosen, or else the whole script. @param {string} target */
  function aimed(target) {
    if (!desk.next) return draft.aimedAt(target);
    const turned = draft.with({ target });
    return picked && draft.isAimedAtAFoe(picked) ? turned.withMove(desk.next.place, { ...picked, target }) : turned;
  }
  /** @param {string} label @param {string} icon @param {() => Draft | Promise<Draft>} rewritten */
  const shortcut = (label, icon, rewritten) =>
    button(label, () => desk.rewrite([draft], rewritten), { kind: "small quiet", icon });
  const target = {
    value: (draft.isAimedAtAFoe(picked) && picked?.target) || draft.target,
    set: (/** @type {string} */ foe) => aimed(foe).save(),
  };
  function lock() {
    desk.moveCursor();
    return draft.lock();
  }
  const lockButton = button("Lock the script", lock, {
    kind: "primary wide",
    icon: "lock",
    disabled: table.busy(prompt.id),
    mounted: (/** @type {HTMLElement} */ node) => desk.cursor.last && queueMicrotask(() => node.focus()),
  });

  return promptCard(
    table,
    { ...prompt, heading: `Script ${plural(actions, "action")}` },
    situation(table, who),
    h(
      "div.script.stack",
      { updated: () => desk.check.ask() },
      volleyCards((volley) => desk.slots(draft, volley)),
      h(
        "div.wrap.script-bar",
        spreads(draft),
        limits.targets.length > 1 && selectField("Target", target, foesOf(table, limits), { bare: true }),
        desk.context(),
      ),
    ),
    desk.palette(),
    draft.gap < 0 && lockButton,
    h(
      "div.wrap.shortcuts",
      last.length > 0 && shortcut("Same again", "undo", () => draft.withScript(last)),
      standing.length > 0 && shortcut("Standing", "book", () => draft.withScript(standing)),
      shortcut("Suggest", "bot", () => draft.suggested()),
      shortcut("Clear", "trash", () => draft.cleared()),
      button("More", () => openMore(table, who, draft.gap < 0 ? draft.volleys : null), {
        kind: "small quiet",
        icon: "more",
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
    { class: "locked", "aria-label": "Your script" },
    h(
      "header.row",
      h("h2.grow", "Locked in"),
      button("Unlock", () => unlock(table, who), { kind: "small", icon: "unlock" }),
      iconButton("more", "More", () => openMore(table, who, volleys)),
    ),
    scriptCards(table, volleys),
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
  return card({ title: "Locked in" }, h("div.wrap", own.map(one)));
}
