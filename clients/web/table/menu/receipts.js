// This browser's memory of the log: a commit's number and hash prove it if the past is later changed.
/** @import { Feed, Receipt } from "../../net/feed.js" */
import { h, redraw } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { button, notice } from "../../kit/parts.js";
import { recall, remember } from "../../kit/storage.js";

/** As `tiltyard verify --receipt` takes it. @param {Receipt} receipt */
export const receiptText = ({ seq, head }) => `${seq}:${head}`;

/** @param {Receipt[]} receipts */
const distinct = (receipts) => [...new Map(receipts.map((receipt) => [receiptText(receipt), receipt])).values()];

/** How many earlier visits' receipts are kept. */
const MOST_VISITS = 20;

export class Receipts {
  #checked = false;
  /** Where each earlier visit left off. The server's word that one still holds is no proof, so they are kept for
   * "Check this fight". @type {Receipt[]} */
  #earlier = [];

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    this.name = `receipt:${feed.view.encounter}`;
    /** One that the server's log no longer matches. @type {Receipt | null} */
    this.broken = recall(`broken-${this.name}`, null);
    feed.ondiverged = (receipt) => this.#setBroken(this.broken ?? receipt);
    /** @type {Receipt | null} */
    const last = recall(this.name, null);
    this.#setEarlier([...recall(`earlier-${this.name}`, []), ...(last ? [last] : [])]);
    this.#check(last);
  }

  /** Every receipt that this browser has, that of the commit on screen included. */
  all() {
    const { seq, head } = this.feed;
    return distinct([...this.#earlier, ...(this.broken ? [this.broken] : []), { seq, head }]);
  }

  /** The oldest always stays, since it is the one that a rewrite long ago would break. @param {Receipt[]} receipts */
  #setEarlier(receipts) {
    const kept = distinct(receipts);
    kept.splice(1, Math.max(kept.length - MOST_VISITS, 0));
    this.#earlier = kept;
    remember(`earlier-${this.name}`, kept.length ? kept : null);
  }

  /** The player accepts the log as it now is. */
  #dismiss() {
    this.#setEarlier([]);
    this.#setBroken(null);
  }

  /** @param {Receipt | null} kept */
  async #check(kept) {
    try {
      const then = kept && (await this.feed.connection.ask({ type: "replay", at: kept.seq }));
      if (then && then.head !== kept?.head) this.#setBroken(this.broken ?? kept);
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error).code !== "no_such_commit") return;
      this.#setBroken(this.broken ?? kept);
    }
    this.#checked = true;
    this.keep();
  }

  keep() {
    if (this.#checked) remember(this.name, { seq: this.feed.seq, head: this.feed.head });
  }

  /** @param {Receipt | null} receipt */
  #setBroken(receipt) {
    this.broken = receipt;
    remember(`broken-${this.name}`, receipt);
    redraw();
  }

  warning() {
    const { broken } = this;
    return (
      broken &&
      notice(
        "bad",
        h("strong", "The past has changed. "),
        `The server's log no longer has #${broken.seq} as this browser saw it. A restored backup does that, and so does an edit. Your receipt: `,
        h("code", receiptText(broken)),
        h(
          "div.wrap",
          button("Copy the receipt", () => copy(receiptText(broken)), { kind: "small", icon: "copy" }),
          button("Dismiss", () => this.#dismiss(), { kind: "small quiet" }),
        ),
      )
    );
  }
}
