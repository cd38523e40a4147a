// The chronicle: a campaign's encounters, every line of them, its rulings, and each character's history.
/** @import { Child } from "../types.js" */
/** @import { Contents, Listing, Person } from "../wire.js" */
/** @import { Session } from "../table/session.js" */
import { Answer } from "../kit/awaited.js";
import { h, redraw } from "../kit/dom.js";
import { bind, form, selectField, textField } from "../kit/fields.js";
import { banner, bannerButton, loadStyle, setTitle } from "../kit/layout.js";
import { button, notice, plural, words } from "../kit/parts.js";
import { linkTo } from "../links.js";
import { stripWhileAway, titleMark } from "../table/status/turn.js";
import { encounterList, historyList, lineList, rulingList } from "./lists.js";
import { Pages } from "./pages.js";

/** @typedef {{ tab: keyof TABS, words: string, character: string, kind: string }} Asked */

const TABS = { encounters: "Encounters", lines: "Lines", rulings: "Rulings", history: "History" };
const HISTORY_KINDS = ["wounds", "artha", "gear", "sheet"];
const TYPING_PAUSE_MS = 250;
/** What the page shows is asked for again after one of these, since it changes how earlier lines read. */
const CHANGES_THE_PAST = ["Erased", "Rewound", "EncounterOpened", "SealsShown"];

/** @param {Session} table */
export async function open(table) {
  await loadStyle("chronicle/style.css");
  const chronicle = new Chronicle(table, history.state?.chronicle);
  table.cover(chronicle);
  if (table.covered === chronicle) chronicle.keepPlace();
}

export class Chronicle {
  /** @type {Answer<Contents>} */
  contents = new Answer();
  /** @type {Answer<Pages>} */
  found = new Answer();
  #closed = false;

  /** @param {Session} table @param {Asked} [asked] */
  constructor(table, asked) {
    this.table = table;
    /** @type {Asked} */
    this.asked = asked ?? { tab: "encounters", words: "", character: "", kind: "" };
  }

  close() {
    this.#closed = true;
    this.found.value?.stop();
  }

  /** So that Back from a hit, or a reload, comes to the same search. */
  keepPlace() {
    history.replaceState({ cover: true, chronicle: { ...this.asked } }, "");
  }

  /** @param {string} encounter */
  openEncounter(encounter) {
    if (encounter === this.table.view.encounter) return this.table.uncover();
    this.#leaveFor(`e=${encounter}`, null);
  }

  /** @param {string} encounter @param {number} at */
  openMoment(encounter, at) {
    const replay = { at, viewer: this.table.seat };
    this.#leaveFor(`e=${encounter}&at=${at}`, { cover: true, replay, fromChronicle: true });
  }

  /** Unlike `go`, this keeps the chronicle's step in the browser's history. @param {string} route @param {unknown} state */
  #leaveFor(route, state) {
    this.keepPlace();
    history.pushState(state, "", linkTo(`${this.table.feed.token}&${route}`));
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  /** @param {string} encounter @returns {Listing | undefined} */
  listing(encounter) {
    return this.contents.value?.encounters.find((each) => each.encounter === encounter);
  }

