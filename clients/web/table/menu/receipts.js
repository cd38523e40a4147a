// This browser's memory of the log: a commit's number and hash prove it if the past is later changed.
/** @import { Feed, Receipt } from "../../net/feed.js" */
import { h, redraw } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { button, notice } from "../../kit/parts.js";
import { recall, remember } from "../../kit/storage.js";

/** As `tiltyard verify --receipt` takes it. @param {Receipt} receipt */
export const receiptText = ({ seq, head }) => `${seq}:${head}`;

export class Receipts {
  #checked = false;

  /** @param {Feed} feed */
  constructor(feed) {
    this.feed = feed;
    this.name = `receipt:${feed.view.encounter}`;
    /** One that the server's log no longer matches. @type {Receipt | null} */
    this.broken = recall(`broken-${this.name}`, null);
    feed.ondiverged = (receipt) => this.#setBroken(this.broken ?? receipt);
    this.#check(recall(this.name, null));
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
          button("Dismiss", () => this.#setBroken(null), { kind: "small quiet" }),
        ),
      )
    );
  }
}
