// The replay: any moment as any allowed viewer saw it, from a server or from a file.
/** @import { Child, Entry, Panels, View } from "../types.js" */
/** @import { Explanation } from "../wire.js" */
/** @import { Point } from "../wire.js" */
import { Awaited } from "../kit/awaited.js";
import { redraw } from "../kit/dom.js";
import { Moment } from "../table/scene.js";
import { isPlay } from "../table/story/entries.js";
import { replayPage } from "./page.js";

/**
 * @typedef {object} Recording What there is to replay.
 * @property {Panels} rules
 * @property {[seat: string, label: string][]} viewers
 * @property {Point[]} points
 * @property {(viewer: string) => Promise<Entry[]>} entries From the first commit to the last.
 * @property {(viewer: string) => number} ownEyesUntil Later commits come as `standIn` saw them, since the viewer's
 *   secrets are sealed from there on.
 * @property {string} standIn In words: "you", or "a spectator".
 * @property {(at: number, viewer: string) => Promise<View>} view
 * @property {(at: number, viewer: string) => Promise<Explanation>} explain
 * @property {(entry: Entry, viewer: string) => Child} [actions]
 * @property {LiveTable} [table]
 */
/**
 * @typedef {object} LiveTable The table that a replay covers, where play may be going on.
 * @property {() => Child} strip
 * @property {() => string} titleMark
 * @property {() => Promise<void>} catchUp Adds the latest commits to the recording.
 * @property {() => void} goBack
 */
/** @typedef {{ viewer: string, end: Moment, now: Moment, why: Explanation }} Shown */

const STEP_TIME = 1400;

/** @param {string} seat @param {(id: string) => string} name */
export function viewerLabel(seat, name) {
  const known = new Map([
    ["*", "Everything"],
    ["gm", "The GM's eyes"],
    ["spectator", "A spectator's eyes"],
  ]);
  return known.get(seat) ?? `${name(seat)}'s eyes`;
}

export class Playback {
  playing = false;
  /** @type {"board" | "plots" | "why" | "story"} */
  tab = "board";
  /** Said above the reasons until the reader moves on. */
  note = "";
  /** @type {Awaited<Shown>} */
  shown = new Awaited();
  /** The end of the encounter for each viewer. @type {Map<string, Promise<Moment>>} */
  #ends = new Map();
  #timer = 0;
  #closed = new AbortController();

  /** @param {Recording} recording @param {number} at @param {string} viewer */
  constructor(recording, at, viewer) {
    this.recording = recording;
    this.at = at;
    this.viewer = viewer;
    this.ready = this.shown.run(this.#fetch());
    addEventListener("keydown", (event) => this.#pressed(event), { signal: this.#closed.signal });
  }

  close() {
    this.#closed.abort();
    this.#stop();
  }

  /** The replay grows, and stays on the moment that it shows. */
  async playMovedOn() {
    // Only a dead link refuses this, and the page says so by itself.
    await this.recording.table?.catchUp().catch(() => {});
    if (this.#closed.signal.aborted) return;
    this.#ends = new Map();
    if (!this.shown.busy) this.shown.run(this.#fetch());
  }

  /** @param {string} viewer */
  async #fetchEnd(viewer) {
    const entries = await this.recording.entries(viewer);
    return new Moment(this.recording.rules, await this.recording.view(entries.length, viewer), entries.length, entries);
  }

  /** One request at a time, so a dragged scrubber fetches where it is now and not everywhere that it has been.
   * @returns {Promise<Shown>} */
  async #fetch() {
    const { recording, viewer } = this;
    const ends = this.#ends;
    const fetching = ends.get(viewer) ?? this.#fetchEnd(viewer);
    const end = await fetching;
    ends.set(viewer, fetching);
    const at = (this.at = Math.max(1, Math.min(this.at, end.seq)));
    const [view, why] = await Promise.all([recording.view(at, viewer), recording.explain(at, viewer)]);
    const shown = { viewer, end, why, now: new Moment(recording.rules, view, at, end.entries.slice(0, at)) };
    if (at === this.at && viewer === this.viewer && ends === this.#ends) return shown;
    this.shown.value = shown;
    redraw();
    return this.#fetch();
  }

  /** @param {number} at */
  #show(at) {
    this.at = at;
    this.note = "";
    if (!this.shown.busy) this.shown.run(this.#fetch());
    redraw();
  }

  /** @param {number} at */
  seek(at) {
    this.#stop();
    this.#show(at);
  }

  /** @param {string} viewer */
  switchViewer(viewer) {
    this.viewer = viewer;
    this.#show(this.at);
  }

  /** The nearest entry in that direction that says something about the game. @param {1 | -1} direction */
  #nextInPlay(direction) {
    const told = (this.shown.value?.end.entries ?? []).filter(isPlay);
    return direction > 0 ? told.find(({ seq }) => seq > this.at) : told.findLast(({ seq }) => seq < this.at);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    this.seek(this.#nextInPlay(direction)?.seq ?? this.at);
  }

  #stop() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  toggle() {
    if (this.playing) return this.#stop();
    this.playing = true;
    if (!this.#nextInPlay(1)) this.at = 0;
    this.#playNext();
  }

  #playNext() {
    const next = this.#nextInPlay(1);
    if (next) {
      this.#show(next.seq);
      this.#timer = setTimeout(() => this.#playNext(), Math.max(STEP_TIME, this.recording.rules.dwell?.(next) ?? 0));
    } else this.#stop();
    redraw();
  }

  /** @param {KeyboardEvent} event */
  #pressed(event) {
    const target = /** @type {Element} */ (event.target);
    const taken = target.closest(event.key === " " ? "dialog, select, button, summary" : "dialog, select");
    /** @type {Record<string, () => void>} */
    const keys = {
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.seek(1),
      End: () => this.seek(Infinity),
      " ": () => this.toggle(),
    };
    if (taken || event.altKey || event.ctrlKey || event.metaKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
    redraw();
  }

  /** @returns {Child} */
  draw() {
    return this.shown.value ? replayPage(this, this.shown.value) : this.shown.show(() => null);
  }
}
