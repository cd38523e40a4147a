// A refusal, beside what caused it, with the way to dispute it.
/** @import { Command } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button, notice } from "../../kit/parts.js";

/** @typedef {{ code: string, message: string, waivable: boolean, command: Command, prompt?: string, at: string, done?: () => void }} Refusal */

/** @param {Session} table @param {Refusal} refusal */
export function refusalNotice(table, refusal) {
  const canBeAllowed = refusal.waivable && refusal.prompt !== undefined;
  const recourse = canBeAllowed && (table.gm ? allowButton : challengeButton)(table, refusal);
  const scrollTo = (/** @type {Element} */ node) => node.scrollIntoView({ block: "nearest" });
  return h("div", { mounted: scrollTo }, notice("bad", refusal.message, recourse && h("div.wrap", recourse)));
}

/** @param {Session} table @param {Refusal} refusal */
function allowButton(table, { code, command, prompt, at }) {
  const seat = table.view.waiting[prompt ?? ""]?.seat ?? "gm";
  const allow = async () => {
    const allowed = await table.send({ type: "allow", seat, code, prompt, text: "Allowed, this once." });
    if (allowed) await table.send(command, { prompt, at });
  };
  return button("Allow it once", allow, { kind: "small", icon: "scales" });
}

/** @param {Session} table @param {Refusal} refusal */
function challengeButton(table, { code, command, prompt, at, done }) {
  const { seats, disputes, you } = table.view;
  if (seats[table.seat].allowed.includes(code) || you.leaves?.some((leave) => leave.code === code)) {
    return button("The GM allows it: send again", () => table.send(command, { prompt, at, done }), {
      kind: "small primary",
    });
  }
  const waiting = Object.entries(disputes).filter(([, each]) => each.seat === table.seat && !each.verdict);
  if (waiting.some(([seq, each]) => (each.code || you.refusals?.[seq]) === code)) {
    return h("span.hint", "The GM has been asked.");
  }
  const ask = () => table.send({ type: "challenge_refusal", command, prompt });
  return button("Ask the GM to allow it", ask, { kind: "small", icon: "flag" });
}
