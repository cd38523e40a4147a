// Where scripts are written, one or many: which slot is next, and the palette that fills it.
/** @import { Child, ScriptPrompt, Table } from "./types.js" */
import { button, h, spoken, toast } from "../../kit.js";
import { Draft } from "./draft.js";
import { moveFace, tint } from "./moves.js";
import { guide, hintLine, palette, particulars } from "./palette.js";

/** @typedef {{ who: string, place: number }} Spot */
/** @typedef {{ picked?: Spot, last?: Spot, barred?: { action: string, why: string } }} Hand */

/** @type {Element | undefined} */
let followed;

/** Keeps the slot that is being filled in sight, once it has moved on from the first. @param {Element} slot */
function follow(slot) {
  if (followed?.isConnected && followed !== slot) slot.scrollIntoView({ block: "nearest" });
  followed = slot;
}

export class Desk {
  /** @param {Table} table @param {ScriptPrompt[]} prompts */
  constructor(table, prompts) {
    this.table = table;
    this.drafts = prompts.map((prompt) => new Draft(table, prompt));
    this.hand = table.draft(`desk:${table.view.game.exchange}`, () => /** @type {Hand} */ ({}));
    const { picked, last } = this.hand;
    const from = Math.max(
      this.drafts.findIndex(({ who }) => who === last?.who),
      0,
    );
    const open = [...this.drafts.slice(from), ...this.drafts].find(({ gap }) => gap >= 0);
    /** Where the next action goes. */
    this.next = this.#find(picked) ?? (open && { draft: open, place: open.gap });
  }

  /** @param {Spot} [spot] */
  #find(spot) {
    const draft = this.drafts.find(({ who }) => who === spot?.who);
    return draft && spot && spot.place < draft.slots.length ? { draft, place: spot.place } : undefined;
  }

  /** @param {Hand} [hand] */
  hold(hand = {}) {
    Object.assign(this.hand, { picked: undefined, last: undefined, barred: undefined }, hand);
  }

  /** Fills drafts wholesale. @param {Draft[]} drafts @param {(draft: Draft) => unknown} fill */
  async fill(drafts, fill) {
    this.hold();
    try {
      for (const draft of drafts) await fill(draft);
    } catch (error) {
      toast(/** @type {Error} */ (error).message);
    }
  }

  /** @param {Draft} draft @param {number} volley @param {(move: import("./types.js").Move) => Child} [face] */
  slots(draft, volley, face = (move) => moveFace(this.table, move)) {
    const { table, next } = this;
    return draft.places(volley).map((place, n) => {
      const move = draft.slots[place];
      const spot = { who: draft.who, place: place - (move?.part ?? 1) + 1 };
      const lost = place < draft.limits.lost;
      const current = next?.draft === draft && next.place === place;

      return h(
        "button.slot",
        {
          type: "button",
          class: [move ? tint(table, move.action) : "empty", lost && "lost"],
          disabled: place < draft.limits.finish.length,
          "aria-pressed": current,
          updated: (/** @type {Element} */ node) => current && follow(node),

          onclick: () => this.hold(current && move ? {} : { picked: spot, last: spot }),
        },
        spoken(`Volley ${volley}, action ${n + 1}: `),
        move ? face(move) : current ? "Choose" : spoken("empty"),
        lost && h("small", "will be lost"),
      );
    });
  }

  /** @param {string} action */
  #place(action, anyway = false) {
    if (!this.next) return;
    const { draft, place } = this.next;
    const why = anyway ? "" : draft.bar(place, action);
    if (why) return (this.hand.barred = { action, why });
    draft.put(place, draft.move(action));
    this.hold({ last: { who: draft.who, place } });
  }

  /** Why an action is barred, the particulars of the last one, or a hint: in one place, so the palette keeps still. */
  context() {
    const shown = this.#barred() || this.#particulars() || (this.next && hintLine(this.table));
    return shown && h("div.row.context", shown);
  }

  #barred() {
    const { action, why } = this.hand.barred ?? {};
    const insist = { kind: "small", title: "The GM must then allow it." };
    return (
      action &&
      this.next &&
      h(
        "div.row.barred-why.warn",
        { role: "alert" },
        h("p.grow", why),
        button("Script it anyway", () => this.#place(action, true), insist),
      )
    );
  }

  #particulars() {
    const { draft, place = 0 } = this.#find(this.hand.last) ?? {};
    const move = draft?.slots[place];
    if (!draft || !move || (move.part ?? 1) > 1) return null;
    return particulars(this.table, draft.who, draft.limits, move, (changed) => draft.put(place, changed));
  }

  /** @returns {Child} */
  palette() {
    const { table, next } = this;
    if (!next) return null;
    const { draft, place } = next;
    const volley = draft.spread.findIndex((_, n) => draft.places(n + 1).includes(place)) + 1;

    return [
      h(
        "p.spoken",
        { role: "status" },
        `Choose ${table.name(draft.who)}'s action ${draft.places(volley).indexOf(place) + 1} of volley ${volley}.`,
      ),
      h(
        "div.armory",
        palette(
          table,
          (action) => draft.bar(place, action),
          (action) => this.#place(action),
        ),
        guide(table),
      ),
    ];
  }
}
