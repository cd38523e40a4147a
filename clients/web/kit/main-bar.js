// A prompt's main button is always in sight: while its place is scrolled away or covered, it docks at the column's foot.
/** @import { Child } from "../types.js" */
import { afterEachDraw, h } from "./dom.js";

/** @param {...Child} children The main button, with at most one other button or one short line. */
export const mainBar = (...children) => h("div.main-place", h("div.main-bar", children));

/** @param {HTMLElement} place @param {DOMRect} column */
function isInSight(place, column) {
  const { top, bottom, left, width } = place.getBoundingClientRect();
  if (top < column.top || bottom > column.bottom) return false;
  // Nothing can be hit under a sheet, or in a card that is frozen.
  if (document.querySelector("dialog[open]") || place.closest("[inert]")) return true;
  return place.contains(document.elementFromPoint(left + width / 2, top + 1));
}

/** @param {HTMLElement} place @param {HTMLElement} column */
function dock(place, column) {
  const { left, bottom } = column.getBoundingClientRect();
  const inner = place.getBoundingClientRect();
  const sizes = { height: inner.height, left, bottom, width: column.clientWidth, inset: inner.left - left };
  for (const [name, pixels] of Object.entries(sizes)) place.style.setProperty(`--dock-${name}`, `${pixels}px`);
  place.toggleAttribute("data-docked", true);
}

/** Of several prompts, one button in sight is enough. Otherwise the nearest docks. */
function placeBars() {
  const column = document.querySelector(".play");
  if (!(column instanceof HTMLElement) || !column.clientHeight) return;
  const places = /** @type {HTMLElement[]} */ ([...column.querySelectorAll(".main-place")]);
  for (const place of places) place.removeAttribute("data-docked");
  const box = column.getBoundingClientRect();
  if (!places.length || places.some((place) => isInSight(place, box))) return;
  const isBelowTheTop = (/** @type {HTMLElement} */ place) => place.getBoundingClientRect().bottom > box.top;
  dock(places.find(isBelowTheTop) ?? places[places.length - 1], column);
}

export function keepMainBarInSight() {
  afterEachDraw(placeBars);
  // None of these bubbles: a scroll, a fold that opens, and a stylesheet that arrives.
  for (const type of ["scroll", "toggle", "load"]) document.addEventListener(type, placeBars, { capture: true });
  addEventListener("resize", placeBars);
}
