// What one search has found so far, newest first.
/** @import { Table } from "../types.js" */
/** @import { Arrival, Hit, Place, Ruling } from "../wire.js" */
import { Awaited } from "../kit/awaited.js";
import { h, redraw } from "../kit/dom.js";
import { button } from "../kit/parts.js";

/** @typedef {{ tab: string, words: string, character: string, kinds: string[] }} Question */

const PAGE = 30;

export class Pages {
  /** @type {Hit[]} */
  hits = [];
  /** @type {Ruling[]} */
  rulings = [];
  /** @type {Arrival[]} */
  arrivals = [];
  /** Where the next page starts, if there is one. @type {Place | null} */
  next = null;
  #loading = new Awaited();
  #stopped = false;

  /** @param {Table} table @param {Question} question */
  constructor(table, question) {
    this.table = table;
    this.question = question;
  }

  /** Resolves with the first answer. If the server has yet to index the rest, this goes on asking. */
  async begin() {
    await this.#ask();
    this.#loading.run(this.#fill(PAGE).then(() => this.#readArrivals()));
    return this;
  }

  stop() {
    this.#stopped = true;
  }

  get #count() {
    return this.hits.length + this.rulings.length;
  }

  /** @param {number} count */
  async #fill(count) {
    while (this.next && this.#count < count && !this.#stopped) await this.#ask();
  }

  async #ask() {
    const { tab, words, character, kinds } = this.question;
    const asked = { words, character, before: this.next, limit: PAGE };
    if (tab === "rulings") {
      const page = await this.table.ask({ type: "rulings", ...asked });
      this.rulings.push(...page.rulings);
      this.next = page.next;
    } else {
      const page = await this.table.ask({ type: "search", ...asked, kinds });
      this.hits.push(...page.hits);
      this.next = page.next;
    }
    redraw();
  }

  /** They are no lines of the story, so a search for words leaves them out. */
  async #readArrivals() {
    const { tab, words, character, kinds } = this.question;
    let partial = tab === "history" && Boolean(character) && !words;
    while (partial && !this.#stopped) {
      const answer = await this.table.ask({ type: "arrivals", character });
      partial = answer.partial;
      this.arrivals = answer.arrivals
        .map((each) => ({ ...each, differences: each.differences.filter(({ kind }) => kinds.includes(kind)) }))
        .filter(({ differences }) => differences.length > 0);
    }
  }

  /** What stands below the list. */
  foot() {
    const loading = this.#loading;
    const isEmpty = !this.#count && !this.arrivals.length && !this.next && !loading.error;
    const older = () => loading.run(this.#fill(this.#count + PAGE));
    return [
      loading.problem(),
      h("p.muted", { role: "status" }, loading.busy ? "Looking further back…" : isEmpty && "Nothing is found."),
      this.next && button("Older", older, { disabled: loading.busy }),
    ];
  }
}
