// A seat's copy of the encounter, kept in step with the server's.
/** @import { Entry, Frame, Frames, Message, Prompt, View } from "../types.js" */
/** @import { Lobby, Messages } from "../wire.js" */
/** @import { Refused } from "./connection.js" */
import { redraw } from "../kit/dom.js";
import { patched } from "./changes.js";
import { Connection } from "./connection.js";

const PAGE = 200;
const LOBBY_REFRESH_MS = 2000;
/** After these, a seat may read secrets in entries that it already has. */
const UNSEALING = ["EncounterOpened", "SealsShown"];

/** @typedef {{ seq: number, head: string }} Receipt */

export class Feed {
  seq = 0;
  head = "";
  /** Set by the first `state`. */
  view = /** @type {View} */ ({});
  /** @type {Prompt[]} */
  prompts = [];
  /** Replaced, never changed. @type {Entry[]} */
  entries = [];
  /** @type {string[]} */
  online = [];
  /** The key of the campaign. Empty if the link opens this encounter alone. */
  campaign = "";
  /** @type {Lobby | null} */
  lobby = null;
  onjoined = () => {};
  onlobby = () => {};
  /** `live` is false for what was missed while away. @type {(fresh: Entry[], live: boolean) => void} */
  onchange = () => {};
  /** @type {(receipt: Receipt) => void} */
  ondiverged = () => {};

  /** @param {string} token @param {string} encounter @param {boolean} [watch] For an invitation. */
  constructor(token, encounter, watch = false) {
    this.token = token;
    /** What follows the `#` of the link that opens it. */
    this.link = watch ? `${token}&watch` : token;
    /** @returns {Message} */
    const greeting = () => ({
      type: "join",
      token,
      presence: true,
      ...(watch && { watch }),
      encounter: this.view.encounter ?? encounter,
      ...(this.seq ? { after: this.seq, head: this.head } : { recent: PAGE }),
    });
    this.connection = new Connection(greeting, (frame) => this.#receive(frame));
  }

  /** Whether there are entries before the first one held. */
  get partial() {
    return this.entries[0]?.seq > 1;
  }

  /** Keeps `lobby` fresh until a character is picked. The server sends an invitation no news of its own accord. */
  async #watchLobby() {
    this.onlobby();
    while (!this.connection.closed) {
      await new Promise((done) => setTimeout(done, LOBBY_REFRESH_MS));
      if (document.hidden || this.connection.closed) continue;
      try {
        this.lobby = /** @type {Lobby} */ (
          await this.connection.ask(/** @type {Messages["join"]} */ (this.connection.greeting()))
        );
      } catch (error) {
        this.connection.fail(/** @type {Refused} */ (error));
      }
      redraw();
    }
  }

  /** Fetches earlier entries, by default one page of them. */
  async fetchEarlier(from = this.entries[0].seq - PAGE) {
    await this.#fetch(Math.max(from, 1), this.entries[0].seq - 1);
  }

  /** @param {number} first @param {number} last */
  async #fetch(first, last) {
    /** @type {Entry[]} */
    const found = [];
    while (first + found.length <= last) {
      const after = first + found.length - 1;
      const { entries } = await this.connection.ask({ type: "history", after, limit: Math.min(last - after, 500) });
      if (!entries.length) break;
      found.push(...entries);
    }
    const held = this.entries;
    this.entries = [...held.filter(({ seq }) => seq < first), ...found, ...held.filter(({ seq }) => seq > last)];
    this.onchange([], false);
    redraw();
  }

  /** @param {Frame} frame */
  #receive(frame) {
    if (frame.type === "lobby") {
      if (!this.lobby) this.#watchLobby();
      this.lobby = frame;
    } else if (frame.type === "presence") this.online = frame.online;
    else if (frame.type === "state" || frame.type === "update") this.#advance(frame);
  }

  /** @param {Frames["state" | "update"]} frame */
  #advance(frame) {
    const first = !this.seq;
    if (frame.type === "state" && frame.diverged) {
      this.ondiverged({ seq: this.seq, head: this.head });
      this.entries = [];
    }
    if (frame.type === "state") this.campaign = frame.campaign ?? "";
    if (!first) this.#reread(frame.entries);
    this.view = frame.type === "state" ? frame.view : patched(this.view, frame.changes);
    this.entries = [...this.entries, ...frame.entries];
    this.seq = frame.seq;
    this.head = frame.head;
    this.prompts = frame.prompts;
    if (first) this.onjoined();
    else this.onchange(frame.entries, this.connection.ready);
  }

  /** Fetches again whichever held entries now read differently. @param {Entry[]} fresh */
  #reread(fresh) {
    const oldest = this.entries[0]?.seq ?? Infinity;
    const events = fresh.flatMap((entry) => entry.events);
    const spans = events.some(({ type }) => UNSEALING.includes(type))
      ? [[oldest, this.seq]]
      : events.filter((event) => event.type === "Erased").map(({ commit }) => [commit, commit]);
    for (const [first, last] of spans) {
      // Only a dead link refuses this, and the page says so by itself.
      if (first >= oldest && first <= last) this.#fetch(first, last).catch(() => {});
    }
  }
}
