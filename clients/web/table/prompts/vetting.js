// What the referee would refuse is marked, with its cause, before anyone taps it.
/** @import { Command, Table } from "../../types.js" */
import { Answer } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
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

  /** Empty if none is known. @param {string} draft */
  cause(draft) {
    const { value, error } = this.#answer;
    return !error && value?.draft === draft ? value.refusal : "";
  }

  /** @param {string} draft */
  notice(draft) {
    return this.cause(draft) !== "" && notice("warn", this.cause(draft));
  }
}

/** @type {WeakMap<Table<any>, Record<string, Vetting>>} */
const vettings = new WeakMap();

/** Beside buttons that send at once: the refusal that they met, or else the one that this command of theirs would meet.
 * @param {Table<any>} table @param {string} at @param {Command<any>} command */
export function refusalOrWarning(table, at, command) {
  const byPlace = vettings.get(table) ?? {};
  vettings.set(table, byPlace);
  const vetting = (byPlace[at] ??= new Vetting(table));
  const draft = JSON.stringify(command);
  const shown = table.refusal(at) || vetting.notice(draft);
  return h("div", { hidden: !shown, updated: () => vetting.ask(draft, () => command) }, shown);
}
