// Where scripts are written, one or many: which slot is next, and the palette that fills it.
/** @import { Bar, Child, Move, ScriptPrompt, Table } from "../types.js" */
import { button, h, redraw, spoken, toast } from "../../../kit.js";
import { VOLLEYS } from "../../volleys.js";
import { moveFace, tint } from "../moves.js";
import { Draft, startOf } from "./draft.js";
import { guide, hintLine, palette, particulars } from "./palette.js";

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
    /** The referee is asked only about the draft that is being written. */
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

  /** Replaces whole drafts. @param {Draft[]} drafts @param {(draft: Draft) => Draft | Promise<Draft>} rewritten */
  async rewrite(drafts, rewritten) {
    this.moveCursor();
    try {
      for (const draft of drafts) (await rewritten(draft)).save();
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Draft} draft @param {number} volley @param {(move: Move) => Child} [face] */
  slots(draft, volley, face = (move) => moveFace(this.table, move)) {
    const { table, next, check } = this;
    const faults = check.prompt === draft.prompt ? check.answer?.faults : undefined;
    return draft.places(volley).map((place, n) => {
      const move = draft.slots[place];
      const spot = { who: draft.who, place: startOf(move, place) };
      const note = faults?.[place] ? "barred" : place < draft.limits.lost && "will be lost";
      const current = next?.draft === draft && next.place === place;
      return h(
        "button.slot",
        {
          type: "button",
          class: [move ? tint(table, move.action) : "empty", note && "lost"],
          disabled: place < draft.limits.finish.length,
          "aria-pressed": current,
          updated: (/** @type {Element} */ node) => current && follow(node),
          onclick: () => this.moveCursor(current && move ? {} : { picked: spot, last: spot }),
        },
        spoken(`Volley ${volley}, action ${n + 1}: `),
        move ? face(move) : current ? "Choose" : spoken("empty"),
        note && h("small", note),
      );
    });
  }

  /** @param {string} action @param {boolean} [anyway] Even if it is barred. */
  async #place(action, anyway = false) {
    if (!this.next) return;
    const { draft, place } = this.next;
    const bar = await draft.attempt(
      draft.withMove(place, draft.moveFor(action)),
      (check) => (anyway ? null : check.barred[place][action]),
      () => this.moveCursor({ last: { who: draft.who, place } }),
    );
    if (bar) this.moveCursor({ ...this.cursor, refused: { action, bar } });
  }

  /** A warning, the last action's particulars, or a hint: all in one place, so that the palette keeps still. */
  context() {
    const fault = this.check.answer?.faults.find(Boolean);
    const unchecked = this.table.offline && !this.check.answer;
    const shown =
      (unchecked && warning({ message: "The referee will check this script when the connection is back." })) ||
      this.#refused() ||
      this.#particulars() ||
      (fault && warning(fault)) ||
      (this.next && hintLine(this.table));
    return shown && h("div.row.context", shown);
  }

  #refused() {
    if (!this.cursor.refused || !this.next) return null;
    const { action, bar } = this.cursor.refused;
    const options = { kind: "small", title: "The GM must then allow it." };
    return warning(
      bar,
      bar.waivable && !this.table.nobodyRules && button("Script it anyway", () => this.#place(action, true), options),
    );
  }

  #particulars() {
    const { draft, place = 0 } = this.#find(this.cursor.last) ?? {};
    const move = draft?.slots[place];
    if (!draft || !move || startOf(move, place) !== place) return null;
    return particulars(this.table, draft.who, draft.limits, move, (changed) => draft.withMove(place, changed).save());
  }

  /** @returns {Child} */
  palette() {
    const { table, next } = this;
    if (!next) return null;
    const { draft, place } = next;
    const volley = VOLLEYS.find((n) => draft.places(n).includes(place)) ?? 1;
    const number = draft.places(volley).indexOf(place) + 1;
    return [
      h("p.spoken", { role: "status" }, `Choose ${table.name(draft.who)}'s action ${number} of volley ${volley}.`),
      h(
        "div.armory",
        palette(
          table,
          (action) => this.check.whyBarred(place, action),
          (action) => this.#place(action),
        ),
        guide(table),
      ),
    ];
  }
}

/** @param {Pick<Bar, "message">} bar @param {Child} [recourse] */
const warning = ({ message }, recourse) =>
  h("div.row.barred-why.warn", { role: "alert" }, h("p.grow", message), recourse);
