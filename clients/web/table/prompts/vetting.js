// What the referee would refuse is marked, with its cause, before anyone taps it.
/** @import { Command, Table } from "../../types.js" */
import { Answer } from "../../kit/awaited.js";
import { notice } from "../../kit/parts.js";

const TYPING_PAUSE_MS = 250;

export class Vetting {
  /** @type {Answer<{ draft: string, refusal: string }>} */
  #answer = new Answer();

  /** @param {Table<any>} table */
  constructor(table) {
    this.table = table;
  }

  /** Asks once for each draft and commit. Call it from an `updated`.
   * @param {string} draft Changes whenever the command does. @param {() => Command<any>} command */
  ask(draft, command) {
    const vet = async () => ({ draft, ...(await this.table.ask({ type: "vet", command: command() })) });
    const isBeingTyped = draft !== this.#answer.value?.draft;
    this.#answer.refresh([draft, this.table.seq], vet, isBeingTyped ? TYPING_PAUSE_MS : 0);
  }

  /** @param {string} draft */
  notice(draft) {
    const { value, error } = this.#answer;
    return !error && value?.draft === draft && value.refusal !== "" && notice("warn", value.refusal);
  }
}
