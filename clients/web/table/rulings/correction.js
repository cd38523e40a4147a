// The sheet in which anyone tries a correction. A player can then ask for it, and the GM can play it.
/** @import { Act, Command, Doc, DryRun, Table, Tool } from "../../types.js" */
import { Awaited } from "../../kit/awaited.js";
import { changedFields } from "../../kit/differences.js";
import { h } from "../../kit/dom.js";
import { bind, form, selectField, submitButton, textField } from "../../kit/fields.js";
import { button } from "../../kit/parts.js";
import { closeSheets, openSheet } from "../../kit/sheets.js";
import { frozenIf } from "../prompts/waiting.js";
import { Moment } from "../scene.js";
import { Trial, tryCorrection } from "./dry-run.js";
import { precedentFor } from "./tool.js";

/** @typedef {{ commit: number, challenge?: number, combatant?: string, amendment?: string }} Subject */

const AT = "correction";
const REASON = "It was played wrongly.";

/** @param {Table} table @param {Subject} subject */
export function open(table, subject) {
  const loading = async () => {
    const [run, own] = await Promise.all([tryCorrection(table, subject.commit), table.rules.amendments?.()]);
    return new Correction(table, subject, run, own?.amendments ?? (() => []));
  };
  const correction = new Awaited(loading());
  openSheet("Correction", () => correction.show((each) => each.draw()), { wide: true });
}

/** Any of the ready-made answers that the act's prompt had. @param {DryRun} run @returns {Tool<{ place: number }>[]} */
function anotherDeclaration({ choices }) {
  /** @type {[number, string][]} */
  const options = choices.map(({ label }, place) => [place, label]);
  /** @type {Tool<{ place: number }>} */
  const tool = {
    label: "Another action",
    initial: () => ({ place: 0 }),
    form: (draft) => selectField("In its place", bind(draft, "place"), options),
    command: ({ place }) => ({ type: "redeclare", command: choices[place].command }),
  };
  return choices.length > 1 ? [tool] : [];
}

/** Those who take part in the act come first. @param {DryRun} run */
function combatantsOf({ events, view }) {
  const named = events.flatMap((event) => ["combatant", "target", "foe"].map((key) => Reflect.get(event, key)));
  const inAct = [...new Set(named)].filter((id) => Object.hasOwn(view.names, id));
  return { inAct, all: [...new Set([...inAct, ...Object.keys(view.names)])] };
}

/** The server leaves out a field that is at its default. @param {Doc} command @returns {Doc} */
function withoutBlanks(command) {
  const fields = Object.entries(command).map(([field, value]) => {
    const isNested = value && typeof value === "object" && !Array.isArray(value);
    return [field, isNested ? withoutBlanks(value) : value];
  });
  const isBlank = (/** @type {unknown} */ value) => !value || (typeof value === "object" && !Object.keys(value).length);
  return Object.fromEntries(fields.filter(([field, value]) => field !== "text" && !isBlank(value)).sort());
}

/** The tool's form filled in so that it gives this very command, if it can be. @param {Tool} tool @param {Doc} command */
function filledIn(tool, command) {
  /** @type {Doc} */
  const draft = tool.initial?.() ?? {};
  for (const [field, usual] of Object.entries(draft)) {
    draft[field] = structuredClone(command[field]) ?? (typeof usual === "number" ? 0 : usual);
  }
  return changedFields(withoutBlanks(tool.command(draft)), withoutBlanks(command)).length ? undefined : { tool, draft };
}

class Correction {
  typed = { reason: "" };

  /** @param {Table} table @param {Subject} subject @param {DryRun} run @param {(act: Act) => Tool[]} amendments */
  constructor(table, subject, run, amendments) {
    this.table = table;
    this.subject = subject;
    this.run = run;
    this.amendments = amendments;
    this.before = new Moment(table.rules, run.view, run.act - 1, table.entries);
    this.trial = new Trial(table, subject.commit);
    this.combatants = combatantsOf(run);
    const { inAct, all } = this.combatants;
    const asker = this.#challenge ? table.view.disputes[this.#challenge].seat : table.seat;
    const askers = asker === "gm" ? undefined : inAct.find((id) => run.view.control[id] === asker);
    const written = this.#challenge && !subject.amendment && table.view.disputes[this.#challenge].proposal;
    /** @type {Doc | undefined} */
    const proposal = written ? JSON.parse(written) : undefined;
    this.combatant = [proposal?.combatant, subject.combatant].find((id) => all.includes(id)) ?? askers ?? all[0];
    this.tools = this.#toolsFor(this.combatant);
    this.chosen = proposal ? this.#startFrom(proposal) : this.#start(subject.amendment);
    this.precedent = table.gm && this.#challenge ? precedentFor(table, this.#challenge, this.typed) : null;
  }

