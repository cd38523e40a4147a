// The replay: any moment through any allowed eyes, from a server or from a file.
/** @import { Child, Entry, Panels, View } from "../types.js" */
/** @import { Explanation } from "../wire.js" */
/** @import { Point } from "../wire.js" */
import { Awaited } from "../kit/awaited.js";
import { redraw } from "../kit/dom.js";
import { Moment } from "../table/scene.js";
import { isAside } from "../table/story/entries.js";
import { replayPage } from "./page.js";

/**
 * @typedef {object} Reel What there is to replay.
 * @property {Panels} rules
 * @property {[seat: string, label: string][]} eyes
 * @property {Point[]} points
 * @property {(eyes: string) => Promise<Entry[]>} entries From the first commit to the last that these eyes may see.
 * @property {(at: number, eyes: string) => Promise<View>} view
 * @property {(at: number, eyes: string) => Promise<Explanation>} explain
 * @property {(entry: Entry, eyes: string) => Child} [actions]
 * @property {() => void} [leave]
 */
/** @typedef {{ eyes: string, whole: Moment, now: Moment, why: Explanation }} Frame */

const BEAT = 1400;

/** @param {string} seat @param {(id: string) => string} name */
export function eyesLabel(seat, name) {
  const known = new Map([
    ["*", "Everything"],
    ["gm", "The GM's eyes"],
    ["spectator", "A spectator's eyes"],
  ]);
  return known.get(seat) ?? `${name(seat)}'s eyes`;
}

export class Viewer {
  playing = false;
  /** @type {"board" | "plots" | "why" | "story"} */
  tab = "board";
  /** Said above the reasons until the reader moves on. */
  note = "";
  /** @type {Awaited<Frame>} */
  frame = new Awaited();
  /** The end of the encounter through each pair of eyes. @type {Map<string, Promise<Moment>>} */
  #wholes = new Map();
  #timer = 0;
  #closed = new AbortController();

  /** @param {Reel} reel @param {number} at @param {string} eyes */
  constructor(reel, at, eyes) {
    this.reel = reel;
    this.at = at;
    this.eyes = eyes;
    this.ready = this.frame.run(this.#fetch());
    addEventListener("keydown", (event) => this.#pressed(event), { signal: this.#closed.signal });
  }

  close() {
    this.#closed.abort();
    this.#stop();
  }

  /** @param {string} eyes */
  async #whole(eyes) {
    const entries = await this.reel.entries(eyes);
    return new Moment(this.reel.rules, await this.reel.view(entries.length, eyes), entries.length, entries);
  }

  /** One request at a time, so a dragged scrubber fetches where it is now and not everywhere that it has been.
   * @returns {Promise<Frame>} */
  async #fetch() {
    const { reel, eyes } = this;
    const fetching = this.#wholes.get(eyes) ?? this.#whole(eyes);
    const whole = await fetching;
    this.#wholes.set(eyes, fetching);
    const at = (this.at = Math.max(1, Math.min(this.at, whole.seq)));
    const [view, why] = await Promise.all([reel.view(at, eyes), reel.explain(at, eyes)]);
    const frame = { eyes, whole, why, now: new Moment(reel.rules, view, at, whole.entries.slice(0, at)) };
    if (at === this.at && eyes === this.eyes) return frame;
    this.frame.value = frame;
    redraw();
    return this.#fetch();
  }

  /** @param {number} at */
  #show(at) {
    this.at = at;
    this.note = "";
    if (!this.frame.busy) this.frame.run(this.#fetch());
    redraw();
  }

  /** @param {number} at */
  seek(at) {
    this.#stop();
    this.#show(at);
  }

  /** @param {string} eyes */
  lookThrough(eyes) {
    this.eyes = eyes;
    this.#show(this.at);
  }

  /** The nearest entry that way which says something about the game. @param {1 | -1} way */
  #neighbour(way) {
    const told = (this.frame.value?.whole.entries ?? []).filter((entry) => entry.story.length && !isAside(entry));
    return way > 0 ? told.find(({ seq }) => seq > this.at) : told.findLast(({ seq }) => seq < this.at);
  }

  /** @param {1 | -1} way */
  step(way) {
    this.seek(this.#neighbour(way)?.seq ?? this.at);
  }

  #stop() {
    this.playing = false;
    clearTimeout(this.#timer);
  }

  toggle() {
    if (this.playing) return this.#stop();
    this.playing = true;
    if (!this.#neighbour(1)) this.at = 0;
    this.#beat();
  }

  #beat() {
    const next = this.#neighbour(1);
    if (next) {
      this.#show(next.seq);
      this.#timer = setTimeout(() => this.#beat(), Math.max(BEAT, this.reel.rules.dwell?.(next) ?? 0));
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
    return this.frame.value ? replayPage(this, this.frame.value) : this.frame.show(() => null);
  }
}
