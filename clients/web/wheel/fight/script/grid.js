// Several fighters' scripts on one grid.
/** @import { Child, Move, ScriptPrompt, Table } from "../types.js" */
/** @import { Draft } from "./draft.js" */
import { button, countdown, h, iconButton, plural, selectField, toast } from "../../../kit.js";
import { VOLLEYS } from "../../volleys.js";
import { moveFace } from "../moves.js";
import { Desk } from "./desk.js";
import { foesOf } from "./palette.js";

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
  function copy() {
    desk.moveCursor();
    return Promise.all((alike.length ? alike : others).map((other) => other.copy(draft)));
  }
  /** A slot is narrow, so it names its target only where that is not the row's. @param {Move} move */
  function face(move) {
    const isAimedElsewhere = draft.isAimedAtAFoe(move) && move.target !== draft.target;
    return isAimedElsewhere ? moveFace(table, move) : moveFace(table, move, move.stance ?? "");
  }
  const target = { value: draft.target, set: (/** @type {string} */ foe) => draft.aimedAt(foe).save() };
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
        h(
          "div.grow",
          h("b.clipped", name),
          limits.targets.length > 0 && selectField(`Target of ${name}`, target, foesOf(table, limits), { bare: true }),
        ),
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
          disabled: !draft.slots.some(Boolean),
        }),
        iconButton("bot", `Let a bot draft ${name}`, () => desk.rewrite([draft], () => draft.suggested()), small),
      ),
    ),
    table.refusal(prompt.id),
  );
}

/** @param {Table} table @param {ScriptPrompt[]} prompts @returns {Child} */
export function scriptGrid(table, prompts) {
  const desk = new Desk(table, prompts);
  const { drafts } = desk;
  const whole = drafts.filter(({ gap }) => gap < 0);
  const unfinished = drafts.filter(({ gap }) => gap >= 0);
  const repeatable = drafts.filter(({ prompt }) => prompt.detail.last.length);
  /** @param {string} label @param {string} icon @param {Draft[]} some @param {Parameters<Desk["rewrite"]>[1]} rewritten */
  const shortcut = (label, icon, some, rewritten) =>
    button(label, () => desk.rewrite(some, rewritten), { kind: "small quiet", icon, disabled: !some.length });
  function lock() {
    desk.moveCursor();
    return Promise.all(whole.map((draft) => draft.lock()));
  }
  return h(
    "section.card.prompt.script-grid",
    { key: "grid", "data-kind": "script", updated: () => desk.check.ask() },
    h(
      "header.wrap",
      h("h2.grow", `Script ${drafts.length} fighters`),
      countdown(prompts[0].deadline),
      h(
        "div.wrap.shortcuts",
        shortcut("Same again", "undo", repeatable, (draft) => draft.withScript(draft.prompt.detail.last)),
        shortcut("Draft the rest", "bot", unfinished, (draft) => draft.suggested()),
        shortcut("Clear", "trash", drafts, (draft) => draft.cleared()),
      ),
      button(`Lock ${whole.length ? plural(whole.length, "script") : "scripts"}`, lock, {
        kind: "primary",
        icon: "lock",
        disabled: !whole.length || prompts.some(({ id }) => table.busy(id)),
      }),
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
    h("div.stack.tight.tray", desk.context(), desk.palette()),
  );
}
