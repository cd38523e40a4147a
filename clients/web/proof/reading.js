// Reads one line of a log, and checks what that line alone can show: its hash, its shape and its openings.
/** @import { Body, Commit, Header, Line, LogEvent, Sealed } from "./types.js" */
import { fieldTexts, itemTexts } from "./json-text.js";
import { hashOf } from "./sha256.js";

const FORMAT = 1;

/** The file is no log that this checker can read. */
export class NotALog extends Error {}

/** The log fails a check. */
export class Fault extends Error {
  /** @param {number} seq The first bad commit. @param {string} reason */
  constructor(seq, reason) {
    super(reason);
    this.seq = seq;
  }
}

/** @typedef {(value: any) => boolean} Test */
/** @typedef {Record<string, Test>} Shape */

/** @type {Test} */
const isText = (value) => typeof value === "string";
/** @type {Test} */
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
/** @type {Test} */
const isFlag = (value) => typeof value === "boolean";
/** @type {Test} */
const isStream = (value) => value === "public" || value === "hidden";
const isWhole = Number.isSafeInteger;
/** @type {(test: Test) => Test} */
const optional = (test) => (value) => value === undefined || test(value);
/** @type {(test: Test) => Test} */
const listOf = (test) => (value) => Array.isArray(value) && value.every(test);
/** @type {(shape: Shape) => Test} */
const shaped = (shape) => (value) => isObject(value) && !misfit(value, shape);
/** @type {Test} */
const isFace = (face) =>
  Array.isArray(face) && isText(face[0]) && isWhole(face[1]) && isWhole(face[2]) && optional(isFlag)(face[3]);

const HEADER = { type: isText, format: isWhole, encounter: isText, seat: isText, commits: isWhole, head: isText };
const SEALED = { seal: isText, to: optional(listOf(isText)) };
const EVENTS = listOf(shaped({ type: isText }));
const BODY = {
  seq: isWhole,
  time: isWhole,
  seat: isText,
  id: isText,
  prompt: optional(isText),
  command: isObject,
  sealed: optional(shaped(SEALED)),
  events: EVENTS,
  rules: isWhole,
  prev: isText,
};
const TRAILER = {
  hash: isText,
  openings: listOf(shaped({ seal: isText, salt: isText, value: (value) => value !== undefined })),
};
const ROLL = { faces: listOf(isFace), stream: optional(isStream) };

/** The fields that the checks use. Any other event or field is only hashed. @type {Record<string, Shape>} */
const SHAPES = {
  EncounterCreated: { format: isWhole, encounter: isText, name: isText, rules: isText },
  EncounterForked: { encounter: isText, name: isText },
  Enrolled: { seat: isText },
  Erased: { commit: isWhole },
  SealsShown: { seat: isText, seals: listOf(isText) },
  Rewound: { to: isWhole },
  SeedCommitted: { stream: isStream },
  SeedRevealed: { stream: isStream, seed: isText },
  EntropyAdded: { seat: isText, value: isText },
  DiceRolled: ROLL,
  DiceReused: ROLL,
};

/** The secrets that every rule set has, each with its secret field. */
export const TABLE_SECRETS = new Map([
  ["SeedCommitted", "seed"],
  ["Hidden", "inside"],
  ["Said", "text"],
  ["NotesSealed", "notes"],
  ["AllowedInSecret", "code"],
  ["RefusalChallengedInSecret", "code"],
]);

/** The name of the first field that does not fit. @param {Record<string, unknown>} value @param {Shape} shape */
function misfit(value, shape) {
  return Object.keys(shape).find((name) => !shape[name](value[name]));
}

/** @param {Record<string, unknown>} value @param {Shape} shape */
function strayField(value, shape) {
  return Object.keys(value).find((name) => !Object.hasOwn(shape, name));
}

