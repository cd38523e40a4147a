// Checks each die against the seed that was sealed before it was rolled.
/** @import { Commit, DiceCount, Face, LogEvent, Stream } from "./types.js" */
import { mayBeOldNote } from "./holdings.js";
import { Fault } from "./reading.js";
import { hmacSha256, utf8 } from "./sha256.js";

/** @param {Record<string, number>} sides */
const kinds = (sides) => new Map(Object.entries(sides));

/** By rule set, the sides of each kind of die. */
export const SIDES = new Map([
  ["fight", kinds({ d6: 6 })],
  [
    "structured",
    kinds({ boost: 6, setback: 6, ability: 8, difficulty: 8, proficiency: 12, challenge: 12, d10: 10, d100: 100 }),
  ],
]);
export const USUAL_SIDES = kinds({ d4: 4, d6: 6, d8: 8, d10: 10, d12: 12, d20: 20, d100: 100 });
/** Up to this version of their rules, the rule sets in `SIDES` have no other kind of die. */
const SIDES_ARE_WHOLE_UP_TO = 2;

const DICE_EVENTS = new Set(["SeedCommitted", "EntropyAdded", "DiceRolled", "DiceReused", "Hidden"]);
const SPAN = 1n << 64n;

/** @param {string} seed @param {string} entropy @param {number} counter @param {number} sides */
export function faceFrom(seed, entropy, counter, sides) {
  const fairBelow = SPAN - (SPAN % BigInt(sides));
  for (let draw = 0; ; draw++) {
    const signed = hmacSha256(utf8(seed), utf8(`${entropy}${counter}:${draw}`));
    const number = new DataView(signed.buffer).getBigUint64(0);
    if (number < fairBelow) return Number(number % BigInt(sides)) + 1;
  }
}

/** @typedef {{ seq: number, rules: number, asked: boolean, isNoteIfErased: boolean, events: LogEvent[] }} Throws */

/** All that the check needs of a commit. It is kept until the end, since a seed is revealed after its dice.
 * @param {Commit} commit @returns {Throws} */
export function throwsOf(commit) {
  const { seq, rules, seat, prompt = "", sealed, played, opened } = commit;
  return {
    seq,
    rules,
    asked: prompt.startsWith("roll:"),
    isNoteIfErased: mayBeOldNote(commit) && !opened.size && seat === "gm" && !prompt && !sealed,
    events: played.filter(({ type }) => DICE_EVENTS.has(type)),
  };
}

/** @typedef {{ seed?: string, mixed: boolean, faces: Face[] }} StreamState */

export class Dice {
  /** @type {DiceCount} */
  count = {
    proven: { public: 0, hidden: 0 },
    waiting: { public: 0, hidden: 0 },
    typed: 0,
    unmixed: 0,
    unknown: new Map(),
    screened: 0,
  };
  /** @type {Record<Stream, StreamState>} */
  #streams = { public: { mixed: false, faces: [] }, hidden: { mixed: false, faces: [] } };
  #entropy = "";
  #sides;
  #seeds;
  #erased;

  /** @param {string} ruleSet @param {Map<string, string>} seeds By seal. @param {Set<number>} erased */
  constructor(ruleSet, seeds, erased) {
    this.#sides = SIDES.get(ruleSet) ?? USUAL_SIDES;
    this.#seeds = seeds;
    this.#erased = erased;
  }

  /** Whether no die had to be left unchecked. */
  get complete() {
    const { waiting, unknown, screened } = this.count;
    return !(waiting.public || waiting.hidden || unknown.size || screened);
  }

  /** Takes each commit in turn. @param {Throws} commit */
  add(commit) {
    if (commit.isNoteIfErased && this.#erased.has(commit.seq)) return;
    if (commit.events.some(({ type }) => type === "Hidden")) this.count.screened++;
    for (const event of commit.events) {
      /** @type {Stream} */
      const stream = event.stream ?? "public";
      if (event.type === "SeedCommitted") {
        Object.assign(this.#streams[stream], { seed: this.#seeds.get(event.seal), mixed: false });
      } else if (event.type === "EntropyAdded") {
        this.#entropy += `${event.value},`;
        // The GM is often the host.
        if (event.seat !== "gm") this.#streams.public.mixed = this.#streams.hidden.mixed = true;
      } else if (event.type === "DiceRolled") {
        for (const face of event.faces) this.#checkRolled(commit, stream, face);
      } else if (event.type === "DiceReused") {
        for (const face of event.faces) this.#checkKept(commit, stream, face);
      }
    }
  }

  /** @param {Throws} commit @param {Stream} stream @param {Face} face */
  #checkRolled({ seq, rules, asked }, stream, face) {
    const [die, value, counter, typed] = face;
    const { seed, mixed, faces } = this.#streams[stream];
    const { count } = this;
    /** @param {string} what */
    const fault = (what) => new Fault(seq, `In commit ${seq}, ${stream} die ${counter} ${what}.`);
    const sides = this.#sides.get(die);
    const mayBeUnknown = this.#sides === USUAL_SIDES || rules > SIDES_ARE_WHOLE_UP_TO;

    if (counter !== faces.length) throw fault(`stands where die ${faces.length} is due`);
    if (!sides && !mayBeUnknown) throw fault(`is a ${die}, which these rules do not have`);
    if (value < 1 || (sides && value > sides)) throw fault(`shows ${value}, which no ${die} die can`);
    faces.push(face);
    if (typed) {
      if (!asked) throw fault("is marked as typed in, and nobody was asked to throw it");
      count.typed++;
      return;
    }
    if (!mixed) count.unmixed++;
    if (!sides) {
      count.unknown.set(die, (count.unknown.get(die) ?? 0) + 1);
    } else if (seed === undefined) {
      count.waiting[stream]++;
    } else {
      const due = faceFrom(seed, this.#entropy, counter, sides);
      if (value !== due) throw fault(`shows ${value}, and the seed gives ${due}`);
      count.proven[stream]++;
    }
  }

  /** @param {Throws} commit @param {Stream} stream @param {Face} face */
  #checkKept({ seq }, stream, [die, value, counter, typed]) {
    const rolled = this.#streams[stream].faces[counter];
    if (!rolled || rolled[0] !== die || rolled[1] !== value || Boolean(rolled[3]) !== Boolean(typed)) {
      throw new Fault(seq, `Commit ${seq} uses a kept face that was never rolled.`);
    }
  }
}
