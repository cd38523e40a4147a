// A report in plain words, for the table's sheet and for the offline verifier.
/** @import { Report } from "./types.js" */

/** @typedef {{ kind: "fails" | "holds" | "sealed" | "unchecked", title: string, lines: string[] }} Section */

/** @param {number} count @param {string} one @param {string} [many] */
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} count @param {string} kind */
const countedDice = (count, kind) => counted(count, `${kind} die`, `${kind} dice`);

/** @param {Report} report */
export function headline({ verdict, failures, count }) {
  if (verdict === "failed") return `This log fails the check at commit ${failures[0].seq}.`;
  if (verdict === "ok") return "The record and the dice hold.";
  const publicDiceHold = count.proven.public > 0 && !count.waiting.public && !count.unknown.size;
  if (publicDiceHold) return "The record and the public dice hold. Anything that the GM hid is still sealed.";
  return "The record holds. Not every die can be checked yet.";
}

/** Those that have something to say. @param {Report} report @returns {Section[]} */
export function sections(report) {
  /** @type {[Section["kind"], string, (string | false)[]][]} */
  const all =
    report.verdict === "failed"
      ? [["fails", "What fails", failing(report)]]
      : [
          ["holds", "What holds", holding(report)],
          ["sealed", "What is still sealed", stillSealed(report)],
        ];
  all.push(["unchecked", "What this does not check", unchecked(report)]);
  return all
    .map(([kind, title, lines]) => ({ kind, title, lines: lines.filter((line) => line !== false) }))
    .filter(({ lines }) => lines.length);
}

/** @param {Report} report */
function failing({ failures }) {
  return [
    ...failures.map(({ reason }) => reason),
    "Do not rely on this log. Damage to the file can do this, as can a restored backup or a forgery.",
  ];
}

/** @param {Report} report */
function holding({ header, receipts, reveals, secrets, count, dice }) {
  const lastReceipt = Math.max(0, ...receipts.map(({ seq }) => seq));
  /** @param {"public" | "hidden"} stream */
  const proven = (stream) => {
    const number = count.proven[stream];
    const all = number > 1 && !count.waiting[stream] && !count.unknown.size && (stream === "public" || !count.screened);
    const follow = number === 1 ? "follows" : "follow";
    return (
      number > 0 &&
      `${all ? "All " : ""}${countedDice(number, stream)} ${follow} from a seed that was sealed before the roll.`
    );
  };
  return [
    `The record is unbroken: ${counted(header.commits, "commit")}, each chained to the one before.`,
    lastReceipt > 0 &&
      `It matches your ${receipts.length === 1 ? "receipt" : `${receipts.length} receipts`}, so nothing up to commit ${lastReceipt} has been rewritten since.`,
    proven("public"),
    proven("hidden"),
    dice === "ok" && !count.proven.public && !count.proven.hidden && "The server has rolled no dice.",
    reveals > 0 && `No secret changed between being locked and being revealed (${counted(reveals, "reveal")}).`,
    secrets.opened > 0 && `Every secret that you may read is here, and matches its seal (${secrets.opened} in all).`,
  ];
}

/** @param {Report} report */
function stillSealed({ count, secrets }) {
  const { waiting, screened } = count;
  return [
    waiting.public > 0 &&
      `${countedDice(waiting.public, "public")} cannot be checked until the seed is revealed. That happens when the fight ends, or when a player asks.`,
    waiting.hidden > 0 &&
      `${countedDice(waiting.hidden, "hidden")} cannot be checked until the GM opens the encounter, which reveals their seed.`,
    screened > 0 &&
      `There may be hidden rolls in ${counted(screened, "commit")}, in a part that only the GM may read. It stays sealed until the GM opens the encounter.`,
    secrets.closed > 0 &&
      `You may not read ${counted(secrets.closed, "secret")} until the GM opens the encounter. A seal keeps each from being changed.`,
  ];
}

/** @param {Report} report */
function unchecked({ verdict, header, receipts, count, secrets, seeded }) {
  const rules =
    "The rules: that each pool was right, and each result follows from its dice. `tiltyard verify` does that.";
  if (verdict === "failed") return [rules];
  return [
    rules,
    !receipts.length &&
      `Whether the whole log was played again with other choices. Only a receipt shows that. This log's is \`${header.commits}:${header.head.slice(0, 16)}\`.`,
    ...[...count.unknown].map(
      ([kind, number]) =>
        `${countedDice(number, `“${kind}”`)}, since this checker does not know how many sides that has.`,
    ),
    count.typed > 0 && `${countedDice(count.typed, "real")}, which someone threw and typed in.`,
    seeded && "Whether anyone foresaw the dice. This encounter was created with a seed, so its creator could.",
    !seeded &&
      count.unmixed > 0 &&
      `Whether the host picked a lucky seed for ${counted(count.unmixed, "die", "dice")}. No player added a random value between its sealing and the roll.`,
    !seeded && "Whether the host looked at the secrets. The server holds them all.",
    secrets.erased > 0 && `The words of ${counted(secrets.erased, "commit")}, which were erased.`,
  ];
}

/** A line's parts: plain text, then code, and so on in turn. @param {string} line */
export const textAndCode = (line) => line.split("`");
