// The whole log as one seat may replay it, fetched from the server and kept up with play.
/** @import { Entry } from "../types.js" */
/** @import { Session } from "../table/session.js" */
/** @import { Point } from "../wire.js" */

const PAGE = 500;
/** After these, earlier entries may read differently. */
const REWRITING = ["EncounterOpened", "SealsShown", "Erased"];

/** @param {Entry} entry @param {...string} types */
export const hasEvent = ({ events }, ...types) => events.some(({ type }) => types.includes(type));

export class LiveLog {
  /** As the table's own seat read them in play. @type {Entry[]} */
  entries = [];
  /** @type {Point[]} */
  points = [];
  /** The commit that last opened the encounter, or 0. */
  opened = 0;
  /** What has been fetched for other viewers. @type {Map<string, Entry[]>} */
  #borrowed = new Map();
  #fetching = Promise.resolve();

  /** @param {Session} table */
  constructor(table) {
    this.table = table;
  }

  get viewers() {
    const { seat, feed } = this.table;
    return [...new Set(this.opened ? ["*", ...Object.keys(feed.view.seats), "spectator"] : [seat, "spectator"])];
  }

  /** Another seat's secrets are sealed again after the opening. @param {string} viewer */
  ownEyesUntil(viewer) {
    return viewer === this.table.seat || viewer === "spectator" ? this.entries.length : this.opened;
  }

  /** Whose view stands for the viewer's at that commit. @param {number} seq @param {string} viewer */
  eyesAt(seq, viewer) {
    return seq <= this.ownEyesUntil(viewer) ? viewer : this.table.seat;
  }

  /** @param {string} viewer */
  async entriesFor(viewer) {
    const [own, cache] = [this.entries, this.#borrowed];
    if (viewer === this.table.seat) return own;
    const borrowed = await this.#history(viewer, cache.get(viewer) ?? [], this.ownEyesUntil(viewer));
    cache.set(viewer, borrowed);
    return [...borrowed, ...own.slice(borrowed.length)];
  }

  /** Fetches what has been played since the last call. */
  catchUp() {
    const fetch = () => this.#fetchNew();
    return (this.#fetching = this.#fetching.then(fetch, fetch));
  }

  async #fetchNew() {
    const { seat, feed } = this.table;
    const [known, last] = [this.entries.length, feed.seq];
    const isStale = feed.entries.some((entry) => entry.seq > known && hasEvent(entry, ...REWRITING));
    const [entries, points] = await Promise.all([
      this.#history(seat, isStale ? [] : this.entries, last),
      this.#timeline(known, last),
    ]);
    if (isStale) this.#borrowed = new Map();
    this.entries = entries;
    this.points = [...this.points, ...points];
    this.opened = entries.findLast((entry) => hasEvent(entry, "EncounterOpened"))?.seq ?? 0;
  }

  /** @param {string} seat @param {Entry[]} known @param {number} last */
  async #history(seat, known, last) {
    const entries = [...known];
    while (entries.length < last) {
      const limit = Math.min(last - entries.length, PAGE);
      entries.push(...(await this.table.ask({ type: "history", after: entries.length, limit, seat })).entries);
    }
    return entries;
  }

  /** @param {number} known @param {number} last */
  async #timeline(known, last) {
    /** @type {Point[]} */
    const points = [];
    for (let after = known; after < last;) {
      const page = await this.table.ask({ type: "timeline", after });
      points.push(...page.points.filter(({ seq }) => seq <= last));
      after = page.upto;
    }
    return points;
  }
}
