// Times and deadlines in words.
import { h, redraw } from "./dom.js";
import { chip, plural } from "./parts.js";

/** @param {number} seconds */
function duration(seconds) {
  if (seconds < 90) return plural(Math.round(seconds), "second");
  if (seconds < 3570) return plural(Math.round(seconds / 60), "minute");
  return seconds < 48 * 3600 ? plural(Math.round(seconds / 3600), "hour") : plural(Math.round(seconds / 86400), "day");
}

/** @param {number} time */
export function ago(time) {
  const seconds = (Date.now() - time) / 1000;
  return seconds < 90 ? "just now" : `${duration(seconds)} ago`;
}

/** @param {number} time */
export function dated(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @type {WeakMap<Element, number>} */
const timers = new WeakMap();

/** @param {number | null | undefined} deadline */
export function countdown(deadline) {
  if (!deadline) return null;
  const left = Math.max(0, (deadline - Date.now()) / 1000);
  /** @param {Element} node */
  const updated = (node) => {
    clearTimeout(timers.get(node));
    if (left) timers.set(node, setTimeout(redraw, left < 120 ? 1000 : 20_000));
  };
  const words = left ? `${duration(left)} left` : "Time is up";
  return h("span", { title: dated(deadline), updated }, chip(words, left < 60 ? "warn" : "", "clock"));
}
