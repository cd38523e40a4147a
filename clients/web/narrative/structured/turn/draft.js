// What is being chosen in a turn, and what the server says of it before it is sent.
/** @import { Command, Doc, Table, TurnPrompt } from "../types.js" */
import { Answer, barredNotice, hasLeave } from "../../../kit.js";

/** A turn brings a new prompt after each step, and its choices outlast those: an Aim comes between choosing and rolling.
 * @param {TurnPrompt} prompt */
export const draftName = ({ id, combatant, detail }) => (detail?.budget ? `turn:${combatant}:${detail.turn}` : id);

/** @param {Table} table @param {TurnPrompt} prompt @returns {Doc} */
export const turnDraft = (table, prompt) => table.draft(draftName(prompt), () => ({ modifiers: [] }));

/** @typedef {{ about: string, value?: any, barred?: { code: string, message: string, waivable: boolean } }} Verdict */

/** By combatant and type of command. @type {Map<string, Answer<Verdict>>} */
const answers = new Map();

/** The server's word on a command. Nothing may offer to send it until `maySend`. Draw `updated` on some element.
 * @param {Table} table @param {TurnPrompt} prompt @param {Command} command @param {() => void} [done] */
export function weighing(table, prompt, command, done) {
  const slot = `${prompt.combatant}:${command.type}`;
  const about = JSON.stringify([table.view.encounter, prompt.id, command]);
  const latest = answers.get(slot)?.value;
  const { value, barred } = latest?.about === about ? latest : /** @type {Partial<Verdict>} */ ({});
  const ask = () =>
    table.ask({ type: "weigh", prompt: prompt.id, command }).then(
      (value) => ({ about, value }),
      ({ code, message, waivable }) => ({ about, barred: { code, message, waivable } }),
    );
  return {
    isLegal: value !== undefined,
    /** It is legal, or the GM has allowed it. */
    maySend: value !== undefined || Boolean(barred?.waivable && hasLeave(table, barred)),
    /** Of the refusal, if it is barred. */
    code: barred?.code,
    /** While a new answer is on its way this is the last one, so that the page does not jump. */
    shown: barred ? undefined : latest?.value,
    /** Draws the cause, with the way to the GM's leave for what would be `sent`. */
    notice: barred && ((sent = command) => barredNotice(table, { ...barred, command: sent, prompt: prompt.id, done })),
    updated() {
      const answer = answers.get(slot) ?? new Answer();
      answers.set(slot, answer);
      answer.refresh([about, table.seq], ask);
    },
  };
}
