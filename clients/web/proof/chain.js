// Follows a log from commit to commit, and checks its header and any receipts against what it finds.
/** @import { Commit, Failure, Header, Line, Receipt } from "./types.js" */
import { Holdings } from "./holdings.js";
import { Fault, readCommit } from "./reading.js";
import { Reveals } from "./reveals.js";

const BEFORE_THE_FIRST = "0".repeat(64);

export class Chain {
  name = "";
  ruleSet = "";
  seeded = false;
  reveals = new Reveals("");
  /** The hash of each commit that holds so far. @type {string[]} */
  #hashes = [];
  #encounter = "";
  #seats = new Set(["gm", "spectator"]);
  #header;

  /** @param {Header} header */
  constructor(header) {
    this.#header = header;
    this.holdings = new Holdings(header.seat);
  }

  /** Takes each line after the header in turn. @param {Line} line */
  add(line) {
    const seq = this.#hashes.length + 1;
    const commit = readCommit(line, seq);
    if (commit.prev !== (this.#hashes.at(-1) ?? BEFORE_THE_FIRST)) {
      throw new Fault(seq, `Commit ${seq} does not follow from the commit before it.`);
    }
    if (seq === 1) {
      this.ruleSet = commit.events[0].rules;
      this.reveals = new Reveals(this.ruleSet);
    }
    this.#noteEncounter(commit);
    this.reveals.add(commit);
    this.holdings.add(commit);
    this.#hashes.push(commit.hash);
    return commit;
  }

  /** @param {Commit} commit */
  #noteEncounter({ played }) {
    for (const event of played) {
      if (event.type === "Enrolled") this.#seats.add(event.seat);
      if (event.type === "EncounterCreated" || event.type === "EncounterForked") {
        this.#encounter = event.encounter;
        this.name = event.name;
        this.seeded = event.seeded === true;
      }
    }
  }

  /** Once the last line is in. Gives the count of its secrets. */
  finish() {
    const { commits, head, encounter, seat } = this.#header;
    const last = this.#hashes.length;
    if (last !== commits || !last) {
      const cause = last < commits ? "it was cut off" : "the header is wrong";
      const reason = `The log ends at commit ${last}, of ${commits} in the header: ${cause}.`;
      throw new Fault(Math.max(Math.min(last, commits), 0) + 1, reason);
    }
    if (head !== this.#hashes.at(-1) || encounter !== this.#encounter) {
      throw new Fault(last, `The header names another head or encounter than commit ${last} does.`);
    }
    if (!this.#seats.has(seat)) {
      throw new Fault(1, `The header names a seat, “${seat}”, that the encounter does not have.`);
    }
    return this.holdings.check(this.reveals.proven);
  }

  /** Of the earliest that the log does not match. @param {Receipt[]} receipts @returns {Failure | undefined} */
  failureOfReceipts(receipts) {
    const [receipt] = receipts
      .filter(({ seq, head }) => !this.#hashes[seq - 1]?.startsWith(head))
      .sort((one, other) => one.seq - other.seq);
    if (!receipt) return undefined;
    const { seq } = receipt;
    const last = this.#hashes.length;
    const reason =
      seq > last
        ? `A receipt is for commit ${seq}, and the log ends at ${last}: it was cut short.`
        : `Commit ${seq} is not the one in the receipt: it, or one before it, was rewritten.`;
    return { seq: Math.min(seq, last + 1), reason, receipt };
  }
}
