// What the referee says of a draft. It is asked after every change, and nothing is played by asking.
/** @import { Bar, Command, DraftCheck, ForfeitPrompt, ScriptPrompt, Table } from "../types.js" */
import { redraw } from "../../../kit.js";

/**
 * @typedef {object} Inquiry
 * @property {string} prompt
 * @property {string} question All that the answer depends on.
 * @property {Promise<DraftCheck | undefined>} answer Undefined if none could be had.
 * @property {DraftCheck} [latest] The answer, or until it comes the one before it.
 * @property {Command} [about] The draft that `latest` is about.
 * @property {boolean} answered
 */

export const ALLOWED = "The GM allows it";

/** The last for each fighter. @type {Map<string, Inquiry>} */
const inquiries = new Map();

export class Check {
  /** @param {Table} table @param {ScriptPrompt | ForfeitPrompt} prompt @param {Command} command */
  constructor(table, prompt, command) {
    this.table = table;
    this.prompt = prompt;
    this.command = command;
    const { encounter, game } = table.view;
    const who = prompt.combatant;
    this.question = JSON.stringify([
      encounter,
      prompt.id,
      prompt.detail,
      game.profiles[who],
      game.fighters[who],
      command,
    ]);
  }

  get #inquiry() {
    const inquiry = inquiries.get(this.prompt.combatant);
    return inquiry?.prompt === this.prompt.id ? inquiry : undefined;
  }

  /** The answer about this very draft, if it has come. */
  get answer() {
    const inquiry = this.#inquiry;
    return inquiry?.question === this.question && inquiry.answered ? inquiry.latest : undefined;
  }

  /** Whether the GM has waived this rule for this prompt. @param {Bar | null | undefined} bar */
  isAllowed(bar) {
    const { seats, you } = this.table.view;
    if (!bar?.waivable) return false;
    const covers = (/** @type {NonNullable<typeof you.leaves>[number]} */ { code, prompts, request }) =>
      code === bar.code && !request && prompts.includes(this.prompt.id);
    return Boolean(you.leaves?.some(covers)) || seats[this.table.seat].allowed.includes(bar.code);
  }

  /** The bar, unless the GM has waived it. @param {Bar | null | undefined} bar */
  standing(bar) {
    return (!this.isAllowed(bar) && bar) || undefined;
  }

  /** The first fault that the GM has not waived. */
  get objection() {
    return this.answer?.faults.find((fault) => this.standing(fault));
  }

  /** What the palette says of an action. It may be one change behind, so that it does not flicker.
   * @param {number} place @param {string} action @returns {{ bar?: Pick<Bar, "message" | "brief">, note?: string }} */
  verdictOn(place, action) {
    const { barred, notes } = this.#inquiry?.latest ?? {};
    if (this.isAllowed(barred?.[place]?.[action])) return { note: ALLOWED };
    if (barred?.[place]) return { bar: barred[place][action], note: notes?.[place][action] };
    const message = this.prompt.detail.limits.barred[action];
    return message ? { bar: { message, brief: message } } : {};
  }

  /** What is wrong with a script's action, and what will become of it. One that has not been changed keeps its last
   * answer until the next comes. @param {number} place */
  ofPlace(place) {
    const { latest, about } = this.#inquiry ?? {};
    const moveIn = (/** @type {Command | undefined} */ command) =>
      JSON.stringify(command?.type === "script" && command.volleys.flat()[place]);
    const isSame = moveIn(about) === moveIn(this.command);
    const isLost = place < this.prompt.detail.limits.lost;
    const fault = isSame ? latest?.faults[place] : null;
    return {
      fault: this.standing(fault),
      isAllowed: this.isAllowed(fault),
      forecast: isSame || isLost ? latest?.forecast[place] : undefined,
    };
  }

  /** Asks, unless this has been asked already. Call it from a handler or after drawing. */
  ask() {
    const before = this.#inquiry;
    if (before?.question === this.question) return before.answer;
    const { table, prompt, command, question } = this;
    // Without an answer nothing is barred, and the referee still has the last word when the script is sent.
    const answer = table.ask({ type: "weigh", prompt: prompt.id, command }).catch(() => undefined);
    const inquiry = {
      prompt: prompt.id,
      question,
      answer,
      latest: before?.latest,
      about: before?.about,
      answered: false,
    };
    inquiries.set(prompt.combatant, inquiry);
    answer.then((latest) => {
      Object.assign(inquiry, { latest, about: command, answered: true });
      redraw();
    });
    return answer;
  }
}
