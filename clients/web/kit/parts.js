// Buttons and the other small parts that every screen is made of.
/** @import { Child, Props } from "../types.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { stemAndNumber } from "./initials.js";

/** @typedef {"" | "accent" | "good" | "warn" | "bad"} Tone */

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Props} [options] `kind` ("primary", "quiet", "danger", "small", "wide", or several), `icon`, and attributes.
 */
export function button(label, onclick, { kind = "", icon: name, ...props } = {}) {
  return h(
    "button.button",
    { type: "button", onclick, ...props, class: [kind, props.class] },
    name && icon(name),
    label,
  );
}

/** @param {string} name @param {string} label @param {(event: MouseEvent) => unknown} onclick @param {Props} [options] */
export function iconButton(name, label, onclick, options = {}) {
  const kind = `square ${options.kind ?? "quiet"}`;
  return button(null, onclick, { icon: name, "aria-label": label, title: label, ...options, kind });
}

/** A row of a menu. @param {string} name @param {Child} label @param {Child} hint @param {() => unknown} onclick */
export function menuItem(name, label, hint, onclick) {
  const words = h("span.grow", h("strong", label), hint && h("span.hint", hint));
  return h("button.menu-item", { type: "button", onclick }, icon(name), words);
}

/** @param {{ title?: Child, aside?: Child } & Props} options @param {...Child} children */
export function card({ title, aside, ...props }, ...children) {
  return h("section.card", props, title && h("header.spread", h("h2", title), aside), children);
}

/** @param {Child} label @param {Tone} [tone] @param {string} [name] An icon. */
export function chip(label, tone = "", name = "") {
  return h("span.chip", { class: tone }, name && icon(name), label);
}

/** A labelled bar, in notches where they can be counted.
 * @param {string} label @param {number} value @param {number} max @param {Tone} [tone] */
export function meter(label, value, max, tone = "bad") {
  const share = `${Math.min(100, (100 * value) / Math.max(max, 1))}%`;
  return h(
    "div.meter",
    { class: tone, role: "img", "aria-label": `${label}: ${value} of ${max}` },
    h("span.spread", h("span", label), h("b", `${value}/${max}`)),
    h("span.bar", { style: { "--share": share, "--notches": max > 0 && max <= 30 ? max : 1 } }),
  );
}

/** @param {Tone} tone @param {...Child} children */
export function notice(tone, ...children) {
  const name = { good: "check", warn: "warning", bad: "warning", accent: "info", "": "info" }[tone];
  return h("div.notice", { class: tone, role: tone === "bad" ? "alert" : null }, icon(name), h("div.grow", children));
}

/** A part that opens on a tap, and stays open across updates. @param {Child} summary @param {...Child} children */
export function fold(summary, ...children) {
  return h("details.fold", h("summary", summary, icon("down")), h("div.stack", children));
}

/** A name on one line. If it is too long, its number is the last thing to go. @param {string} name */
export function clippedName(name, tag = "b") {
  const [stem, number] = stemAndNumber(name);
  return h(`${tag}.numbered`, h("span.clipped", stem), number && ` ${number}`);
}

/** Words for a screen reader alone. @param {string} text */
export function spoken(text) {
  return h("span.spoken", text);
}

/** "great_strike" as "Great strike". @param {string} key */
export function words(key) {
  return key.charAt(0).toUpperCase() + key.slice(1).replaceAll("_", " ");
}

/** A skill as the story names it: "inn_wise" as "Inn Wise". @param {string} key */
export const skillName = (key) => key.split("_").map(words).join(" ");

/** For a picker. @param {string[]} keys @returns {[string, string][]} */
export const skillOptions = (keys) => keys.map((key) => [key, skillName(key)]);

/** @param {number} count @param {string} one @param {string} [many] */
export function plural(count, one, many = `${one}s`) {
  return `${count} ${count === 1 ? one : many}`;
}

/** A chance, which reads as 0% or 100% only if it is. @param {number} chance */
export function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}
