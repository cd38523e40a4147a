// The log as this seat may see it, fetched from the server.
/** @import { Session } from "../session.js" */
import { download } from "../../kit/exporting.js";

/** These change which openings the earlier commits have. */
const CHANGES_OPENINGS = /"type":"(EncounterOpened|SealsShown|Erased)"/;

/** The header's line, and then each commit's. @param {Session} table @param {AbortSignal} [signal] @returns {Promise<string[]>} */
export async function fetchLog(table, signal) {
  /** @type {string[]} */
  const lines = [];
  let page, commitsAtFirst;
  do {
    signal?.throwIfAborted();
    page = await table.ask({ type: "export", after: lines.length });
    commitsAtFirst ??= page.header.commits;
    if (!page.lines.length) break;
    lines.push(...page.lines.map((line) => line.trimEnd()));
  } while (lines.length < page.header.commits);
  const earlierPagesAreStale = lines.slice(commitsAtFirst).some((line) => CHANGES_OPENINGS.test(line));
  return earlierPagesAreStale ? fetchLog(table, signal) : [JSON.stringify(page.header), ...lines];
}

/** @param {Session} table @param {string[]} lines */
export function saveLog(table, lines) {
  download(table.view.name, "jsonl", `${lines.join("\n")}\n`);
}
