// What the server works out for a form, so that the form needs no rules.
import { Awaited } from "../kit.js";

/** Drawing only reads an answer. The question is sent afterwards, from an element's `updated`.
 * @template T @extends {Awaited<T>} */
export class Answer extends Awaited {
  #asked = "";
  #timer = 0;

  /** @param {unknown} question */
  isTo(question) {
    return JSON.stringify(question) === this.#asked;
  }

  /** Asks, unless that question was the last. The earlier answer stays until the next one comes.
   * @param {unknown} question @param {() => Promise<T>} ask @param {number} [pause] Milliseconds to wait for more typing. */
  refresh(question, ask, pause = 0) {
    if (this.isTo(question)) return;
    clearTimeout(this.#timer);
    if (pause && this.#asked) this.#timer = setTimeout(() => this.run(ask()), pause);
    else this.run(ask());
    this.#asked = JSON.stringify(question);
  }
}
