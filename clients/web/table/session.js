// A seat at a live table: what it shows now, and everything that it sends.
/** @import { Ask, Child, Command, Entry, Panels, Prompt, Screen, Sending, Table, Tool } from "../types.js" */
/** @import { Feed } from "../net/feed.js" */
import { redraw } from "../kit/dom.js";
import { inFormWords } from "../kit/fields.js";
import { closeSheets, hasOpenSheet, toast } from "../kit/sheets.js";
import { Drafts, recall, remember } from "../kit/storage.js";
import { go, holdSeat, keptLinks } from "../links.js";
import { randomHex } from "../net/connection.js";
import { readingTime } from "./help/loading.js";
import { Receipts } from "./menu/receipts.js";
import { goToRematch, offerToUndoRematch } from "./menu/rematch.js";
import { Outbox } from "./prompts/outbox.js";
import { questionOf } from "./prompts/question.js";
import { refusalNotice } from "./prompts/refusal.js";
import { waitingNotice } from "./prompts/waiting.js";
import { forGm } from "./rulings/for-gm.js";
import { openTool } from "./rulings/tool.js";
import { Moment } from "./scene.js";

const CHAT = "chat";

/** @implements {Table} */
export class Session extends Moment {
  /** @type {Prompt[]} */
  prompts = [];
  /** Other seats' prompts that the GM is answering. @type {Prompt[]} */
  borrowed = [];
  /** @type {"play" | "story"} */
  tab = "play";
  /** A screen that stands in the table's place for now. @type {Screen | null} */
  covered = null;
  /** Whether the page is behind the server on purpose, to show things one at a time. */
  dwelling = false;
  outbox = new Outbox(this);
  refusals = this.outbox.refusals;
  #dwellTimer = 0;
  /** Goes up whenever the page moves on, so that a late answer for an earlier moment is dropped. */
  #dwellCount = 0;
  #closed = new AbortController();

