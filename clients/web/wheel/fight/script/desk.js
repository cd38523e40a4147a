// Where scripts are written, one or many: which slot is next, and the palette that fills it.
/** @import { Bar, Child, Move, ScriptPrompt, Table } from "../types.js" */
/** @import { Props } from "../../../types.js" */
import { button, h, offerUndo, redraw, selectField, spoken, toast } from "../../../kit.js";
import { VOLLEYS } from "../../volleys.js";
import { cause, moveFace, tint } from "../moves.js";
import { ALLOWED } from "./checks.js";
import { Draft, startOf } from "./draft.js";
import { aside, foesOf, guide, hintLine, palette, particulars, personaButton } from "./palette.js";

/** @typedef {{ who: string, place: number }} Spot */
/**
 * @typedef {object} Cursor
 * @property {Spot} [picked] The slot that was tapped, to be filled next.
 * @property {Spot} [last] The slot that was last filled or tapped.
 * @property {{ action: string, bar: Bar }} [refused] The barred action that was just tapped.
 */

/** @type {Element | undefined} */
let followed;

/** Keeps the slot that is being filled in sight, once it has moved on from the first. @param {Element} slot */
function follow(slot) {
  if (followed?.isConnected && followed !== slot) slot.scrollIntoView({ block: "nearest" });
  followed = slot;
}

export class Desk {
  #key;

  /** @param {Table} table @param {ScriptPrompt[]} prompts */
  constructor(table, prompts) {
    this.table = table;
    this.drafts = prompts.map((prompt) => Draft.of(table, prompt));
    this.#key = `desk:${table.view.game.exchange}`;
    this.cursor = { ...table.draft(this.#key, () => /** @type {Cursor} */ ({})) };
    const last = this.#find(this.cursor.last)?.draft ?? this.drafts[0];
    const open = [...this.drafts.slice(this.drafts.indexOf(last)), ...this.drafts].find(({ gap }) => gap >= 0);
    /** Where the next action goes. */
    this.next = this.#find(this.cursor.picked) ?? (open && { draft: open, place: open.gap });
    /** Of the draft that is being written. */
    this.check = (this.next?.draft ?? last).check;
  }

  /** @param {Spot} [spot] */
  #find(spot) {
    const draft = this.drafts.find(({ who }) => who === spot?.who);
    return draft && spot && spot.place < draft.slots.length ? { draft, place: spot.place } : undefined;
  }

  /** @param {Cursor} [cursor] */
  moveCursor(cursor = {}) {
    Object.assign(
      this.table.draft(this.#key, () => ({})),
      { picked: undefined, last: undefined, refused: undefined },
      cursor,
    );
    redraw();
  }

  /** Asks the referee about the draft that is being written, and about every other that has anything to show. */
  ask() {
    this.check.ask();
    for (const draft of this.drafts) if (draft.slots.some(Boolean)) draft.check.ask();
  }

  /** Replaces whole drafts. If that takes away any work, it can be undone.
   * @param {string} done What the offer to undo says.
   * @param {Draft[]} drafts @param {(draft: Draft) => Draft | Promise<Draft>} rewritten */
  async rewrite(done, drafts, rewritten) {
    this.moveCursor();
    /** @param {Draft} draft */
    async function losesWork(draft) {
      const fresh = await rewritten(draft);
      fresh.save();
      return draft.losesWorkTo(fresh);
    }
    const results = await Promise.allSettled(drafts.map(losesWork));
    const failure = results.find((result) => result.status === "rejected");
    if (failure) toast(failure.reason.message);
    if (results.some((result) => result.status === "fulfilled" && result.value))
      offerUndo(done, () => drafts.forEach((draft) => draft.save()));
  }

  /** @param {Draft} draft @param {number} volley @param {(move: Move) => Child} [face] */
  slots(draft, volley, face = (move) => moveFace(this.table, move)) {
    const { table, next } = this;
    const { check } = draft;
    return draft.places(volley).map((place, n) => {
      const move = draft.slots[place];
      const spot = { who: draft.who, place: startOf(move, place) };
      const { fault, isAllowed, forecast } = check.ofPlace(place);
      const isLost = place < draft.limits.lost;
      const isFixed = place < draft.limits.finish.length;
      const current = next?.draft === draft && next.place === place;
      const note = forecast?.note ?? (isLost ? "Lost" : isFixed && "Begun last exchange");
      return h(
        "button.slot",
        {
          type: "button",
          class: [move ? tint(table, move.action) : "empty", (fault || isLost || forecast?.instead) && "lost"],
          disabled: isFixed,
          "aria-pressed": current,
          updated: (/** @type {Element} */ node) => current && follow(node),
          onclick: () => this.moveCursor(current && move ? {} : { picked: spot, last: spot }),
        },
        spoken(`Volley ${volley}, action ${n + 1}: `),
        move ? face(move) : current ? "Choose" : spoken("empty"),
        cause(fault ? [spoken("barred, "), fault.brief] : note || (isAllowed && ALLOWED)),
      );
    });
  }

  /** Aims the whole script. @param {Draft} draft @param {string} label */
  wholeAim(draft, label) {
    const { foes } = draft;
    const isMixed = foes.length > 1;
    /** @param {string} foe */
    function set(foe) {
      draft.aimedAt(foe).save();
      if (isMixed && draft.isBegun) offerUndo(`All at ${draft.table.name(foe)}.`, () => draft.save());
    }
    /** @type {[string, string][]} */
    const several = isMixed ? [["", `at ${foes.length} foes`]] : [];
    const bound = { value: isMixed ? "" : (foes[0] ?? draft.target), set };
    return selectField(label, bound, [...several, ...foesOf(this.table, draft.limits)], { bare: true });
  }

  /** Aims the slot that is being filled and those that are still empty, or else the whole of a finished script. */
  aim() {
    const { draft, place } = this.next ?? { draft: this.drafts[0], place: -1 };
    if (draft.limits.targets.length < 2) return null;
    if (place < 0) return this.wholeAim(draft, "Target");
    /** @param {string} target */
    function set(target) {
      const [move, turned] = [draft.slots[place], draft.with({ target })];
      (move && draft.isAimedAtAFoe(move) ? turned.withMove(place, { ...move, target }) : turned).save();
    }
    return selectField("Target", { value: draft.targetAt(place), set }, foesOf(this.table, draft.limits), {
      bare: true,
    });
  }

  /** The move that was last filled in or tapped. */
  get #lastMove() {
    const { draft, place = 0 } = this.#find(this.cursor.last) ?? {};
    const move = draft?.slots[place];
    if (!draft || !move || startOf(move, place) !== place) return null;
    return { draft, place, move, set: (/** @type {Move} */ changed) => draft.withMove(place, changed).save() };
  }

  /** For a fighter who holds any. */
  persona() {
    const last = this.#lastMove;
    const draft = last?.draft ?? this.next?.draft ?? this.drafts[0];
    if (!draft.limits.persona && !last?.move.persona) return null;
    return personaButton(this.table, last?.move, last ? draft.personaFor(last.place) : 0, (move) => last?.set(move));
  }

  /** @param {string} action @param {boolean} [anyway] Even if it is barred. */
  async #place(action, anyway = false) {
    if (!this.next) return;
    const { draft, place } = this.next;
    const bar = await draft.attempt(
      draft.withMove(place, draft.moveFor(action, place)),
      (check) => (anyway ? null : draft.check.standing(check.barred[place][action])),
      () => this.moveCursor({ last: { who: draft.who, place } }),
    );
    if (bar) this.moveCursor({ ...this.cursor, refused: { action, bar } });
  }