  /** The open challenge that this would answer: the one that it was opened from, or one on the same line. */
  get #challenge() {
    const { gm, seat, view } = this.table;
    const isOpenHere = (/** @type {number} */ seq) => {
      const { commit, verdict, seat: challenger } = view.disputes[seq];
      const isOnLine = commit && (view.repeats[commit] ?? commit) === this.subject.commit;
      return !verdict && isOnLine && (gm || challenger === seat);
    };
    return this.subject.challenge ?? Object.keys(view.disputes).map(Number).find(isOpenHere);
  }

  /** @param {string} combatant */
  #toolsFor(combatant) {
    const allows = (/** @type {Command} */ ruling) =>
      tryCorrection(this.table, this.subject.commit, ruling).then(Boolean, () => false);
    const act = { before: this.before, events: this.run.events, combatant, allows };
    return [...this.amendments(act), ...anotherDeclaration(this.run)];
  }

  /** @param {string} [label] */
  #start(label) {
    /** @type {Tool | undefined} */
    const tool = this.tools.find((each) => each.label === label) ?? this.tools[0];
    return { tool, draft: tool?.initial?.() ?? {} };
  }

  /** In the form that made it, or else as it is. @param {Doc} proposal */
  #startFrom(proposal) {
    const isOfItsKind = (/** @type {Tool} */ tool) => tool.command(tool.initial?.() ?? {}).type === proposal.type;
    const found = this.tools.filter(isOfItsKind).flatMap((tool) => filledIn(tool, proposal) ?? []);
    if (found.length) return found[0];
    this.tools.unshift({ label: "As proposed", command: () => /** @type {Command} */ (proposal) });
    return this.#start();
  }

  /** @param {string} combatant */
  #turnTo(combatant) {
    this.combatant = combatant;
    this.tools = this.#toolsFor(combatant);
    this.chosen = this.#start(this.chosen.tool?.label);
  }

  draw() {
    const { tool, draft } = this.chosen;
    const ruling = tool?.command(draft);
    /** @type {[string, string][]} */
    const people = this.combatants.all.map((id) => [id, this.before.name(id)]);
    const kinds = this.tools.map(({ label }) =>
      button(label, () => (this.chosen = this.#start(label)), { kind: "small", "aria-pressed": label === tool?.label }),
    );
    const [main, ...others] = this.#actions(ruling, this.trial.of(ruling)?.seq);
    const isReady = Boolean(this.trial.of(ruling)) && !this.table.busy(AT);
    /** @param {Command | undefined} command */
    const send = async (command) => isReady && command && (await this.table.send(command, { at: AT })) && closeSheets();
    return form(
      () => send(main?.command),
      frozenIf(
        this.table.busy(AT),
        h("div.wrap.amendments", { role: "group", "aria-label": "What was wrong" }, kinds),
        h(
          "div.wrap.fields.amendment",
          selectField("About", { value: this.combatant, set: (id) => this.#turnTo(id) }, people),
          tool?.form?.(draft),
        ),
      ),
      this.trial.draw(ruling),
      main && textField("Reason", bind(this.typed, "reason"), { placeholder: REASON, maxlength: 2000 }),
      this.precedent?.(),
      h(
        "div.foot.stack",
        this.table.refusal(AT),
        h(
          "div.choices",
          main && submitButton(main.label, { disabled: !isReady }),
          others.map(({ label, command }) => button(label, () => send(command), { disabled: !isReady })),
        ),
      ),
    );
  }

  /** What this seat can do with the correction, the usual thing first.
   * @param {Command | undefined} correction @param {number} [previewed]
   * @returns {{ label: string, command: Command }[]} */
  #actions(correction, previewed) {
    const { gm, seat, view } = this.table;
    const [challenge, { commit }, words] = [this.#challenge, this.subject, this.typed.reason.trim()];
    const text = words || REASON;
    if (!Object.hasOwn(view.seats, seat) || this.table.nobodyRules) return [];
    if (!challenge) {
      return gm
        ? [{ label: "Play it again", command: { type: "play_again", commit, correction, previewed, text } }]
        : [{ label: "Ask the GM for this", command: { type: "challenge", commit, correction, text } }];
    }
    /** @type {Command} */
    const proposal = { type: "propose", challenge, correction: correction ?? {}, text: words };
    if (!gm) return [{ label: "Ask the GM for this", command: proposal }];
    /** @type {Command} */
    const verdict = { type: "verdict", challenge, verdict: "replayed", correction, previewed, text };
    const challenger = this.table.name(view.disputes[challenge].seat);
    return [
      { label: "Play it again", command: verdict },
      { label: `Show ${challenger} first`, command: proposal },
    ];
  }
}
