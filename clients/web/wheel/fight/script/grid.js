// Several fighters' scripts on one grid.
/** @import { Child, Move, ScriptPrompt, Table } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { button, clippedName, countdown, h, iconButton, mainBar, plural, spoken, toast } from "../../../kit.js";
import { VOLLEYS } from "../../volleys.js";
import { moveFace } from "../moves.js";
import { Desk, statingButton } from "./desk.js";
import { openMore } from "./more.js";

/** Takes the next spread that is not barred. @param {Draft} draft */
async function nextSpread(draft) {
  const { spreads } = draft.prompt.detail;
  const at = spreads.indexOf(draft.spread);
  const reasons = [];
  for (const spread of [...spreads.slice(at + 1), ...spreads.slice(0, at)]) {
    const bar = await draft.attemptSpread(spread);
    if (!bar) return;
    reasons.push(bar.message);
  }
  toast(reasons[0]);
}

/** @param {Desk} desk @param {Draft} draft */
function row(desk, draft) {
  const { table, who, limits, prompt } = draft;
  const name = table.name(who);
  const others = desk.drafts.filter((other) => other !== draft);
  const { group } = prompt.detail;
  const alike = others.filter((other) => group && other.prompt.detail.group === group);
  const copy = () => desk.rewrite(`Copied from ${name}.`, alike.length ? alike : others, (other) => other.copy(draft));
  const hasOneFoe = draft.foes.length < 2;
  /** A slot is narrow, so it leaves a target that the row names to a screen reader. @param {Move} move */
  function face(move) {
    if (!hasOneFoe || !draft.isAimedAtAFoe(move)) return moveFace(table, move);
    return [moveFace(table, { ...move, target: undefined }), spoken(` ${table.name(move.target ?? "")}`)];
  }
  const small = { kind: "small quiet" };
  return h(
    "li",
    { key: who, "data-combatant": who },
    h(
      "div.script-row",
      { role: "group", "aria-label": `Script of ${name}` },
      h(
        "div.row.who",
        table.crest(who),
        h("div.grow", clippedName(name), limits.targets.length > 0 && desk.wholeAim(draft, `Target of ${name}`)),
      ),
      VOLLEYS.map((volley) => h("div.cells", desk.slots(draft, volley, face))),
      h(
        "div.row.row-tools",
        iconButton("swap", `Next spread for ${name}`, () => nextSpread(draft), {
          ...small,
          disabled: prompt.detail.spreads.length < 2,
        }),
        iconButton("copy", `Copy ${name} to ${alike.length ? `every ${group}` : "all"}`, copy, {
          ...small,
          disabled: !draft.isBegun,
        }),
        iconButton(
          "bot",
          `Let a bot draft ${name}`,
          () => desk.rewrite(`A bot drafted ${name}.`, [draft], () => draft.suggested()),
          small,
        ),
        iconButton("more", `More for ${name}`, () => openMore(table, who, draft.gap < 0 ? draft.volleys : null), small),
      ),
    ),
    table.refusal(prompt.id),
  );
}

/** What is still missing, and whom it is missing for. @param {Draft[]} waiting */
function stateOf(waiting) {
  if (waiting.length === 1) return `${waiting[0].table.name(waiting[0].who)} is not ready`;
  return waiting.length ? `${waiting.length} are not ready` : "";
}

/** @param {Table} table @param {ScriptPrompt[]} prompts @returns {Child} */
export function scriptGrid(table, prompts) {
  const desk = new Desk(table, prompts);
  const { drafts } = desk;
  const whole = drafts.filter((draft) => draft.canBeSent);
  const unfinished = drafts.filter(({ gap }) => gap >= 0);
  /** @param {string} label @param {string} icon @param {Parameters<Desk["rewrite"]>} rewrite */
  const shortcut = (label, icon, ...rewrite) =>
    button(label, () => desk.rewrite(...rewrite), { kind: "small quiet", icon, disabled: !rewrite[1].length });
  const having = (/** @type {"last" | "standing"} */ kind) =>
    drafts.filter(({ prompt }) => prompt.detail[kind]?.length);
  const reuse = (/** @type {"last" | "standing"} */ kind) => (/** @type {Draft} */ draft) =>
    draft.withEarlier(draft.prompt.detail[kind] ?? []);
  function lock() {
    desk.moveCursor();
    return Promise.all(whole.map((draft) => draft.lock()));
  }
  const lockButton = statingButton(
    `Lock ${whole.length ? plural(whole.length, "script") : "scripts"}`,
    stateOf(drafts.filter((draft) => !whole.includes(draft))),
    lock,
    { disabled: !whole.length || prompts.some(({ id }) => table.busy(id)) },
  );
  return h(
    "section.card.prompt.script-grid",
    { key: "grid", "data-kind": "script", updated: () => desk.ask() },
    h(
      "div.writing.stack.tight",
      h(
        "header.wrap",
        h("h2.grow", `Script ${drafts.length} fighters`),
        countdown(prompts[0].deadline),
        h(
          "div.wrap.shortcuts",
          shortcut("Same again", "undo", "Last exchange's scripts.", having("last"), reuse("last")),
          having("standing").length > 0 &&
            shortcut("Standing", "book", "The standing scripts.", having("standing"), reuse("standing")),
          shortcut("Draft the rest", "bot", "A bot drafted the rest.", unfinished, (draft) => draft.completed()),
          shortcut("Clear", "trash", "Every row is cleared.", drafts, (draft) => draft.cleared()),
        ),
      ),
      h(
        "div.script-row.heads.eyebrow",
        { "aria-hidden": true },
        h("span", "Fighter and target"),
        VOLLEYS.map((n) => h("span", `Volley ${n}`)),
      ),
      h(
        "ul.script-rows",
        drafts.map((draft) => row(desk, draft)),
      ),
    ),
    h(
      "div.stack.tight.tray",
      { class: !desk.next && !desk.cursor.last && "resting" },
      h(
        "div.writing.stack.tight",
        h("div.wrap.script-bar", desk.cursor.picked && desk.next && desk.aim(), desk.persona(), desk.context()),
        desk.palette(),
      ),
      mainBar(lockButton),
    ),
  );
}
