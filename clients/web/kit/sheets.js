// What lies over the page: sheets (a dialog on a laptop, a drawer on a phone) and toasts.
/** @import { Child } from "../types.js" */
import { h, orElse, redraw } from "./dom.js";
import { button, iconButton, notice } from "./parts.js";

/** @typedef {{ key: number, title: string, body: (close: () => void) => Child, wide: boolean, onclose?: () => void, opener: Element | null, edited: Set<HTMLInputElement> }} Sheet */

/** @type {Sheet[]} */
const sheets = [];
let openedCount = 0;
let toastText = "";
let toastTimer = 0;
/** @type {{ text: string, undo: () => unknown, timer: number, within?: Sheet } | null} */
let offer = null;

/**
 * @param {string} title
 * @param {(close: () => void) => Child} body Called on every draw.
 * @param {{ wide?: boolean, onclose?: () => void }} [options]
 * @returns {() => void} Closes it.
 */
export function openSheet(title, body, { wide = false, onclose } = {}) {
  const sheet = { key: ++openedCount, title, body, wide, onclose, opener: document.activeElement, edited: new Set() };
  sheets.push(sheet);
  redraw();
  return () => close(sheet);
}

export const hasOpenSheet = () => sheets.length > 0;

export function closeSheets() {
  if (sheets.length) close(sheets[0]);
}

/** Closes the sheet and any above it. @param {Sheet} sheet */
function close(sheet) {
  if (!sheets.includes(sheet)) return;
  for (const each of sheets.splice(sheets.indexOf(sheet))) each.onclose?.();
  if (offer?.within && !sheets.includes(offer.within)) withdrawUndo();
  const countAtClosing = openedCount;
  redraw();
  queueMicrotask(() => {
    if (countAtClosing === openedCount && sheet.opener instanceof HTMLElement)
      sheet.opener.focus({ preventScroll: true });
  });
}

/** Shows a message for a few seconds. @param {string} text */
export function toast(text) {
  toastText = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => {
    toastText = "";
    redraw();
  }, 4000);
  redraw();
}

/** Says what was just wiped, with a button that brings it back.
 * @param {string} text @param {() => unknown} undo
 * @param {{ inForm?: boolean }} [options] `inForm`: it undoes an edit in the top sheet, and goes when that closes. */
export function offerUndo(text, undo, { inForm = false } = {}) {
  withdrawUndo();
  offer = { text, undo, timer: setTimeout(withdrawUndo, 12_000), within: inForm ? sheets.at(-1) : undefined };
}

export function withdrawUndo() {
  clearTimeout(offer?.timer);
  offer = null;
  redraw();
}

/** Words typed into a search are not worth keeping. @param {Sheet} sheet */
function holdsTypedText({ edited }) {
  const typed = "textarea, input:not([type=search], [type=checkbox], [type=radio], [type=range], [type=file])";
  return [...edited].some((field) => field.isConnected && field.matches(typed) && field.value.trim());
}

/** A tap outside is often a slip, or a way to put a phone's keyboard away. @param {Sheet} sheet */
function tappedOutside(sheet) {
  if (holdsTypedText(sheet)) toast("This stays open, to keep what you typed.");
  else close(sheet);
}

/** @param {Sheet} sheet */
function dialog(sheet) {
  const closeThis = () => close(sheet);
  return h(
    "dialog.sheet",
    {
      key: sheet.key,
      class: sheet.wide && "wide",
      "aria-label": sheet.title,
      mounted(/** @type {HTMLDialogElement} */ node) {
        node.showModal();
        // A handler would redraw the page, and so reset a checkbox before its change is heard.
        node.addEventListener("input", ({ target }) => sheet.edited.add(/** @type {HTMLInputElement} */ (target)));
      },
      onclose: closeThis,
      onmousedown: (event) => event.target === event.currentTarget && tappedOutside(sheet),
    },
    h(
      "header.spread",
      h("h2", { tabindex: -1, autofocus: true }, sheet.title),
      iconButton("close", "Close", closeThis),
    ),
    h(
      "div.sheet-body.stack",
      { tabindex: 0 },
      orElse(sheet.body, () => notice("bad", "This cannot be shown."))(closeThis),
    ),
    sheet === sheets.at(-1) && toastArea(),
  );
}

/** @param {NonNullable<typeof offer>} offered */
function undoToast({ text, undo, timer }) {
  const undoOnce = () => {
    withdrawUndo();
    return undo();
  };
  return h(
    "div.row.undo",
    { key: timer },
    h("span.grow", text),
    button("Undo", undoOnce, { kind: "small", icon: "undo" }),
    iconButton("close", "Dismiss", withdrawUndo),
  );
}

/** It lies over the banner, where it can cover no prompt's button. */
function toastArea() {
  return h("div.toast", { role: "status" }, offer && undoToast(offer), toastText && h("span", toastText));
}

export function overlays() {
  return [sheets.map(dialog), !sheets.length && toastArea()];
}
