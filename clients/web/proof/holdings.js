// Checks that a file holds just the openings that its seat may read, so that no secret was left out to hide a forgery.
/** @import { Commit } from "./types.js" */
import { Fault, sealsOf } from "./reading.js";

/** @typedef {{ seq: number, seal: string, isSeed: boolean, addressed: boolean, held: boolean, erasable: boolean, unused: boolean }} Holding */

/** Version 1 of the rules sealed a GM's note as hidden play, and erases it whole. @param {Commit} commit */
export function mayBeOldNote({ rules, command, events }) {
  return rules === 1 && command.type === "hidden" && events.length === 1 && events[0].type === "Hidden";
}

export class Holdings {
  /** The commits whose words were erased. @type {Set<number>} */
  erased = new Set();
  /** @type {Holding[]} */
  #holdings = [];
  /** @type {Set<string>} */
  #shown = new Set();
  #lastOpening = 0;
  #seat;

  /** @param {string} seat The header's. */
  constructor(seat) {
    this.#seat = seat;
  }

  /** Takes each commit in turn. @param {Commit} commit */
  add(commit) {
    const { seq } = commit;
    for (const event of commit.played) {
      if (event.type === "EncounterOpened") this.#lastOpening = seq;
      if (event.type === "Erased") this.erased.add(event.commit);
      if (event.type === "SealsShown" && event.seat === this.#seat) {
        for (const seal of event.seals) this.#shown.add(seal);
      }
    }
    for (const { type, seal, to = [] } of sealsOf(commit)) {
      const isSeed = type === "SeedCommitted";
      this.#holdings.push({
        seq,
        seal,
        isSeed,
        addressed: to.includes("*") || to.includes(this.#seat),
        held: commit.opened.has(seal),
        erasable: type === "Said" || (type === "Hidden" && mayBeOldNote(commit)),
        unused: isSeed && this.#lastOpening === seq,
      });
    }
  }

  /** Once the last commit is in. Counts the secrets other than seeds. @param {Set<string>} revealed Their seals. */
  check(revealed) {
    const count = { opened: 0, closed: 0, erased: 0 };
    for (const { seq, seal, isSeed, addressed, held, erasable, unused } of this.#holdings) {
      const readable = addressed || seq < this.#lastOpening || this.#shown.has(seal);
      const erased = erasable && this.erased.has(seq);
      if (readable && !held && !erased && !unused) {
        throw new Fault(seq, `Commit ${seq} lacks a secret that ${this.#seat} may read.`);
      }
      if (held && !readable) throw new Fault(seq, `Commit ${seq} has a secret that ${this.#seat} may not read.`);
      if (!isSeed) count[held || revealed.has(seal) ? "opened" : erased ? "erased" : "closed"]++;
    }
    return count;
  }
}
