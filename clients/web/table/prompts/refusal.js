// A refusal, beside what caused it, with the way to dispute it. It goes when its draft or its prompt changes, so the
// command that it sends again is the one on the screen.
/** @import { Command, Prompt, Table } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { bringIntoSight, h } from "../../kit/dom.js";
import { button, notice } from "../../kit/parts.js";

/** @typedef {{ code: string, message: string, waivable: boolean, command: Command, prompt?: string, answers?: Prompt, at: string, done?: () => void, despite?: number, foreseen?: boolean }} Refusal */

/** @param {Session} table @param {Refusal} refusal */
export function refusalNotice(table, refusal) {
  const canBeAllowed = refusal.waivable && refusal.prompt !== undefined;
  const recourse = canBeAllowed && (table.gm ? allowButton : challengeButton)(table, refusal);
  return h("div", { mounted: bringIntoSight }, notice("bad", refusal.message, recourse && h("div.wrap", recourse)));
}

/** The same for a command that has not been sent, from what `weigh` was refused with.
 * @param {Table<any>} table @param {Omit<Refusal, "at" | "command"> & { command: Command<any>, prompt: string }} barred */
export function barredNotice(table, barred) {
  const refusal = { ...barred, at: barred.prompt, despite: 0, foreseen: true };
  const recourse =
    barred.waivable && (table.gm ? allowButton : challengeButton)(/** @type {Session} */ (table), refusal);
  return notice("warn", barred.message, recourse && h("div.wrap", recourse));
}

/** @param {Session} table @param {Refusal} refusal */
function allowButton(table, refusal) {
  const { code, command, prompt, at, done } = refusal;
  const seat = table.view.waiting[prompt ?? ""]?.seat ?? "gm";
  const allow = async () => {
    const allowed = await table.send({ type: "allow", seat, code, prompt, text: "Allowed, this once." });
    const stillStands = refusal.foreseen || table.refusals.get(at) === refusal;
    if (allowed && stillStands) await table.send(command, { prompt, at, done });
  };
  return button("Allow it once", allow, { kind: "small", icon: "scales" });
}

/** The seat's leaves that answer a request about this very refusal.
 * @param {Table<any>} table @param {{ code: string, message: string }} refusal */
const requestedLeaves = ({ view }, { code, message }) =>
  (view.you.leaves ?? []).filter(
    (leave) => leave.code === code && leave.request && message.endsWith(leave.request.told),
  );

/** A leave that answers a request covers that alone. The refusal came `despite` any that stood then.
 * @param {Table<any>} table @param {{ code: string, message: string, despite?: number }} refusal */
export function hasLeave(table, refusal) {
  const { seats, you } = table.view;
  const isOpenToAny = you.leaves?.some(({ code, request }) => code === refusal.code && !request);
  const isRequested = requestedLeaves(table, refusal).length > (refusal.despite ?? 0);
  return Boolean(seats[table.seat]?.allowed.includes(refusal.code) || isOpenToAny || isRequested);
}

/** @param {Session} table @param {Refusal} refusal */
function challengeButton(table, refusal) {
  const { code, command, prompt, at, done } = refusal;
  const { disputes, you } = table.view;
  refusal.despite ??= requestedLeaves(table, refusal).length;
  if (hasLeave(table, refusal)) {
    const label = `The GM allows it: ${refusal.foreseen ? "go ahead" : "send again"}`;
    return button(label, () => table.send(command, { prompt, at, done }), {
      kind: "small primary",
    });
  }
  if (table.nobodyRules) return null;
  const waiting = Object.entries(disputes).filter(([, each]) => each.seat === table.seat && !each.verdict);
  if (waiting.some(([seq, each]) => (each.code || you.refusals?.[seq]) === code)) {
    return h("span.hint", "The GM has been asked.");
  }
  const ask = () => table.send({ type: "challenge_refusal", command, prompt });
  return button("Ask the GM to allow it", ask, { kind: "small", icon: "flag" });
}
