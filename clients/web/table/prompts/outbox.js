// A seat's commands, from the tap to the answer. What is played, or offered to be sent again, is what the screen shows.
/** @import { Command, Message, Prompt, Sending } from "../../types.js" */
/** @import { Refused } from "../../net/connection.js" */
/** @import { Session } from "../session.js" */
/** @import { Refusal } from "./refusal.js" */
import { redraw } from "../../kit/dom.js";
import { showFieldAtFault } from "../../kit/fields.js";
import { toast } from "../../kit/sheets.js";
import { tapHasSent } from "../../kit/taps.js";
import { questionOf } from "./question.js";

/**
 * @typedef {object} Waiting A command that has no answer yet.
 * @property {Extract<Message, { type: "command" }>} message
 * @property {string} at
 * @property {Prompt} [answers]
 * @property {boolean} outdated Whether what it was made from has changed since.
 */

export class Outbox {
  /** By the place where each is drawn. @type {Map<string, Refusal>} */
  refusals = new Map();
  /** @type {Set<Waiting>} */
  #waiting = new Set();
  #table;

  /** @param {Session} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {string} at */
  waitingAt(at) {
    return [...this.#waiting].filter((each) => each.at === at);
  }

  /** Those that answer a prompt. */
  get answers() {
    return [...this.#waiting].filter(({ answers }) => answers);
  }

  /** Gives the server's `accepted`, or null. @param {Command} command @param {Sending} how */
  async submit(command, { prompt, at = prompt ?? "", done }) {
    const table = this.#table;
    if (at && this.waitingAt(at).length) return null;
    // What the same tap changed before it sent is part of the command.
    table.drafts.saveChanged();
    const answers = table.prompts.find(({ id }) => id === prompt);
    const waiting = { message: this.#messageOf(command, prompt), at, answers, outdated: false };
    this.#waiting.add(waiting);
    this.refusals.delete(at);
    tapHasSent();
    redraw();
    try {
      const accepted = await table.ask(waiting.message);
      if (prompt) table.forget(prompt);
      done?.();
      return accepted;
    } catch (error) {
      const refused = /** @type {Refused} */ (error);
      if (refused.code === "withdrawn") return null;
      const { code, message, waivable } = refused;
      showFieldAtFault(refused);
      const promptIsGone = at === prompt && !table.prompts.some(({ id }) => id === prompt);
      if (!at || promptIsGone || waiting.outdated) toast(message);
      else
        this.refusals.set(at, {
          code,
          message,
          waivable,
          command: structuredClone(command),
          prompt,
          answers,
          at,
          done,
        });
      return null;
    } finally {
      this.#waiting.delete(waiting);
      redraw();
    }
  }

  /** @param {Command} command @param {string} [prompt] @returns {Extract<Message, { type: "command" }>} */
  #messageOf(command, prompt) {
    const { text, ...withoutText } = command;
    const isForAnother = this.#table.borrowed.some(({ id }) => id === prompt);
    const fields = isForAnother
      ? { command: { type: "act_for", prompt, command: withoutText, text } }
      : { command, prompt };
    return { type: "command", ...structuredClone(fields) };
  }

  /** Whether it has never left this page, and so cannot have been played. @param {Waiting} waiting */
  canWithdraw({ message }) {
    return this.#table.feed.connection.isUnsent(message);
  }

  /** @param {Waiting} waiting */
  withdraw({ message }) {
    this.#table.feed.connection.withdraw(message);
  }

  /** A draft under any name but a prompt's id may bear on every prompt. @param {string} name */
  draftChanged(name) {
    const owner = this.#table.prompts.find(({ id }) => id === name);
    this.#outdate(({ id }) => !owner || id === owner.id);
  }

  /** The page calls this before it sends what waited for the connection. @param {Prompt[]} open */
  promptsChanged(open) {
    /** @param {Prompt} then */
    const asksOtherwise = (then) => open.some((now) => now.id === then.id && questionOf(now) !== questionOf(then));
    for (const waiting of this.answers) {
      if (!waiting.answers || !asksOtherwise(waiting.answers) || !this.canWithdraw(waiting)) continue;
      this.withdraw(waiting);
      toast("Things changed while you were offline, so your move was not sent. Look again, and send it.");
    }
    this.#outdate(asksOtherwise);
  }

  /** @param {(prompt: Prompt) => boolean} hasChanged */
  #outdate(hasChanged) {
    for (const waiting of this.#waiting) waiting.outdated ||= Boolean(waiting.answers && hasChanged(waiting.answers));
    for (const [at, { answers }] of this.refusals) {
      if (answers && hasChanged(answers) && this.refusals.delete(at)) redraw();
    }
  }
}
