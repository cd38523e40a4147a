// Between volleys: giving up one action to change another, for one fighter or for several.
/** @import { Bar, Child, Command, ForfeitPrompt, Move, Spot, Table } from "../types.js" */
import { button, countdown, h, mainBar, plural, promptCard, selectField } from "../../../kit.js";
import { volleyCards } from "../../volleys.js";
import { cause, coming, comingOf, moveFace, tint } from "../moves.js";
import { Check } from "./checks.js";
import { refusedAction, statingButton, warning } from "./desk.js";
import { kindOfTarget, moveFor } from "./draft.js";
import { foesOf, palette, particulars, personaButton } from "./palette.js";

/**
 * @typedef {object} Chosen What the browser keeps of a forfeit.
 * @property {Spot} [give_up]
 * @property {Spot} [change]
 * @property {Move} [to]
 * @property {{ action: string, bar: Bar }} [refused] The barred action that was just tapped.
 */

/** One fighter's forfeit as it stands. Places are counted through the volleys that are left, and -1 is none. */
class Forfeit {
  #kept;

  /** @param {Table} table @param {ForfeitPrompt} prompt */
  constructor(table, prompt) {
    const { volleys, limits, why_not } = prompt.detail;
    this.table = table;
    this.prompt = prompt;
    this.who = prompt.combatant;
    this.limits = limits;
    this.#kept = table.draft(prompt.id, () => /** @type {Chosen} */ ({}));
    const foreseen = comingOf(table, this.who);
    this.actions = Object.entries(volleys).flatMap(([volley, moves]) =>
      moves.map((move, n) => ({
        ...(foreseen[volley]?.[n] ?? { move }),
        spot: { volley: Number(volley), action: n + 1 },
      })),
    );
    // A ruling may since have barred what was chosen.
    const [given, changed] = [this.#kept.give_up, this.#kept.change].map((chosen) =>
      this.actions.findIndex(({ spot }) => spot.volley === chosen?.volley && spot.action === chosen?.action),
    );
    this.given = why_not[given]?.includes("") ? given : -1;
    this.changed = why_not[this.given]?.[changed] === "" ? changed : -1;
    this.to = this.changed < 0 ? undefined : this.#aimed(this.#kept.to);
    this.check =
      this.changed < 0 ? undefined : new Check(table, prompt, this.#command({ ...this.to, what: undefined }));
    this.fault = this.check?.objection;
    this.isAllowed = this.check?.isAllowed(this.check.answer?.faults[0]);
    this.canBeSent = Boolean(this.to) && this.fault?.waivable !== false;
  }

  /** With the target that it has if that will do, or else the changed action's, or the rest of the script's.
   * @param {Move} [move] */
  #aimed(move) {
    if (!move) return move;
    const { targets, allies } = this.limits;
    const among = { foe: targets, ally: allies, none: /** @type {string[]} */ ([]) }[kindOfTarget(this.table, move)];
    const likely = [move, this.actions[this.changed].move, ...this.actions.map((each) => each.move)];
    return { ...move, target: likely.find(({ target = "" }) => among.includes(target))?.target ?? among[0] };
  }

