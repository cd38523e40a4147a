// While a command waits for its answer, what it was made from cannot be changed. With no connection, it can be cancelled.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
/** @import { Waiting } from "./outbox.js" */
import { h } from "../../kit/dom.js";
import { button, notice } from "../../kit/parts.js";

/** Where the keyboard was when each part froze. @type {WeakMap<Element, Element | null>} */
const focusBefore = new WeakMap();

/** @param {boolean} isFrozen @param {...Child} children */
export function frozenIf(isFrozen, ...children) {
  /** @param {HTMLElement} node */
  function updated(node) {
    if (isFrozen && !focusBefore.has(node)) focusBefore.set(node, document.activeElement);
    const focused = focusBefore.get(node);
    if (isFrozen || !focusBefore.delete(node) || document.activeElement !== document.body) return;
    const next = focused?.isConnected ? focused : node.closest("[tabindex='-1']");
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
  return h("div.stack.freezes", { inert: isFrozen, updated }, children);
}

/** @param {Session} table @param {Waiting[]} waiting @returns {Child} */
export function waitingNotice({ outbox, offline }, waiting) {
  if (!offline || !waiting.length) return null;
  const canCancel = waiting.every((each) => outbox.canWithdraw(each));
  const cancel = () => waiting.forEach((each) => outbox.withdraw(each));
  const words = canCancel
    ? "This is sent when the connection is back."
    : "The connection dropped as this was sent. It is played once, as shown.";
  return notice("warn", h("div.offer", h("span", words), canCancel && button("Cancel", cancel, { kind: "small" })));
}
