// Several fighters' scripts on one grid.
/** @import { Child, ScriptPrompt, Table } from "./types.js" */
/** @import { Draft } from "./draft.js" */
import { button, countdown, h, iconButton, plural, selectField, toast } from "../../kit.js";
import { Desk } from "./desk.js";
import { moveFace, VOLLEYS } from "./moves.js";
import { foesOf } from "./palette.js";

/** "Guard 3" is a Guard. @param {Draft} draft */
const kindOf = ({ table, who }) => table.name(who).replace(/ \d+$/, "");

/** @param {Draft} draft */
function nextSpread(draft) {
  const { spreads } = draft.prompt.detail;
  const at = spreads.indexOf(draft.spread);
  const others = [...spreads.slice(at + 1), ...spreads.slice(0, at)];
  const legal = others.find((spread) => !draft.fault(draft.slots, spread));
  if (legal) draft.kept.spread = String(legal);
  else toast(draft.fault(draft.slots, others[0]));
}

/** @param {Desk} desk @param {Draft} draft */
function row(desk, draft) {
  const { table, who, limits, prompt } = draft;
  const name = table.name(who);
  const others = desk.drafts.filter((other) => other !== draft);
  const alike = others.filter((other) => kindOf(other) === kindOf(draft));
  const copy = () => desk.fill(alike.length ? alike : others, (other) => other.copy(draft));
  /** @param {import("./types.js").Move} move */
  const face = (move) =>
    moveFace(
      table,
      move,
      limits.targets.includes(move.target ?? "") && move.target !== draft.kept.target ? undefined : (move.stance ?? ""),
    );
  const target = { value: draft.kept.target, set: (/** @type {string} */ foe) => draft.aim(foe) };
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
        iconButton("copy", `Copy ${name} to ${alike.length ? `every ${kindOf(draft)}` : "all"}`, copy, {
          ...small,
          disabled: !draft.slots.some(Boolean),
        }),
        iconButton("bot", `Let a bot draft ${name}`, () => desk.fill([draft], () => draft.askBot()), small),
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
  /** @param {string} label @param {string} icon @param {Draft[]} some @param {(draft: Draft) => unknown} fill */
  const shortcut = (label, icon, some, fill) =>
    button(label, () => desk.fill(some, fill), { kind: "small quiet", icon, disabled: !some.length });
  const lock = () => (desk.hold(), Promise.all(whole.map((draft) => draft.lock())));
  return h(
    "section.card.prompt.script-grid",
    { key: "grid", "data-kind": "script" },
    h(
      "header.wrap",
      h("h2.grow", `Script ${drafts.length} fighters`),
      countdown(prompts[0].deadline),
      h(
        "div.wrap.shortcuts",
        shortcut("Same again", "undo", repeatable, (draft) => draft.load(draft.prompt.detail.last)),
        shortcut("Draft the rest", "bot", unfinished, (draft) => draft.askBot()),
        shortcut("Clear", "trash", drafts, (draft) => draft.clear()),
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