  /** @param {Partial<Move>} [to] @returns {Command} */
  #command(to) {
    const [give_up, change] = [this.given, this.changed].map((place) => this.actions[place].spot);
    return { type: "forfeit", combatant: this.who, give_up, change, to: { action: "", ...to } };
  }

  /** @param {number} given @param {number} changed @param {Pick<Chosen, "to" | "refused">} [rest] */
  #save(given, changed, { to, refused } = {}) {
    Object.assign(this.#kept, { give_up: this.actions[given]?.spot, change: this.actions[changed]?.spot, to, refused });
  }

  /** @param {Move} to */
  #setMove = (to) => this.#save(this.given, this.changed, { to });

  /** @param {string} action @param {boolean} [anyway] Even if it is barred. */
  #choose(action, anyway = false) {
    const bar = !anyway && this.check?.standing(this.check.answer?.barred[0][action]);
    if (bar) this.#save(this.given, this.changed, { refused: { action, bar } });
    else this.#setMove({ ...moveFor(this.table, this.who, this.limits, action), target: undefined });
  }

  keep() {
    return this.table.send(this.prompt.default, { prompt: this.prompt.id });
  }

  send() {
    return this.table.send(this.#command(this.to), { prompt: this.prompt.id });
  }

  /** Why a tap on this place would lead nowhere. @param {number} place */
  #whyNot(place) {
    const { why_not } = this.prompt.detail;
    if (this.given >= 0) return place === this.given ? "" : why_not[this.given][place];
    return why_not[place].includes("") ? "" : "Nothing to change with it";
  }

  /** @param {number} place */
  #slot(place) {
    const { table, given, changed, to } = this;
    const action = this.actions[place];
    const forecast = to && place !== given && this.check?.answer?.forecast[place - Number(place > given)];
    const written = (place === changed && to) || action.move;
    const { move, instead, note } = forecast || written === to ? coming(written, forecast || undefined) : action;
    const whyNot = this.#whyNot(place);
    const fault = place === changed && this.fault;
    const onclick = () =>
      given < 0 ? this.#save(place, -1) : place === given ? this.#save(-1, -1) : this.#save(given, place);
    return h(
      "button.slot",
      {
        type: "button",
        onclick,
        disabled: Boolean(whyNot),
        "aria-pressed": place === changed,
        class: [place === given ? "empty" : tint(table, move.action), (place === given || instead || fault) && "lost"],
      },
      moveFace(table, move),
      cause(place === given ? "Forfeited" : fault ? fault.brief : (instead && note) || (!to && whyNot) || note),
    );
  }

  get #nextStep() {
    if (!this.prompt.detail.why_not.flat().includes("")) return "Nothing here can be changed.";
    if (this.given < 0) return "Tap an action to give it up.";
    if (this.changed < 0) return "Now tap the one to change.";
    return this.to ? "" : "Change it to:";
  }

  /** @param {Move} to */
  #particulars(to) {
    const { table, who, limits } = this;
    const target = {
      value: to.target,
      set: (/** @type {string | undefined} */ target) => this.#setMove({ ...to, target }),
    };
    const hasFoes = limits.targets.length > 1 && kindOfTarget(table, to) === "foe";
    const fields = particulars(table, who, limits, to, this.#setMove);
    return h(
      "div.wrap.script-bar",
      // The palette that this replaces was long, and the changed script should be in sight.
      { mounted: (/** @type {Element} */ node) => node.parentElement?.scrollIntoView({ block: "nearest" }) },
      hasFoes && selectField("Target", target, foesOf(table, limits), { bare: true }),
      limits.persona > 0 && personaButton(table, to, limits.persona, this.#setMove),
      fields && h("div.row.context", fields),
    );
  }

  /** @param {boolean} [guides] Whether to say how to begin. @returns {Child} */
  form(guides = true) {
    const { table, check, to, fault } = this;
    const { refused } = this.#kept;
    const slotsOf = (/** @type {number} */ volley) =>
      volley in this.prompt.detail.volleys
        ? this.actions.map(({ spot }, place) => spot.volley === volley && this.#slot(place))
        : h("p.hint", "Played");
    const step = (guides || this.given >= 0) && this.#nextStep;
    return [
      volleyCards(slotsOf),
      h("p.muted", { role: "status", updated: () => check?.ask() }, step),
      fault && warning(fault),
      check && refused && refusedAction(table, refused.bar, () => this.#choose(refused.action, true)),
      to && this.#particulars(to),
      check &&
        !to &&
        palette(
          table,
          (action) => check.verdictOn(0, action),
          (action) => this.#choose(action),
        ),
    ];
  }
}

/** @param {Forfeit} forfeit @param {string} heading */
function oneCard(forfeit, heading) {
  const { table, prompt, to, fault, limits } = forfeit;
  const busy = table.busy(prompt.id);
  const whom = to?.target && limits.targets.length > 1 ? `at ${table.name(to.target)}` : "";
  const state = fault
    ? fault.waivable
      ? "The GM must allow it"
      : "That is barred"
    : forfeit.isAllowed
      ? "The GM has allowed it"
      : whom;
  return promptCard(
    table,
    { ...prompt, heading },
    forfeit.form(),
    mainBar(
      button("Keep the script", () => forfeit.keep(), { kind: to ? "half" : "half primary", disabled: busy }),
      statingButton("Forfeit and change", state, () => forfeit.send(), {
        kind: to ? "half primary two-lines" : "half two-lines",
        disabled: busy || !forfeit.canBeSent,
      }),
    ),
  );
}

/** One tap answers for all: those who have a whole forfeit make it, and the others keep their scripts.
 * @param {Table} table @param {Forfeit[]} forfeits @param {string} heading */
function manyCard(table, forfeits, heading) {
  const changing = forfeits.filter(({ to }) => to);
  const keeping = forfeits.length - changing.length;
  const label = changing.length ? `Change ${changing.length}, keep ${keeping}` : `Keep ${plural(keeping, "script")}`;
  const barred = changing.find(({ canBeSent }) => !canBeSent);
  const answer = () => Promise.all(forfeits.map((forfeit) => (forfeit.to ? forfeit.send() : forfeit.keep())));
  /** @param {Forfeit} forfeit */
  function row(forfeit) {
    const { who, prompt } = forfeit;
    return h(
      "div.stack.tight.forfeit-row",
      { key: who, role: "group", "aria-label": `Script of ${table.name(who)}`, "data-combatant": who },
      h("div.row", table.crest(who), h("b.clipped", table.name(who))),
      forfeit.form(false),
      table.refusal(prompt.id),
    );
  }
  return h(
    "section.card.prompt",
    { key: "forfeits", "data-kind": "forfeit" },
    h("header.row", h("h2.grow", heading), countdown(forfeits[0].prompt.deadline)),
    h("p.muted", "Tap an action to give it up, and then the one to change."),
    h("div.forfeit-rows", forfeits.map(row)),
    mainBar(
      statingButton(label, barred ? `${table.name(barred.who)}'s change is barred` : "", answer, {
        disabled: Boolean(barred) || forfeits.some(({ prompt }) => table.busy(prompt.id)),
      }),
    ),
  );
}

/** @param {Table} table @param {ForfeitPrompt[]} prompts @returns {Child} */
export function forfeitCard(table, prompts) {
  const forfeits = prompts.map((prompt) => new Forfeit(table, prompt));
  const when = `before volley ${table.view.game.volley + 1}?`;
  if (forfeits.length === 1) return oneCard(forfeits[0], `Change the script ${when}`);
  return manyCard(table, forfeits, `Change any script ${when}`);
}
