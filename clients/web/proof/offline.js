// The page of clients/verifier.html. It uses nothing of the table's, so that the whole file is short enough to read.
/** @import { Receipt, Report } from "./types.js" */
import { checkLog } from "./check.js";
import { linesOf } from "./lines.js";
import { headline, sections, textAndCode } from "./wording.js";

const fileInput = /** @type {HTMLInputElement} */ (document.getElementById("log"));
const receiptInput = /** @type {HTMLInputElement} */ (document.getElementById("receipt"));
const result = /** @type {HTMLElement} */ (document.getElementById("result"));

/** @type {File | undefined} */
let chosen;
let running = new AbortController();

/** Strings are always text. @param {string} tag @param {Record<string, string>} attributes @param {...(Node | string)} children */
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {string} text @returns {Receipt[] | null} Null if any part of it is no receipt. */
function receiptsIn(text) {
  const parts = text
    .toLowerCase()
    .replace(/\s*:\s*/g, ":")
    .split(/[\s,;]+/);
  const found = parts.filter(Boolean).map((part) => /^#?([1-9]\d{0,9}):([0-9a-f]{16,64})\.?$/.exec(part));
  return found.every((match) => match !== null) ? found.map(([, seq, head]) => ({ seq: Number(seq), head })) : null;
}

/** @param {Report} report @param {string} fileName */
function reportView(report, fileName) {
  const { verdict, chain, dice, failures, name, header } = report;
  const marks = { "data-verdict": verdict, "data-chain": chain, "data-dice": dice };
  /** @param {string} line */
  const item = (line) =>
    element("li", {}, ...textAndCode(line).map((part, place) => (place % 2 ? element("code", {}, part) : part)));
  return element(
    "section",
    failures.length ? { ...marks, "data-first-bad": String(failures[0].seq) } : marks,
    element("h2", {}, headline(report)),
    element("p", { class: "muted" }, `${fileName}: ${name || "an encounter"}, exported for ${header.seat}.`),
    ...sections(report).flatMap(({ kind, title, lines }) => [
      element("h3", {}, title),
      element("ul", { class: kind }, ...lines.map(item)),
    ]),
  );
}

/** @param {Error} error @param {string} fileName */
function errorView({ message }, fileName) {
  return element(
    "section",
    { "data-verdict": "failed" },
    element("h2", {}, "This file cannot be checked."),
    element("p", {}, `${fileName}: ${message}`),
  );
}

async function checkChosen() {
  running.abort();
  const { signal } = (running = new AbortController());
  const file = chosen;
  const receipts = receiptsIn(receiptInput.value);
  receiptInput.setAttribute("aria-invalid", String(!receipts));
  if (!receipts) {
    const advice = "A receipt is a commit's number, a colon, and at least 16 digits of its hash.";
    return result.replaceChildren(element("p", { class: "problem" }, advice));
  }
  if (!file) return result.replaceChildren();

  const bar = element("progress", { "aria-label": "Checking" });
  result.replaceChildren(bar);
  /** @param {number} share */
  const onprogress = (share) => bar.setAttribute("value", String(share));
  let view;
  try {
    const lines = linesOf(new Uint8Array(await file.arrayBuffer()));
    view = reportView(await checkLog(lines, receipts, { onprogress, signal }), file.name);
  } catch (error) {
    view = errorView(/** @type {Error} */ (error), file.name);
  }
  if (!signal.aborted) result.replaceChildren(view);
}

/** @param {File | undefined} file */
async function choose(file) {
  chosen = file ?? chosen;
  await checkChosen();
  // On a phone, the result starts below the screen.
  result.scrollIntoView({ block: "nearest" });
}

fileInput.addEventListener("change", () => choose(fileInput.files?.[0]));
// Otherwise, choosing the same file again after it has changed would do nothing.
fileInput.addEventListener("click", () => (fileInput.value = ""));
receiptInput.addEventListener("input", checkChosen);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = event.dataTransfer?.files;
  if (!files?.length) return;
  event.preventDefault();
  fileInput.files = files;
  choose(files[0]);
});
