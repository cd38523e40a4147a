// One moment of an encounter, as one seat sees it.
/** @import { Entry, Panels, Scene, Table, View } from "../types.js" */
import { h } from "../kit/dom.js";
import { crest } from "../kit/icons.js";
import { initialsOf } from "../kit/initials.js";
import { words } from "../kit/parts.js";

/** @implements {Scene} */
export class Moment {
  /** @type {Table | null} */
  live = null;
  /** @type {{ view: View, byId: Map<string, string> } | undefined} */
  #lettered;

  /** @param {Panels} rules @param {View} view @param {number} seq @param {Entry[]} entries */
  constructor(rules, view, seq, entries) {
    this.rules = rules;
    this.view = view;
    this.seq = seq;
    this.entries = entries;
  }

  get seat() {
    return this.view.you.seat;
  }

  /** The hidden are marked, since one may have the name of someone in sight. @param {string} id @returns {string} */
  name(id) {
    const isHidden = !Object.hasOwn(this.view.names, id) && Object.hasOwn(this.rules.sides(this.view), id);
    return isHidden ? `${this.#plainName(id)} (hidden)` : this.#plainName(id);
  }

  /** @param {string} id @returns {string} */
  #plainName(id) {
    if (Object.hasOwn(this.view.names, id)) return this.view.names[id];
    if (Object.hasOwn(this.view.sitting_out, id)) return this.view.sitting_out[id];
    if (id === "gm" || id === "") return "GM";
    if (id === "spectator") return "Spectator";
    const hidden = this.rules.nameOf?.(this.view, id);
    if (hidden) return hidden;
    const enrolled = this.entries
      .flatMap((entry) => entry.events)
      .filter((event) => event.type === "Enrolled" || event.type === "Renamed")
      .findLast(({ combatant }) => combatant === id);
    return enrolled?.name ?? id;
  }

  /** @param {string} id */
  crest(id) {
    return crest(this.#plainName(id), this.side(id), this.#initials().get(id));
  }

  /** The hidden come last, so that the GM sees the letters that the players do. */
  #initials() {
    if (this.#lettered?.view !== this.view) {
      const everyone = Object.keys({ ...this.view.names, ...this.rules.sides(this.view) });
      const initials = initialsOf(everyone.map((id) => this.#plainName(id)));
      this.#lettered = { view: this.view, byId: new Map(everyone.map((id, place) => [id, initials[place]])) };
    }
    return this.#lettered.byId;
  }

  /** @param {string} id */
  side(id) {
    const sides = this.rules.sides(this.view);
    // Those in sight come first, so that a hidden side gives the GM no other colours than the players have.
    const inOrder = [...Object.keys(this.view.names), ...Object.keys(sides)].map((each) => sides[each]);
    return Object.hasOwn(sides, id) ? [...new Set(inOrder)].indexOf(sides[id]) : -1;
  }

  /** @param {number} seq */
  undone(seq) {
    return this.view.undone.some(([after, by]) => after < seq && seq < by);
  }
}

/** @param {Scene} scene */
export function board(scene, label = "Board") {
  return h("section.board.stack", { "aria-label": label }, scene.rules.board(scene));
}

/** One face of a die, drawn by the rule set if it can.
 * @param {Scene} scene @param {string} die @param {number} value @param {string} printed */
export function dieFace(scene, die, value, printed) {
  return scene.rules.face?.(die, value, printed) ?? (printed || "blank");
}

/** Where the encounter stands, in a word or two. @param {Scene} scene */
export function stageOf({ view }) {
  if (view.ending) return "Over";
  if (view.party_table) return "The party's table";
  if (view.status === "waiting") return "Not started";
  return view.round ? `${words(view.round_name)} ${view.round}` : "In play";
}
