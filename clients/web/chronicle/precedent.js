// Under a verdict's reason: earlier rulings that are like this dispute. It needs no tap, and one tap reuses a reason.
/** @import { Child, Table } from "../types.js" */
/** @import { Ruling } from "../wire.js" */
import { Answer } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { loadStyle } from "../kit/layout.js";
import { day } from "./lists.js";

const TYPING_PAUSE_MS = 400;

/** @param {Table} table @param {number} challenge @param {{ reason: string }} typed @returns {Promise<() => Child>} */
export async function precedent(table, challenge, typed) {
  await loadStyle("chronicle/style.css");
  /** @type {Answer<Ruling[]>} */
  const alike = new Answer();
  const events = table.entries.find(({ seq }) => seq === challenge)?.events ?? [];
  const complaint = events.map((event) => (event.type === "Said" && event.text) || "").join("");
  let taken = "";

  /** @param {string} like @param {Element} node */
  async function ask(like, node) {
    for (;;) {
      const { rulings, partial } = await table.ask({ type: "precedents", like });
      if (!partial || !node.isConnected || !alike.isTo(like)) return rulings;
    }
  }

  /** What the GM types counts too, but the list stands still for a reason that was taken from it. @param {Element} node */
  function updated(node) {
    const like = `${typed.reason} ${complaint}`;
    if (!taken || typed.reason !== taken) alike.refresh(like, () => ask(like, node), TYPING_PAUSE_MS);
  }

  /** @param {Ruling} ruling */
  const offer = ({ encounter, commit, time, challenge: asked, lines, reason }) =>
    h(
      "button",
      { key: `${encounter} ${commit}`, type: "button", onclick: () => (typed.reason = taken = reason ?? "") },
      h("span.muted", asked.at(-1)),
      h("span.reason", reason),
      h("span.hint", `${day(time)} · ${lines[0]}`),
    );

  return () =>
    h(
      "div.field.precedent",
      { updated, hidden: !alike.value?.length },
      h("span.label", "Precedent: tap one to give the same reason"),
      h("div.offers", { role: "group", "aria-label": "Precedent" }, alike.value?.map(offer)),
    );
}
