// What surrounds a screen.
/** @import { Child } from "../types.js" */
import { h } from "./dom.js";
import { emblem, icon } from "./icons.js";

/** @param {string} title @param {Child} subtitle @param {...Child} actions */
export function banner(title, subtitle, ...actions) {
  return h(
    "header.banner",
    emblem(),
    h("div.grow", h("h1.clipped", title), h("p.clipped", subtitle)),
    h("nav", { "aria-label": "Actions" }, actions),
  );
}

/** Its words give way to its icon on a phone. @param {string} name @param {string} label @param {() => unknown} onclick */
export function bannerButton(name, label, onclick) {
  const props = { type: "button", "aria-label": label, onclick };
  return h("button.button.quiet", props, icon(name), h("span.laptop-only", label));
}

/** A narrow page under the emblem, for a message or a few choices. @param {string} title @param {Child} lead @param {...Child} children */
export function messagePage(title, lead, ...children) {
  return h(
    "main.page.narrow.stack",
    { key: title },
    h("header.herald.stack", emblem(), h("h1", title), h("p.muted", { role: "status" }, lead)),
    children,
  );
}

/** @param {string} text */
export function setTitle(text) {
  if (document.title !== text) document.title = text;
}

/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/** @param {string} href */
export function loadStyle(href) {
  if (!styles.has(href)) {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", href });
    styles.set(href, new Promise((done) => (link.onload = link.onerror = done)));
    document.head.append(link);
  }
  return styles.get(href);
}
