// Tells the GM when the group's pings do not arrive.
/** @import { Child } from "../../types.js" */
/** @import { WebhookState } from "../../wire.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { button, notice } from "../../kit/parts.js";
import { openSettings } from "../menu/menu.js";

/** Any node may send a ping, and the outcome is in no commit, so the page asks. */
const ASK_EVERY_MS = 5000;

/** @type {WeakMap<Session, Awaited<WebhookState>>} */
const webhooks = new WeakMap();

/** What the server last said of the campaign's webhook. @param {Session} table */
export function webhookOf(table) {
  const webhook = webhooks.get(table) ?? new Awaited();
  webhooks.set(table, webhook);
  return webhook;
}

/** @param {Session} table @returns {Child} */
export function pingTrouble(table) {
  if (!table.gm || !table.view.slow) return null;
  const webhook = webhookOf(table);
  /** @param {Element} node */
  async function watch(node) {
    if (!node.isConnected) return;
    if (!document.hidden) await webhook.run(table.ask({ type: "webhook" }));
    setTimeout(watch, ASK_EVERY_MS, node);
  }
  const trouble = webhook.value?.trouble;
  const mend = button("Mend the pings", () => openSettings(table, "openPace"), { kind: "small" });
  return h(
    "div",
    { key: "pings", hidden: !trouble, mounted: watch },
    trouble && notice("bad", h("div.offer", h("span", h("strong", "Pings are not arriving. "), trouble.message), mend)),
  );
}
