// The host's page: every encounter on this server, and the ways to make one.
/** @import { Ask, Child, Doc, Message } from "../types.js" */
/** @import { Setup } from "./panels.js" */
/** @import { Plan } from "./roster.js" */
/** @import { Encounters, Listed, ListedDeletion } from "../wire.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { crest, icon } from "../kit/icons.js";
import { banner, messagePage, setTitle } from "../kit/layout.js";
import { button, iconButton, plural } from "../kit/parts.js";
import { offerUndo } from "../kit/sheets.js";
import { remember } from "../kit/storage.js";
import { go } from "../links.js";
import { Connection } from "../net/connection.js";
import { Desk } from "./editing/desk.js";
import { startWithLastUsed } from "./editing/house-rules.js";
import { originalsOf } from "./editing/newcomers.js";
import { editorPage } from "./editor.js";
import { dropZone, isCampaign, loadLog, readEncounter } from "./files.js";
import { Library } from "./library.js";
import { deletedCard, listingCard } from "./listing.js";
import { loadSetup } from "./panels.js";
import { takeImport } from "./roster.js";

export class Home {
  /** @type {Listed[] | null} */
  listings = null;
  /** @type {ListedDeletion[]} */
  deleted = [];
  /** The server's example encounters. It has its value once `#setups` is ready too. @type {Awaited<Doc[]>} */
  #samples = new Awaited();
  /** The forms of each rule set that a sample, a draft or an opened file is for. @type {Record<string, Setup>} */
  #setups = {};
  /** By rule set, as `#setups`. @type {Record<string, Library>} */
  #libraries = {};
  opening = new Awaited();
  #desk = new Desk();
  /** A sample or a blank, as it was opened. If it is closed unchanged, it is not kept. */
  #untouched = "";

  /** @param {string} key */
  constructor(key) {
    this.key = key;
    /** @returns {Message} */
    this.greeting = () => ({ type: "list", key });
    this.connection = new Connection(this.greeting, (frame) => {
      if (frame.type === "answer") this.#takeList(frame.result);
      remember("host", key);
    });
    this.#samples.run(this.#loadSamples());
  }

  /** @type {Ask} */
  ask = (message) => this.connection.ask({ ...message, key: this.key });

  async relist() {
    this.#takeList(await this.ask({ type: "list" }));
  }

  /** @param {Encounters} list */
  #takeList({ encounters, deleted }) {
    [this.listings, this.deleted] = [encounters, deleted];
  }

  async #loadSamples() {
    /** @type {Doc[]} */
    const samples = Object.values((await this.ask({ type: "examples" })).examples);
    await this.#loadSetups([...samples, ...[...this.#desk.plans.values()].map((plan) => plan.encounter)], samples);
    return samples;
  }

  /** @param {Doc[]} encounters @param {Doc[]} [samples] */
  async #loadSetups(encounters, samples) {
    const names = [...new Set(encounters.map(({ rules }) => rules))];
    await Promise.all(names.map(async (name) => (this.#setups[name] = await loadSetup(name, this.ask))));
    for (const name of names) this.#libraries[name] ??= new Library(name, this.ask, samples);
    await Promise.all(names.map((name) => this.#libraries[name].opened));
  }

  close() {
    this.connection.close();
    this.#desk.close();
  }

  /** @param {Doc} encounter @param {string[]} [warnings] */
  #begin(encounter, warnings = []) {
    const plan = { encounter: { combatants: [], ...structuredClone(encounter) }, warnings };
    this.#desk.add(plan);
    this.#untouched = JSON.stringify(plan);
    return plan;
  }

  /** With the house rules that were last used. @param {Doc} encounter */
  #beginAsLast(encounter) {
    const plan = this.#begin(encounter);
    startWithLastUsed(this.#editorOf(plan));
    this.#untouched = JSON.stringify(plan);
    return plan;
  }

  /** @param {File[]} files */
  async #open(files) {
    if (await isCampaign(files)) return (await import("./moving.js")).openBringing(this, files[0]);
    const loaded = await loadLog(this.ask, files);
    if (loaded) return go(loaded.seats.gm);
    const read = await readEncounter(this.ask, files);
    await this.#loadSetups(["encounter" in read ? read.encounter : read]);
    if (!("encounter" in read)) {
      const plan = this.#beginAsLast({ name: "New encounter", rules: read.rules });
      return takeImport(this.#editorOf(plan), read);
    }
    // An encounter file says which rules it is played by, even where it says nothing.
    const editor = this.#editorOf(this.#begin(read.encounter, read.warnings));
    const { fault } = await this.ask({ type: "find_fault", encounter: read.encounter });
    if (!fault) await editor.library.keep(originalsOf(editor, editor.plan.encounter.combatants), "played");
  }

  /** @param {Plan} plan */
  #editorOf(plan) {
    const { rules } = plan.encounter;
    return { plan, ask: this.ask, setup: this.#setups[rules], library: this.#libraries[rules] };
  }

  /** @param {Plan} plan */
  #editorPage(plan) {
    const desk = this.#desk;
    const id = desk.openId;
    return editorPage(this.#editorOf(plan), {
      title: "New encounter",
      verb: "Create",
      simulator: { greeting: this.greeting, key: this.key },
      leave: () => {
        if (JSON.stringify(plan) === this.#untouched) desk.discard(id);
        desk.open("");
      },
      create: async (encounter) => {
        const created = await this.ask({ type: "create", encounter, library: true });
        desk.discard(id);
        desk.open("");
        go(created.seats.gm);
      },
    });
  }

  /** @returns {Child} */
  draw() {
    const { failure, down } = this.connection;
    if (failure) {
      const advice = h("p", "The host's link is printed by ", h("code", "tiltyard link"), ".");
      return messagePage(
        "This is not the host's link",
        failure.message,
        h("p", "The server may have been started with another key. This browser keeps yours, with your drafts."),
        advice,
        button("Try again", () => go(location.hash.slice(1)), { kind: "primary" }),
      );
    }
    const samples = this.#samples.value;
    if (!samples)
      return messagePage(
        "Tiltyard",
        this.#samples.error || (down ? "The server cannot be reached. Still trying…" : "One moment…"),
      );
    const plan = this.#desk.plans.get(this.#desk.openId);
    if (plan) return this.#editorPage(plan);
    return h(
      "div",
      { key: "home", updated: () => setTitle("Your encounters · Tiltyard") },
      banner("Tiltyard", down ? "Connection lost. Trying again…" : "Your encounters"),
      h(
        "main.page.stack",
        this.#unfinished(),
        listingCard(this, this.#setups),
        deletedCard(this),
        h("h2", "Start an encounter"),
        h(
          "div.grid",
          { style: { "--least": "380px" } },
          [...new Set(samples.map(({ rules }) => rules))].sort().map((rules) => this.#ruleSet(rules, samples)),
        ),
        dropZone(
          "Open a file",
          "An encounter file, a campaign's file, an opened log, a spreadsheet's CSV, or characters from another tool.",
          (files) => this.opening.run(this.#open(files)),
          this.opening,
        ),
      ),
    );
  }

  /** Another tab may have begun it, for a rule set whose forms this one has not loaded.
   * @param {string} id @param {Doc} encounter */
  async #resume(id, encounter) {
    if (!this.#setups[encounter.rules]) await this.#loadSetups([encounter]);
    this.#desk.open(id);
  }

  /** @param {string} id @param {string} name */
  #discard(id, name) {
    offerUndo(`${name} is discarded.`, this.#desk.discard(id));
  }

  #unfinished() {
    const rows = [...this.#desk.plans].map(([id, { encounter }]) =>
      h(
        "li.row",
        { key: id },
        h(
          "button.menu-item",
          { onclick: () => this.#resume(id, encounter) },
          icon("edit"),
          h(
            "span.grow",
            h("strong", encounter.name || "Unnamed"),
            h("span.hint", plural(encounter.combatants.length, "combatant")),
          ),
        ),
        iconButton("trash", `Discard ${encounter.name || "Unnamed"}`, () =>
          this.#discard(id, encounter.name || "The draft"),
        ),
      ),
    );
    return rows.length > 0 && h("section.stack", h("h2", "Drafts"), h("ul.card.list", rows));
  }

  /** @param {string} rules @param {Doc[]} samples */
  #ruleSet(rules, samples) {
    const setup = this.#setups[rules];
    /** @param {Doc} sample */
    const sampleItem = (sample) => {
      /** @type {Doc[]} */
      const cast = sample.combatants;
      const sides = [...new Set(cast.map(({ side }) => side))];
      const players = cast.filter(({ control }) => control !== "gm").length;
      return h(
        "button.menu-item",
        { onclick: () => this.#beginAsLast(sample) },
        icon("book"),
        h("span.grow", h("strong", sample.name), h("span.hint", `A sample for ${plural(players, "player")}`)),
        h(
          "span.cast",
          sides.map((side, place) => crest(cast.find((each) => each.side === side)?.name, place)),
        ),
      );
    };
    return h(
      "section.card.rule-set",
      { "data-rules": rules },
      h("header", h("h3", setup.title), h("p.muted", setup.blurb)),
      h(
        "div",
        samples.filter((sample) => sample.rules === rules).map(sampleItem),
        h(
          "button.menu-item",
          { onclick: () => this.#beginAsLast({ name: "New encounter", rules }) },
          icon("plus"),
          h("span.grow", h("strong", "Your own"), h("span.hint", "Type or import the combatants")),
        ),
      ),
    );
  }
}