/** @param {string} text @returns {any} Undefined, if it is not a JSON object. */
function parsedObject(text) {
  try {
    const value = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** What someone may have chosen in place of a log, by how it starts. @type {[RegExp, string][]} */
const OTHER_FILES = [
  [/^(PK\x03\x04|\x1f\x8b|\x1f\u2039)/, "It is a packed file: unpack it first."],
  [/^SQLite format/, "It is a server's store: export the encounter from it first."],
  [/^</, "It is a web page or XML. A replay's page holds no log."],
  [/^\{\\rtf/, "It is rich text: save it as plain text."],
  [/^[{[]$/, "It is JSON laid out over many lines. If it was a log, reformatting has broken its hashes."],
  [/^\{"seq":/, "It is a commit, so the header above it is missing."],
];

/** @param {Line | undefined} line @returns {Header} */
export function readHeader(line) {
  if (!line) throw new NotALog("The file is empty.");
  const header = parsedObject(line.text);
  const notAHeader = `Line ${line.number} is not the header of a Tiltyard log.`;
  if (header?.type !== "tiltyard-log") {
    const hint = OTHER_FILES.find(([start]) => start.test(line.text))?.[1];
    throw new NotALog(`${notAHeader} ${hint ?? 'A log starts with {"type":"tiltyard-log".'}`);
  }
  if (header.format > FORMAT) {
    throw new NotALog(`The log is in format ${header.format}, newer than ${FORMAT}. It needs a newer checker.`);
  }
  const wrong = misfit(header, { ...HEADER, format: (format) => format === FORMAT }) ?? strayField(header, HEADER);
  if (wrong !== undefined) throw new NotALog(`${notAHeader} Its field “${wrong}” is missing or wrong.`);
  return header;
}

/** @param {Line} line @param {number} seq The commit that is due. @returns {Commit} */
export function readCommit(line, seq) {
  try {
    return checkedCommit(line, seq);
  } catch (error) {
    if (!(error instanceof Fault && line.guessed)) throw error;
    throw new Fault(
      seq,
      `Line ${line.number} is damaged, or the file is in another code page. If so, save it as UTF-8.`,
    );
  }
}

/** @param {Line} line @param {number} seq @returns {Commit} */
function checkedCommit({ number, text }, seq) {
  const cut = text.indexOf(',"hash":"', text.indexOf(',"prev":"'));
  const body = `${text.slice(0, cut)}}`;
  const trailerText = `{${text.slice(cut + 1)}`;
  const [fields, trailer] = cut < 0 ? [] : [parsedObject(body), parsedObject(trailerText)];
  if (!fields || !trailer || misfit(trailer, TRAILER) || strayField(trailer, TRAILER) !== undefined) {
    const cause = parsedObject(text) ? "an editor has reformatted or changed it" : "it is cut off or damaged";
    throw new Fault(seq, `Line ${number} is not a whole commit: ${cause}.`);
  }
  if (isWhole(fields.seq) && fields.seq !== seq) {
    throw new Fault(seq, `Line ${number} holds commit ${fields.seq} where ${seq} is due: it is missing or moved.`);
  }
  if (hashOf(body) !== trailer.hash) {
    throw new Fault(seq, `Commit ${seq} does not have the hash that it claims: one of the two was changed.`);
  }
  const wrong = misfit(fields, BODY);
  if (wrong) throw new Fault(seq, `Commit ${seq} cannot be read: its field “${wrong}” is missing or wrong.`);
  if (seq === 1 && (fields.events[0]?.type !== "EncounterCreated" || fields.events[0].format !== FORMAT)) {
    throw new Fault(seq, `Commit 1 does not create an encounter in format ${FORMAT}.`);
  }
  checkSealed(fields);
  const opened = checkedOpenings(fields, trailer.openings, trailerText);
  return { ...fields, hash: trailer.hash, body, opened, played: playedEvents(fields, opened) };
}

/** @param {LogEvent} event */
export const isSecret = (event) => isText(event.seal) && /^[0-9a-f]{64}$/.test(event.seal);

/** Each seal of a commit. That of its command has no `type`. @param {Body} commit */
export function sealsOf({ events, sealed }) {
  return /** @type {(Sealed & { type?: string })[]} */ ([
    ...events.filter(isSecret),
    ...(sealed ? [{ seal: sealed.seal, to: sealed.to }] : []),
  ]);
}

/** With a salt of any length, the start of a value could pass as the end of the salt.
 * @param {string} seal @param {unknown} salt @param {string} valueText */
export function opens(seal, salt, valueText) {
  return typeof salt === "string" && salt.length === 32 && hashOf(salt + valueText) === seal;
}

/** @param {Body} commit */
function checkSealed({ seq, events }) {
  for (const event of events) {
    const field = TABLE_SECRETS.get(event.type);
    const isInTheClear = field && (!isSecret(event) || field in event || "salt" in event);
    if (isInTheClear || (isSecret(event) && misfit(event, SEALED))) {
      throw new Fault(seq, `Commit ${seq} holds a secret that is not sealed.`);
    }
  }
}

/** @param {Body} commit @param {{ seal: string, salt: string, value: unknown }[]} openings @param {string} trailerText */
function checkedOpenings(commit, openings, trailerText) {
  /** @type {Commit["opened"]} */
  const opened = new Map();
  if (!openings.length) return opened;
  const unopened = new Set(sealsOf(commit).map(({ seal }) => seal));
  const texts = itemTexts(fieldTexts(trailerText).get("openings") ?? "");
  openings.forEach(({ seal, salt, value }, place) => {
    if (!unopened.delete(seal) || !opens(seal, salt, fieldTexts(texts[place]).get("value") ?? "")) {
      throw new Fault(commit.seq, `Commit ${commit.seq} has a secret that does not match its seal.`);
    }
    opened.set(seal, value);
  });
  return opened;
}

/** @param {Body} commit @param {Commit["opened"]} opened @returns {LogEvent[]} */
function playedEvents({ seq, events }, opened) {
  /** @param {LogEvent} event @param {string} field */
  const unreadable = ({ type }, field) =>
    new Fault(seq, `Commit ${seq} cannot be read: the field “${field}” of its ${type} is missing or wrong.`);
  const played = events.flatMap((event) => {
    if (!opened.has(event.seal)) return [event];
    const value = opened.get(event.seal);
    if (event.type === "SeedCommitted" && !isText(value)) throw unreadable(event, "seed");
    if (event.type === "Hidden" && !EVENTS(value?.events)) throw unreadable(event, "inside");
    return event.type === "Hidden" ? value.events : [event];
  });
  for (const event of played) {
    const wrong = Object.hasOwn(SHAPES, event.type) && misfit(event, SHAPES[event.type]);
    if (wrong) throw unreadable(event, wrong);
  }
  return played;
}
