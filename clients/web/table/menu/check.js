// "Check this fight": this browser checks the seat's export. It is loaded only when asked for.
/** @import { Report } from "../../proof/types.js" */
/** @import { Section } from "../../proof/wording.js" */
/** @import { Session } from "../session.js" */
import { h, redraw } from "../../kit/dom.js";
import { copy } from "../../kit/exporting.js";
import { icon } from "../../kit/icons.js";
import { button, fold, notice } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { checkLog } from "../../proof/check.js";
import { headline, sections, textAndCode } from "../../proof/wording.js";
import { fetchLog, saveLog } from "./export.js";
import { receiptText } from "./receipts.js";

const TONE_OF_VERDICT = /** @type {const} */ ({ ok: "good", sealed: "accent", failed: "bad" });
const MARK_OF_SECTION = {
  fails: { name: "warning", tone: "bad" },
  holds: { name: "check", tone: "good" },
  sealed: { name: "lock", tone: "warn" },
  unchecked: { name: "minus", tone: "" },
};

class Checking {
  /** @type {Report | null} */
  report = null;
  /** The log that was checked. @type {string[]} */
  lines = [];
  progress = "";
  error = "";
  #running = new AbortController();

  /** @param {Session} table */
  constructor(table) {
    this.table = table;
    this.start();
  }

  /** Never throws. */
  async start() {
    this.stop();
    const { signal } = (this.#running = new AbortController());
    // Taken before the log is asked for, which must then hold them all.
    const receipts = this.table.receipts.all();
    /** @param {number} share */
    const onprogress = (share) => {
      this.progress = `Checking… ${Math.floor(100 * share)}%`;
      redraw();
    };
    Object.assign(this, { report: null, lines: [], error: "", progress: "Fetching the log…" });
    redraw();
    try {
      const lines = await fetchLog(this.table, signal);
      const numbered = lines.map((text, place) => ({ number: place + 1, text }));
      const report = await checkLog(numbered.values(), receipts, { onprogress, signal });
      if (!signal.aborted) Object.assign(this, { report, lines });
    } catch (error) {
      if (!signal.aborted) this.error = /** @type {Error} */ (error).message;
    }
    redraw();
  }

  stop() {
    this.#running.abort();
  }
}

/** @param {Session} table */
export function openCheckSheet(table) {
  const checking = new Checking(table);
  const body = () => [h("div", { "aria-live": "polite" }, status(checking)), details(checking), distrust(checking)];
  openSheet("Check this fight", body, { onclose: () => checking.stop() });
}

/** @param {Checking} checking */
function status({ report, error, progress }) {
  if (error) return notice("bad", `The log could not be checked. ${error}`);
  if (!report) return h("p.muted", { "aria-hidden": true }, progress);
  const { verdict } = report;
  return h("div", { "data-verdict": verdict }, notice(TONE_OF_VERDICT[verdict], h("strong", headline(report))));
}

/** @param {Checking} checking */
function details(checking) {
  const { table, report, error } = checking;
  const again = button("Check again", () => checking.start(), { kind: "small" });
  if (!report) return error && h("div.wrap", again);
  const reveal = async () => (await table.send({ type: "reveal_seed" }, { at: "seed" })) && checking.start();
  const canReveal = table.live && report.verdict === "sealed" && report.count.waiting.public > 0;
  return [
    table.feed.seq > report.header.commits &&
      h("div.row", h("p.muted.grow", `The log has gone on since commit ${report.header.commits}.`), again),
    report.seeded && notice("warn", "This encounter was created with a seed, so its dice can be foreseen."),
    table.refusal("seed"),
    canReveal && button("Reveal the seed so far", reveal, { kind: "primary", icon: "dice" }),
    sections(report).map(section),
  ];
}

/** @param {Section} section */
function section({ kind, title, lines }) {
  const { name, tone } = MARK_OF_SECTION[kind];
  /** @param {string} line */
  const parts = (line) => textAndCode(line).map((part, place) => (place % 2 ? h("code", part) : part));
  const list = h(
    "ul.findings",
    { class: tone },
    lines.map((line) => h("li", icon(name), h("span.grow", parts(line)))),
  );
  return kind === "unchecked" ? fold(title, list) : [h("h3", title), list];
}

/** @param {Checking} checking */
function distrust({ table, report, lines }) {
  const broken = report?.failures.find((failure) => failure.receipt)?.receipt;
  const checked = report && { seq: report.header.commits, head: report.header.head };
  // It must be one that shows the same in the saved log.
  const receipt = receiptText(broken ?? checked ?? table.feed);
  return [
    h("h3", "If you doubt the host"),
    h(
      "p.muted",
      "Your browser does this check, but the page came from the host, who could have changed it. ",
      "Save the log and your receipt, and check them in the offline verifier. ",
      "The host serves that file too, so a copy from Tiltyard's own package is the surest.",
    ),
    h(
      "div.wrap",
      button("Save the log", () => saveLog(table, lines), { icon: "download", disabled: !lines.length }),
      h(
        "a.button",
        { href: "verifier.html", download: "tiltyard-verifier.html" },
        icon("download"),
        "Save the verifier",
      ),
    ),
    h(
      "div.row",
      h("code.grow.receipt", receipt),
      button("Copy the receipt", () => copy(receipt), { kind: "small", icon: "copy" }),
    ),
  ];
}
