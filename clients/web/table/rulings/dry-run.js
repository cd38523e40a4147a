// What stood, beside each way that the act could come out with a correction.
/** @import { Command, DryRun, Table } from "../../types.js" */
/** @import { Afterwards, Outcome } from "../../wire.js" */
import { Answer } from "../../kit/awaited.js";
import { h } from "../../kit/dom.js";
import { fold, notice, percent, plural } from "../../kit/parts.js";

const OUTCOMES_IN_SIGHT = 3;
const OUTCOMES_FOLDED = 30;
const LINES_OF_A_SHORT_STORY = 6;
const TAPPING_PAUSE_MS = 200;

/** @param {Table} table @param {number} commit @param {Command} [correction] */
export const tryCorrection = (table, commit, correction) =>
  /** @type {Promise<DryRun>} */ (table.ask({ type: "preview", commit, correction }));

/** The dry run of a correction that may change, at a table that may play on. @extends {Answer<DryRun>} */
export class Trial extends Answer {
  /** @param {Table} table @param {number} commit */
  constructor(table, commit) {
    super();
    this.table = table;
    this.commit = commit;
  }

  /** @param {Command} [correction] */
  #question(correction) {
    const latest = this.table.entries.findLast(({ events }) => events.some(({ type }) => type !== "Said"));
    return [correction, latest?.seq];
  }

  /** The dry run of this very correction, once it has come. @param {Command} [correction] */
  of(correction) {
    return this.isTo(this.#question(correction)) && !this.waiting && !this.error ? this.value : undefined;
  }

  /** Call it from an element's `updated`. @param {Command} [correction] */
  ask(correction) {
    const asking = () => tryCorrection(this.table, this.commit, correction);
    this.refresh(this.#question(correction), asking, TAPPING_PAUSE_MS);
  }

  /** @param {Command} [correction] */
  draw(correction) {
    const updated = () => this.ask(correction);
    const shown = this.error ? notice("warn", this.error) : this.show(dryRun);
    const isStale = !this.error && !this.of(correction);
    return h("section.stack.dry-run", { updated, "aria-label": "Dry run", "aria-busy": String(isStale) }, shown);
  }
}

/** @param {string[]} story */
export const told = (story) => (story.length ? story.map((line) => h("p", line)) : h("p.muted", "No result yet."));

/** @param {Outcome[]} outcomes */
function headline(outcomes) {
  const others = outcomes.filter(({ same }) => !same);
  const chance = percent(others.reduce((sum, each) => sum + each.chance, 0));
  const unless = outcomes.some(({ same, assumes }) => same && assumes) ? ", if nobody makes another choice" : "";
  if (others.length === outcomes.length) return "The result changes.";
  if (others.length) return `There is a ${chance} chance that the result changes${unless}.`;
  if (outcomes.some(({ afterwards }) => afterwards?.same === false)) {
    return `This act comes out the same${unless}, but later play may not.`;
  }
  return `${outcomes.length > 1 ? "No roll could change the result" : "The result stays the same"}${unless}.`;
}

/** @param {Afterwards} afterwards */
const sequel = ({ same, text }) => h("p.hint", same ? text : h("strong", text));

/** @param {Outcome[]} outcomes */
function outcomeList(outcomes) {
  const rows = outcomes.map(({ chance, story, same, assumes, then, afterwards }) =>
    h(
      "li",
      { class: !same && "differs" },
      h("div", h("b", percent(chance)), h("p.hint", same ? "same" : "differs")),
      h(
        "div",
        assumes && h("p.hint", assumes),
        told(story),
        then && h("p.hint", then),
        afterwards && sequel(afterwards),
      ),
    ),
  );
  return h("ul.outcomes.stack.tight", rows);
}

/** The likeliest are in sight, and with them the likeliest that differs. @param {Outcome[]} outcomes */
function inSightFirst(outcomes) {
  const first = [outcomes[0], outcomes.find(({ same }) => same !== outcomes[0].same)].flatMap((each) => each ?? []);
  return [...first, ...outcomes.filter((each) => !first.includes(each))];
}

/** In a melee, most of a slot has nothing to do with the correction. @param {DryRun} run */
function withoutCommonLines({ stood, outcomes }) {
  const isCommon = (/** @type {string} */ line) => outcomes.every(({ story }) => story.includes(line));
  const common = stood.length <= LINES_OF_A_SHORT_STORY || stood.every(isCommon) ? [] : stood.filter(isCommon);
  const trimmed = (/** @type {string[]} */ story) => story.filter((line) => !common.includes(line));
  const emptiesOne = outcomes.some(({ story }) => !trimmed(story).length);
  if (emptiesOne) return { stood, outcomes };
  return { stood: trimmed(stood), outcomes: outcomes.map((each) => ({ ...each, story: trimmed(each.story) })) };
}

/** @param {DryRun} run */
function dryRun(run) {
  const { changes, later, settled } = run;
  const { stood, outcomes } = withoutCommonLines(run);
  const { afterwards } = outcomes[0];
  const shared = outcomes.every((each) => each.afterwards?.text === afterwards?.text) && afterwards;
  const ordered = inSightFirst(outcomes).map((each) => (shared ? { ...each, afterwards: null } : each));
  const rest = ordered.slice(OUTCOMES_IN_SIGHT);
  const rarest = rest.length - OUTCOMES_FOLDED;
  return [
    h("p", { role: "status" }, h("strong", headline(outcomes)), " ", changes.join(" ")),
    shared && !shared.same && notice("warn", shared.text),
    h(
      "div.beside",
      h(
        "div.stack.tight",
        h("h3.eyebrow", settled ? "What stood" : "What stands, if every answer is the default"),
        h("div.stood", told(stood)),
      ),
      h(
        "div.stack.tight",
        h("h3.eyebrow", "What would follow"),
        outcomeList(ordered.slice(0, OUTCOMES_IN_SIGHT)),
        rest.length > 0 &&
          fold(
            plural(rest.length, "more way"),
            outcomeList(rest.slice(0, OUTCOMES_FOLDED)),
            rarest > 0 && h("p.hint", `And ${rarest} that are less likely.`),
          ),
      ),
    ),
    shared && shared.same && h("p.hint", shared.text),
    !shared &&
      later > 0 &&
      h(
        "p.hint",
        `Later play, ${plural(later, "step")}, is repeated as far as it still fits, and may come out otherwise.`,
      ),
  ];
}