  /** @param {Feed} feed @param {Panels} rules */
  constructor(feed, rules) {
    super(rules, feed.view, feed.seq, feed.entries);
    const { encounter, name, seats, seeded, ending } = feed.view;
    this.feed = feed;
    this.gm = this.seat === "gm";
    /** @type {Table | null} */
    this.live = this.seat in seats ? this : null;
    this.receipts = new Receipts(feed);
    this.storageKey = `${encounter}:${this.seat}`;
    this.drafts = new Drafts(`drafts:${this.storageKey}`, (name) => name === CHAT || this.outbox.draftChanged(name));
    /** What was missed while away: the entries after `from`, up to `to`. */
    this.missed = { from: recall(`seen:${this.storageKey}`, feed.seq), to: feed.seq };
    /** The last entry that was in sight in the story. */
    this.lastRead = this.missed.from;
    feed.onchange = (fresh, live) => this.#changed(fresh, live);
    this.catchUp();
    document.addEventListener("visibilitychange", () => this.#tabShownOrHidden(), { signal: this.#closed.signal });
    addEventListener("popstate", () => this.#historyMoved(), { signal: this.#closed.signal });
    if (!this.live) addEventListener("resize", redraw, { signal: this.#closed.signal });
    this.campaign = feed.campaign;
    // An invitation that only watches holds no seat.
    if (feed.link === feed.token)
      holdSeat({
        token: feed.token,
        encounter,
        campaign: feed.campaign,
        name,
        seat: this.seat,
        who: this.name(this.seat),
      });
    offerToUndoRematch(this);
    const keep = keptLinks(feed.token);
    // If this fails, the next visit tries again.
    if (Object.keys(keep).length) this.ask({ type: "links", keep }).catch(() => {});
    if (this.live && !seeded && !ending && !seats[this.seat].added_entropy) {
      this.send({ type: "add_entropy", value: randomHex(16) }, { at: "entropy" });
    }
  }

  close() {
    this.#closed.abort();
    this.#dropCover();
    this.drafts.close();
    clearTimeout(this.#dwellTimer);
  }

  get closed() {
    return this.#closed.signal.aborted;
  }

  #tabShownOrHidden() {
    const from = recall(`seen:${this.storageKey}`, this.seq);
    if (!document.hidden && from < this.feed.seq) this.missed = { from, to: this.feed.seq };
    this.catchUp();
  }

  /** @param {Entry[]} fresh @param {boolean} live */
  #changed(fresh, live) {
    this.receipts.keep();
    if (fresh.length) this.covered?.playMovedOn?.();
    const events = fresh.flatMap((entry) => entry.events);
    if (live && events.some((event) => event.type === "Nudged" && event.seat === this.seat)) {
      toast("The table is waiting for you.");
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
    }
    // A page follows by itself, unless its reader is in the middle of something.
    const partyMovedOn = live && this.feed.view.next && events.some(({ type }) => type === "EncountersLinked");
    const follows = this.campaign && !this.covered && !hasOpenSheet();
    if (partyMovedOn && follows) return this.moveTo();
    if (live && follows && events.some(({ type }) => type === "RematchBegan")) goToRematch(this);
    if (this.dwelling) this.#showPrompts();
    else if (live && !document.hidden && !this.covered && recall("dwell", true)) this.#dwellOnNext();
    else this.catchUp();
  }

  /** Shows the next entry that the rule set dwells on, as things stood then. */
  async #dwellOnNext() {
    const { feed, rules } = this;
    const next = feed.entries.find((entry) => entry.seq > this.seq && rules.dwell?.(entry));
    if (!next || next.seq === feed.seq) return this.catchUp();
    const count = ++this.#dwellCount;
    this.dwelling = true;
    this.#showPrompts();
    const then = await this.ask({ type: "replay", at: next.seq }).catch(() => null);
    if (count !== this.#dwellCount) return;
    if (!then) return this.catchUp();
    this.view = then.view;
    this.seq = next.seq;
    this.entries = feed.entries.filter(({ seq }) => seq <= next.seq);
    this.#dwellTimer = setTimeout(() => this.#dwellOnNext(), (rules.dwell?.(next) ?? 0) + readingTime(this));
    redraw();
  }

  /** Shows the latest commit, and stops dwelling on earlier ones. */
  catchUp() {
    clearTimeout(this.#dwellTimer);
    this.#dwellCount++;
    this.dwelling = false;
    ({ view: this.view, seq: this.seq, entries: this.entries } = this.feed);
    this.#showPrompts();
    if (!document.hidden) remember(`seen:${this.storageKey}`, this.seq);
    redraw();
  }

  /** A new prompt would give away what is still being shown, so it waits. */
  #showPrompts() {
    const { prompts, view } = this.feed;
    const shown = new Set(this.prompts.map(({ id }) => id));
    this.borrowed = this.borrowed.filter(({ id }) => id in view.waiting && !prompts.some((own) => own.id === id));
    this.prompts = [...this.borrowed, ...prompts].filter(({ id }) => !this.dwelling || shown.has(id));
    this.outbox.promptsChanged(this.prompts);
    // Within a round, a prompt may only have made way for another, such as a test that the GM calls for.
    const isOpen = (/** @type {string} */ id) => id in view.waiting || prompts.some((own) => own.id === id);
    this.drafts.forgetGone((id, { round }) => !isOpen(id) && (round < view.round || Boolean(view.ending)));
  }

  /** @param {Command} command @param {Sending} [how] */
  async send(command, how = {}) {
    return Boolean(await this.submit(command, how));
  }

  /** As `send`, but gives the server's `accepted`. @param {Command} command @param {Sending} [how] */
  submit(command, how = {}) {
    return this.outbox.submit(command, how);
  }

  /** @param {string} at @returns {Child} */
  refusal(at) {
    const refusal = this.refusals.get(at);
    if (refusal) return refusalNotice(this, refusal);
    // The page has one notice for all the answers to prompts.
    return waitingNotice(
      this,
      this.outbox.waitingAt(at).filter(({ answers }) => !answers),
    );
  }

  /** @param {string} at */
  busy(at) {
    return this.outbox.waitingAt(at).length > 0;
  }

  get offline() {
    return Boolean(this.feed.connection.down);
  }

  /** A GM who leaves the foes to a bot still rules while they are here, and by post. */
  get nobodyRules() {
    return this.view.seats.gm.bot && !this.gm && !this.feed.online.includes("gm") && !this.view.slow;
  }

  /** @type {Ask} */
  ask = (message, progress) =>
    this.feed.connection.ask(message, progress).catch((refused) => {
      if ("command" in message) refused.message = inFormWords(refused);
      throw refused;
    });

  /** @template {object} T @param {string} name @param {() => T} initial */
  draft(name, initial) {
    const prompt = this.prompts.find(({ id }) => id === name);
    return this.drafts.get(name, initial, prompt && { question: questionOf(prompt), round: this.view.round });
  }

  /** @param {string} name */
  forget(name) {
    this.drafts.forget(name);
  }

  /** @param {Tool} tool */
  use(tool) {
    openTool(this, tool);
  }

  /** @param {string} combatant */
  manage(combatant) {
    forGm.openCombatant(this, combatant);
  }

  /** Opens this seat's link again: at the campaign's latest encounter, or at an earlier one. */
  moveTo(encounter = "") {
    go(encounter ? `${this.feed.link}&e=${encounter}` : this.feed.link);
  }

  /** @param {number} at @param {string} [viewer] */
  async replay(at, viewer = "") {
    const { replayOf } = await import("../replay/online.js");
    this.cover(await replayOf(this, at, viewer), { at, viewer });
  }

  async chronicle() {
    await (await import("../chronicle/page.js")).open(this);
  }

  /**
   * Shows another screen in the table's place, until `uncover` or the browser's Back.
   * @param {Screen} screen
   * @param {{ at: number, viewer: string }} [replay] What Forward opens again, if the screen is a replay.
   */
  cover(screen, replay) {
    if (this.#closed.signal.aborted) return screen.close?.();
    this.#dropCover();
    closeSheets();
    this.covered = screen;
    const { cover, fromChronicle } = history.state ?? {};
    history[cover ? "replaceState" : "pushState"]({ cover: true, replay, fromChronicle }, "");
    this.catchUp();
  }

  /** A moment that the chronicle opened leads back to the reader's own table, unless they `stay` at this one. */
  uncover({ stay = false } = {}) {
    if (stay && history.state?.fromChronicle) history.replaceState(null, "");
    if (this.covered && history.state?.cover) history.go(history.state.fromChronicle ? -2 : -1);
    this.#dropCover();
  }

  #dropCover() {
    this.covered?.close?.();
    this.covered = null;
    redraw();
  }

  #historyMoved() {
    const replay = history.state?.replay;
    if (replay) this.replay(replay.at, replay.viewer).catch((error) => toast(error.message));
    else if (history.state?.chronicle) this.chronicle().catch((error) => toast(error.message));
    else this.#dropCover();
  }
}
