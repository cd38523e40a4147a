// Work that takes a while, in a form that a page can draw.
/** @import { Ask, Child, Doc } from "../types.js" */
import { h, redraw } from "./dom.js";
import { notice } from "./parts.js";

/** @template T */
export class Awaited {
  /** @type {T | undefined} */
  value;
  error = "";
  busy = false;
  #runs = 0;

  /** @param {Promise<T>} [work] */
  constructor(work) {
    if (work) this.run(work);
  }

  /** Only the latest run counts. Never throws. @param {Promise<T>} work */
  async run(work) {
    const run = ++this.#runs;
    this.busy = true;
    this.error = "";
    try {
      const value = await work;
      if (run === this.#runs) this.value = value;
    } catch (error) {
      if (run === this.#runs) this.error = /** @type {Error} */ (error).message;
    }
    if (run === this.#runs) this.busy = false;
    redraw();
  }

  problem() {
    return this.error && notice("bad", this.error);
  }

  /** @param {(value: T) => Child} draw @returns {Child} */
  show(draw) {
    return this.problem() || (this.value === undefined ? h("p.muted", "One moment…") : draw(this.value));
  }
}

/** What the server works out for a form. Drawing only reads it: the question goes afterwards, from an `updated`.
 * @template T @extends {Awaited<T>} */
export class Answer extends Awaited {
  #asked = "";
  #timer = 0;

  /** Whether the latest question has yet to be answered, or even sent. */
  get waiting() {
    return this.busy || this.#timer !== 0;
  }

  /** @param {unknown} question */
  isTo(question) {
    return JSON.stringify(question) === this.#asked;
  }

  /** Asks, unless that question was the last. The earlier answer stays until the next one comes.
   * @param {unknown} question @param {() => Promise<T>} ask @param {number} [pause] Milliseconds to wait for more typing. */
  refresh(question, ask, pause = 0) {
    if (this.isTo(question)) return;
    clearTimeout(this.#timer);
    const send = () => {
      this.#timer = 0;
      this.run(ask());
    };
    if (pause && this.#asked) this.#timer = setTimeout(send, pause);
    else send();
    this.#asked = JSON.stringify(question);
  }
}

const TYPING_PAUSE_MS = 250;

/** By the document that a form changes. @type {WeakMap<Doc, Answer<any>>} */
const workings = new WeakMap();

/** Asks what the rules make of a file that is being typed. Call it from an element's `updated`.
 * @param {Doc} owner What the answer is kept with. @param {Doc} file @param {Ask<any>} ask */
export function workOut(owner, file, ask) {
  const answer = workings.get(owner) ?? new Answer();
  workings.set(owner, answer);
  const game = async () => (await ask({ type: "work_out", encounter: file, alone: true })).game;
  answer.refresh(file, game, TYPING_PAUSE_MS);
}

/** The `game` of that file's view. The last good one stays beside a refusal. @param {Doc} owner */
export const workedOut = (owner) => workings.get(owner);
