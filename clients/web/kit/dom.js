// Draws the page from plain values. Elements are patched in place, so focus, scroll and typing outlive an update.
/** @import { Child, Props, VNode } from "../types.js" */

/** @typedef {{ node: Node, shown: VNode | string, kids: Map<string, Mounted> }} Mounted */

const SVG = "http://www.w3.org/2000/svg";

/**
 * An element: `h("button.primary", { onclick }, "Lock")`. Strings are always text.
 * Besides attributes and `on...` handlers, it takes `key`, `class` (a string or a list), `style` (an object), and
 * `mounted` and `updated`, which get the element.
 * @param {string} selector
 * @param {Props | Child} [first]
 * @param {...Child} rest
 * @returns {VNode}
 */
export function h(selector, first, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = typeof first === "object" && first !== null && !Array.isArray(first) && !("tag" in first);
  /** @type {Props} */
  const props = hasProps ? { ...first } : {};
  props.class = [classes, props.class].flat().filter(Boolean).join(" ") || undefined;
  return { tag: tag || "div", props, children: hasProps ? rest : [/** @type {Child} */ (first), ...rest] };
}

/** @type {() => Child} */
let page = () => null;
/** @type {Map<string, Mounted>} */
let mounted = new Map();
let due = false;
/** @type {(() => void)[]} */
let hooks = [];
/** @type {Set<() => void>} */
const watchers = new Set();
/** @type {(() => void)[]} */
const forewarned = [];

/** A part that fails to draw must not stop the fight: another stands in, and the fault goes to the console.
 * @template {any[]} A @param {(...given: A) => Child} draw @param {NoInfer<(...given: A) => Child>} instead */
export function orElse(draw, instead) {
  return (/** @type {A} */ ...given) => {
    try {
      return draw(...given);
    } catch (error) {
      reportError(error);
      return instead(...given);
    }
  };
}

/** Makes `draw` the whole page. @param {() => Child} draw */
export function mount(draw) {
  page = draw;
  redraw();
}

/** @param {() => void} watcher @returns {() => void} Stops it. */
export function afterEachDraw(watcher) {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

/** @param {() => void} watcher Sees the page as it was. */
export function beforeEachDraw(watcher) {
  forewarned.push(watcher);
}

/** Draws again soon. Handlers, and the promises that they return, do so by themselves. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    try {
      draw();
    } finally {
      due = false;
    }
    for (const hook of [...hooks.splice(0), ...watchers]) hook();
  });
}

function draw() {
  for (const watcher of forewarned) watcher();
  const focused = document.activeElement;
  const region = focused?.parentElement?.closest("[tabindex='-1']");
  hooks = [];
  mounted = patchChildren(/** @type {Element} */ (document.getElementById("app")), mounted, [page()]);
  if (focused !== document.activeElement && document.activeElement === document.body) {
    // A keyboard user whose button has gone carries on from the same part of the page.
    const next = focused?.isConnected ? focused : region;
    if (next instanceof HTMLElement) next.focus({ preventScroll: true });
  }
}

/**
 * A child without a key is known by its place, counting those left out, so a condition never shifts its siblings.
 * @param {Child[]} children @param {string} path @param {Map<string, VNode | string>} into
 */
function flatten(children, path, into) {
  children.forEach((child, place) => {
    if (Array.isArray(child)) flatten(child, `${path}${place}.`, into);
    else if (typeof child === "string" || typeof child === "number") into.set(`${path}${place}`, String(child));
    else if (child && child !== true) {
      const key = `${path}${child.props.key === undefined ? place : `=${child.props.key}`}<${child.tag}`;
      into.set(into.has(key) ? `${key}${place}` : key, child);
    }
  });
  return into;
}

/** @param {Element} parent @param {Map<string, Mounted>} old @param {Child[]} children */
function patchChildren(parent, old, children) {
  const wanted = flatten(children, "", new Map());
  for (const [key, { node }] of old) if (!wanted.has(key)) parent.removeChild(node);
  /** @type {Map<string, Mounted>} */
  const kids = new Map();
  /** @type {Node | null} */
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const kid = patch(parent, old.get(key), child);
    kids.set(key, kid);
    if (kid.node === next) next = next.nextSibling;
    else parent.insertBefore(kid.node, next);
  }
  return kids;
}

/** @param {Element} parent @param {Mounted | undefined} old @param {VNode | string} shown @returns {Mounted} */
function patch(parent, old, shown) {
  if (old?.shown === shown) return old;
  if (typeof shown === "string") {
    const node = old?.node ?? document.createTextNode("");
    node.nodeValue = shown;
    return { node, shown, kids: new Map() };
  }
  const { tag, props } = shown;
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  const node = /** @type {HTMLElement} */ (
    old?.node ?? (inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag))
  );
  const before = typeof old?.shown === "object" ? old.shown.props : {};
  for (const name in { ...before, ...props }) setProp(node, name, before[name], props[name]);
  const kids = patchChildren(node, old?.kids ?? new Map(), shown.children);
  setState(/** @type {HTMLInputElement} */ (node), before, props);
  if (!old && props.mounted) hooks.push(() => props.mounted(node));
  if (props.updated) hooks.push(() => props.updated(node));
  return { node, shown, kids };
}

const NOT_ATTRIBUTES = new Set(["key", "mounted", "updated", "value", "checked"]);

/** @param {HTMLElement} node @param {string} name @param {any} was @param {any} value */
function setProp(node, name, was, value) {
  if (was === value || NOT_ATTRIBUTES.has(name)) return;
  if (name.startsWith("on")) {
    /** @type {any} */ (node)[name] = value ? (/** @type {Event} */ event) => handle(value, event) : null;
  } else if (name === "style") {
    // The content security policy forbids the attribute, but not the object.
    for (const rule in { ...was, ...value }) node.style.setProperty(rule, value?.[rule] ?? "");
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else {
    node.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}

/** @param {(event: Event) => unknown} handler @param {Event} event */
function handle(handler, event) {
  const result = handler(event);
  redraw();
  if (result instanceof Promise) result.finally(redraw);
}

/** What is being typed is left alone, unless the page itself changed the value.
 * @param {HTMLInputElement} node @param {Props} before @param {Props} props */
function setState(node, before, props) {
  if ("checked" in props) node.checked = Boolean(props.checked);
  if (!("value" in props)) return;
  const value = String(props.value ?? "");
  const typing = node === document.activeElement && node.tagName !== "SELECT" && before.value === props.value;
  if (!typing && (node.value !== value || !("value" in before))) node.value = value;
}

/** The top sheet, or else the page. */
export const topLayer = () => [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;

/** Scrolls no further than it must. @param {Element} node */
export const bringIntoSight = (node) => node.scrollIntoView({ block: "nearest" });