  /** A warning, the last action's particulars, or a hint: all in one place, so that the palette keeps still. */
  context() {
    const fault = this.check.objection;
    const unchecked = this.table.offline && !this.check.answer;
    const shown =
      (unchecked && warning({ message: "The referee will check this script when the connection is back." })) ||
      this.#refused() ||
      this.#particulars() ||
      (fault && warning(fault)) ||
      (this.next ? hintLine(this.table) : h("p.hint-line.muted", "Tap an action of the script to change it."));
    return h("div.row.context", shown);
  }

  #refused() {
    if (!this.cursor.refused || !this.next) return null;
    const { action, bar } = this.cursor.refused;
    return refusedAction(this.table, bar, () => this.#place(action, true));
  }

  #particulars() {
    const last = this.#lastMove;
    return last && particulars(this.table, last.draft.who, last.draft.limits, last.move, last.set);
  }

  /** It stays when every slot is filled, so that nothing moves under the finger. @returns {Child} */
  palette() {
    const { table, next } = this;
    const keys = next
      ? palette(
          table,
          (action) => this.check.verdictOn(next.place, action),
          (action) => this.#place(action),
        )
      : palette(table, () => ({}));
    return [h("p.spoken", { role: "status" }, next && whatToChoose(next)), h("div.armory", keys, guide(table))];
  }
}

/** @param {{ draft: Draft, place: number }} next */
function whatToChoose({ draft, place }) {
  const volley = VOLLEYS.find((n) => draft.places(n).includes(place)) ?? 1;
  const number = draft.places(volley).indexOf(place) + 1;
  return `Choose ${draft.table.name(draft.who)}'s action ${number} of volley ${volley}.`;
}

/** @param {Pick<Bar, "message">} bar @param {Child} [recourse] */
export const warning = ({ message }, recourse) =>
  h("div.row.barred-why.warn", { role: "alert" }, h("p.grow", message), recourse);

/** @param {Table} table @param {Bar} bar @param {() => unknown} anyway */
export const refusedAction = (table, bar, anyway) =>
  warning(
    bar,
    bar.waivable &&
      !table.nobodyRules &&
      button("Script it anyway", anyway, { kind: "small", title: "The GM must then allow it." }),
  );

/** A main button with a second line, which says what is missing or whom it is aimed at. Its name stays the same.
 * @param {string} label @param {string} state @param {() => unknown} onclick @param {Props} options */
export const statingButton = (label, state, onclick, options) =>
  button([h("b", label), state && aside(state, "clipped")], onclick, {
    kind: "primary two-lines",
    title: state || null,
    ...options,
  });