  /** Players' characters first. */
  get #people() {
    const people = this.contents.value?.characters ?? [];
    return people.toSorted((a, b) => Number(b.player) - Number(a.player) || a.name.localeCompare(b.name));
  }

  /** Two foes of one name are told apart by their encounters. @param {Person} person */
  #labelOf({ id, name, player, encounter = "" }) {
    const hasNamesake = this.contents.value?.characters.some((other) => other.name === name && other.id !== id);
    const shown = encounter === this.table.view.encounter ? this.table.name(id) : name;
    return hasNamesake && !player ? `${shown} (${this.listing(encounter)?.name})` : name;
  }

  /** The filters that this tab has. A history is always someone's: at first, the reader's own. */
  get #question() {
    const { tab, character, kind } = this.asked;
    const own = this.#people.find(({ id }) => id === this.table.seat) ?? this.#people[0];
    const everyKind = tab === "history" ? HISTORY_KINDS : [];
    return {
      tab,
      words: this.asked.words.trim(),
      character: character || (tab === "history" ? (own?.id ?? "") : ""),
      kinds: this.#kinds.includes(kind) ? [kind] : everyKind,
    };
  }

  get #kinds() {
    const { tab } = this.asked;
    const all = this.contents.value?.kinds ?? [];
    if (tab === "history") return HISTORY_KINDS.filter((kind) => kind !== "artha" || all.includes(kind));
    return tab === "lines" ? all : [];
  }

  /** The first answer has all the encounters. A campaign that was never searched takes several to index. */
  async #readContents() {
    for (;;) {
      const contents = await this.table.ask({ type: "chronicle" });
      if (!contents.partial || this.#closed) return contents;
      this.contents.value = contents;
      redraw();
    }
  }

  #refresh() {
    const { table } = this;
    const changed = table.entries.findLast(({ events }) => events.some(({ type }) => CHANGES_THE_PAST.includes(type)));
    this.contents.refresh([changed?.seq, table.view.next], () => this.#readContents());
    const question = this.#question;
    if (!this.contents.value || question.tab === "encounters") return;
    const isTyping = this.found.value?.question.words !== question.words;
    const ask = async () => {
      this.found.value?.stop();
      if (!this.#closed) this.keepPlace();
      return new Pages(table, question).begin();
    };
    this.found.refresh([question, changed?.seq], ask, isTyping ? TYPING_PAUSE_MS : 0);
  }

  /** @returns {Child} */
  draw() {
    const { table } = this;
    const updated = () => {
      setTitle(`${titleMark(table)}Chronicle · Tiltyard`);
      this.#refresh();
    };
    const count = this.contents.value?.encounters.length;
    return h(
      "div.table.chronicle",
      { key: "chronicle", updated },
      banner(
        "Chronicle",
        [count && plural(count, "encounter"), table.name(table.seat)].filter(Boolean).join(" · "),
        bannerButton("close", "Back to the table", () => table.uncover()),
      ),
      stripWhileAway(table),
      h("nav.tabs", { "aria-label": "What to show" }, this.#tabs()),
      h(
        "main",
        h(
          "section.play.stack",
          { tabindex: 0, "aria-label": TABS[this.asked.tab] },
          this.#filters(),
          this.contents.show((contents) => [this.#warnings(contents), this.#list(contents)]),
        ),
      ),
    );
  }

  #tabs() {
    const { asked } = this;
    return Object.entries(TABS).map(([tab, label]) =>
      button(label, () => Object.assign(asked, { tab }), {
        kind: "quiet",
        "aria-current": asked.tab === tab ? "page" : null,
      }),
    );
  }

  #filters() {
    const { asked } = this;
    const isHistory = asked.tab === "history";
    /** @param {string} text */
    const type = (text) => Object.assign(asked, { words: text, tab: asked.tab === "encounters" ? "lines" : asked.tab });
    /** @type {[string, string][]} */
    const people = this.#people.map((person) => [person.id, this.#labelOf(person)]);
    /** @type {[string, string][]} */
    const kinds = this.#kinds.map((kind) => [kind, words(kind)]);
    const character = { ...bind(asked, "character"), value: this.#question.character };
    const kind = { ...bind(asked, "kind"), value: this.#kinds.includes(asked.kind) ? asked.kind : "" };
    const placeholder = { rulings: "Search the rulings", history: "Search this history" }[String(asked.tab)];
    const box = { type: "search", bare: true, maxlength: 200, placeholder: placeholder ?? "Search every line" };
    return form(
      // Enter puts a phone's keyboard away. The search has run already.
      () => document.activeElement instanceof HTMLElement && document.activeElement.blur(),
      h(
        "div.wrap.filters",
        { role: "search" },
        textField("Search", { value: asked.words, set: type }, box),
        asked.tab !== "encounters" &&
          selectField("Character", character, isHistory ? people : [["", "Anyone"], ...people], { bare: true }),
        kinds.length > 0 && selectField("Kind", kind, [["", "Any kind"], ...kinds], { bare: true }),
      ),
    );
  }

  /** @param {Contents} contents */
  #warnings({ damaged }) {
    const names = damaged.map((encounter) => this.listing(encounter)?.name || encounter);
    return names.length > 0 && notice("warn", `Damaged, and left out of every search: ${names.join(", ")}.`);
  }

  /** @param {Contents} contents */
  #list(contents) {
    const { tab } = this.asked;
    if (tab === "encounters") return encounterList(this, contents.encounters);
    const list = { lines: lineList, rulings: rulingList, history: historyList }[tab];
    return this.found.show((pages) =>
      pages.question.tab === tab
        ? h("div.stack.results", { "aria-busy": this.found.waiting }, list(this, pages), pages.foot())
        : h("p.muted", "One moment…"),
    );
  }
}
