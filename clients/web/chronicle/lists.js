// The chronicle's lists. Each row opens its encounter, or its moment.
/** @import { Child } from "../types.js" */
/** @import { Arrival, Difference, Listing, Ruling } from "../wire.js" */
/** @import { Chronicle } from "./page.js" */
/** @import { Pages } from "./pages.js" */
import { h } from "../kit/dom.js";
import { chip, words } from "../kit/parts.js";

/** @typedef {{ encounter: string, row: Child }} Placed */

/** @type {Record<string, string>} */
const STATUS = {
  waiting: "Not started",
  party: "The party's table",
  playing: "Not finished",
  unfinished: "Not finished",
  ended: "Over",
  opened: "Over, and opened",
};

/** @param {number} time */
export const day = (time) => new Date(time).toLocaleDateString([], { dateStyle: "medium" });

/** @param {Chronicle} chronicle @param {Listing[]} encounters */
export function encounterList(chronicle, encounters) {
  const rows = encounters.map(({ encounter, name, status, time }, place) => {
    const isLatest = place === encounters.length - 1;
    const stage = isLatest && status === "playing" ? "In play" : (STATUS[status] ?? words(status));
    const content = [
      h("span.number", place + 1),
      h("span.grow", h("strong", name || encounter), h("span.hint", time ? `${stage} · ${day(time)}` : stage)),
      encounter === chronicle.table.view.encounter && chip("You are here", "accent"),
    ];
    return row(encounter, () => chronicle.openEncounter(encounter), content);
  });
  return h("ol.card.rows", rows.toReversed());
}

/** @param {Chronicle} chronicle @param {Pages} pages */
export function lineList(chronicle, pages) {
  return byEncounter(chronicle, hitRows(chronicle, pages));
}

/** @param {Chronicle} chronicle @param {Pages} pages */
export function rulingList(chronicle, { rulings, question }) {
  /** @param {string} text */
  const shown = (text) => marked(text, question.words);
  /** @param {Ruling} ruling */
  const content = ({ challenge, lines, reason }) => [
    challenge.map((text) => h("span.muted", shown(text))),
    lines.map((text) => h("span.line", shown(text))),
    h("span.reason", reason === null ? h("i", "Its reason is erased.") : shown(reason)),
  ];
  return byEncounter(
    chronicle,
    rulings.map((ruling) => moment(chronicle, ruling, content(ruling))),
  );
}

/** An arrival is shown once the lines that came after it are. @param {Chronicle} chronicle @param {Pages} pages */
export function historyList(chronicle, pages) {
  const order = (chronicle.contents.value?.encounters ?? []).map(({ encounter }) => encounter).toReversed();
  const age = (/** @type {{ encounter: string }} */ { encounter }) => order.indexOf(encounter);
  const reached = pages.arrivals.filter((arrival) => !pages.next || age(arrival) < age(pages.next));
  const arrivals = reached.map((arrival) => moment(chronicle, arrival, arrivalLines(chronicle, arrival), "arrival"));
  return byEncounter(
    chronicle,
    [...hitRows(chronicle, pages), ...arrivals].toSorted((a, b) => age(a) - age(b)),
  );
}

/** @param {Chronicle} chronicle @param {Arrival} arrival */
function arrivalLines(chronicle, { since, differences }) {
  /** @param {Difference} difference */
  const told = ({ what, was, now }) =>
    since ? `${what}: from ${was || "none"} to ${now || "none"}` : `${what}: ${now}`;
  return [
    h("strong", since ? `Changed since ${chronicle.listing(since)?.name ?? "the last encounter"}` : "Came with"),
    differences.map((difference) => h("span.line", told(difference))),
  ];
}

/** The hits of one commit share a row. @param {Chronicle} chronicle @param {Pages} pages */
function hitRows(chronicle, { hits, question }) {
  return runsOf(hits, ({ encounter, commit }) => `${encounter} ${commit}`).map((same) =>
    moment(
      chronicle,
      same[0],
      same.map(({ text }) => h("span.line", marked(text, question.words))),
    ),
  );
}

/**
 * @param {Chronicle} chronicle @param {{ encounter: string, commit: number, undone?: boolean, hidden?: boolean }} place
 * @param {Child} lines @param {string} [kind] @returns {Placed}
 */
function moment(chronicle, { encounter, commit, undone, hidden }, lines, kind = "") {
  const marks = [undone && chip("Undone", "", "undo"), hidden && chip("Behind the screen", "", "hidden")];
  const content = [
    h("span.number", `#${commit}`),
    h("span.grow.stack.tight", { class: [kind, undone && "undone"] }, lines, marks),
  ];
  return { encounter, row: row(kind + commit, () => chronicle.openMoment(encounter, commit), content) };
}

/** @param {string} key @param {() => unknown} onclick @param {Child} content */
const row = (key, onclick, content) => h("li", { key }, h("button.menu-item", { type: "button", onclick }, content));

/** @param {Chronicle} chronicle @param {Placed[]} rows */
function byEncounter(chronicle, rows) {
  return runsOf(rows, ({ encounter }) => encounter).map((same) => {
    const { encounter } = same[0];
    const listing = chronicle.listing(encounter);
    return h(
      "section.card",
      { key: encounter },
      h("header.wrap", h("h2", listing?.name ?? "A new encounter"), listing && h("span.hint", day(listing.time))),
      h(
        "ol.rows",
        same.map((each) => each.row),
      ),
    );
  });
}

/** Neighbours with the same key. @template T @param {T[]} items @param {(item: T) => string} keyOf */
function runsOf(items, keyOf) {
  /** @type {T[][]} */
  const runs = [];
  for (const item of items) {
    const last = runs.at(-1);
    if (last && keyOf(last[0]) === keyOf(item)) last.push(item);
    else runs.push([item]);
  }
  return runs;
}

const WORD = /([\p{L}\p{N}\p{M}'’]+)/u;

/** @param {string} text */
const plain = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();

/** Only to catch the eye: the server says what is a hit. @param {string} text @param {string} sought */
function marked(text, sought) {
  const wanted = plain(sought).match(/[\p{L}\p{N}]+/gu) ?? [];
  return text.split(WORD).map((part) => (wanted.some((word) => plain(part).includes(word)) ? h("mark", part) : part));
}
