// Checks that each reveal repeats the secret that stood under its topic.
/** @import { Commit, LogEvent } from "./types.js" */
import { fieldTexts, itemTexts } from "./json-text.js";
import { Fault, isSecret, opens, TABLE_SECRETS } from "./reading.js";

/** @typedef {{ secret: string, reveal: string, field: string, topic: string[] }} Pair */
/** @typedef {{ seq: number, seal: string, combatant?: unknown }} Standing */
/** One change to what stands. Each points to the one before, so a rewind only goes back to an earlier one.
 * @typedef {{ topic: string, standing: Standing | null, earlier: Change | null }} Change */

/** By rule set. @type {Map<string, Pair>} */
const PAIRS = new Map([
  ["fight", { secret: "VolleyScripted", reveal: "VolleyRevealed", field: "moves", topic: ["combatant", "volley"] }],
  [
    "structured",
    { secret: "MotivationSealed", reveal: "MotivationUncovered", field: "words", topic: ["combatant", "facet"] },
  ],
]);

/** @param {Pair} pair @param {LogEvent} event */
const topicOf = (pair, event) => JSON.stringify(pair.topic.map((name) => event[name]));

/** @param {number} seq */
const falseReveal = (seq) => new Fault(seq, `Commit ${seq} reveals something other than what was sealed.`);

/** @param {Standing | null | undefined} standing @param {LogEvent} reveal @param {string} valueText */
function proves(standing, { proof }, valueText) {
  if (!standing?.seal) return !proof;
  return proof?.seq === standing.seq && opens(standing.seal, proof.salt, valueText);
}

export class Reveals {
  /** The seals of the secrets that have been revealed. @type {Set<string>} */
  proven = new Set();
  /** How many reveals had a proof, apart from those of seeds. */
  count = 0;
  /** Each seed that is known, by its seal. @type {Map<string, string>} */
  seeds = new Map();
  /** @type {Map<string, Standing>} */
  #seedOfStream = new Map();
  /** @type {Change | null} */
  #latest = null;
  /** `#latest` after each commit. @type {(Change | null)[]} */
  #afterCommit = [null];
  #pair;

  /** @param {string} ruleSet */
  constructor(ruleSet) {
    this.#pair = PAIRS.get(ruleSet);
  }

  /** Takes each commit in turn. @param {Commit} commit */
  add(commit) {
    const { seq, events, opened, body } = commit;
    /** @type {string[] | undefined} */
    let eventTexts;
    events.forEach((event, place) => {
      const texts = () => fieldTexts((eventTexts ??= itemTexts(fieldTexts(body).get("events") ?? ""))[place]);
      if (event.type === "Rewound") this.#rewind(seq, event.to);
      else if (event.type === "Hidden") this.#followHidden(seq, opened.get(event.seal)?.events ?? []);
      else if (event.type === "SeedCommitted") this.#sealSeed(commit, event);
      else if (event.type === "SeedRevealed") this.#revealSeed(seq, event, texts());
      else if (event.type === this.#pair?.secret) this.#sealKnown(seq, event, this.#pair);
      else if (event.type === this.#pair?.reveal) this.#revealKnown(seq, event, this.#pair, texts());
      else if (isSecret(event) && !TABLE_SECRETS.has(event.type)) this.#sealOther(seq, event);
      else if (event.proof?.salt !== undefined) this.#revealOther(seq, event, texts());
    });
    this.#afterCommit.push(this.#latest);
  }

  /** @param {string} topic @param {Standing | null} standing */
  #set(topic, standing) {
    this.#latest = { topic, standing, earlier: this.#latest };
  }

  /** The last change to each topic, the latest first. */
  *#lastChanges() {
    const seen = new Set();
    for (let change = this.#latest; change; change = change.earlier) {
      if (!seen.has(change.topic)) yield change;
      seen.add(change.topic);
    }
  }

  /** @param {number} seq @param {number} to */
  #rewind(seq, to) {
    if (to < 1 || to >= seq) throw new Fault(seq, `Commit ${seq} goes back to ${to}, which is no earlier commit.`);
    this.#latest = this.#afterCommit[to];
  }

  /** What is made or revealed behind the screen leaves its topic with no seal. @param {number} seq @param {LogEvent[]} events */
  #followHidden(seq, events) {
    const pair = this.#pair;
    for (const event of events) {
      if (event.type === pair?.secret || event.type === pair?.reveal)
        this.#set(topicOf(pair, event), { seq, seal: "" });
    }
  }

  /** @param {Commit} commit @param {LogEvent} event */
  #sealSeed({ seq, opened }, { stream, seal }) {
    this.#seedOfStream.set(stream, { seq, seal });
    if (opened.has(seal)) this.seeds.set(seal, opened.get(seal));
  }

  /** @param {number} seq @param {LogEvent} event @param {Map<string, string>} texts */
  #revealSeed(seq, event, texts) {
    const standing = this.#seedOfStream.get(event.stream);
    if (!proves(standing, event, texts.get("seed") ?? "")) throw falseReveal(seq);
    if (standing) this.seeds.set(standing.seal, event.seed);
  }

  /** @param {number} seq @param {LogEvent} event @param {Pair} pair */
  #sealKnown(seq, event, pair) {
    if (!isSecret(event) || pair.field in event || "salt" in event) {
      throw new Fault(seq, `Commit ${seq} holds a secret that is not sealed.`);
    }
    this.#set(topicOf(pair, event), { seq, seal: event.seal });
  }

  /** @param {number} seq @param {LogEvent} event @param {Pair} pair @param {Map<string, string>} texts */
  #revealKnown(seq, event, pair, texts) {
    const topic = topicOf(pair, event);
    let change = this.#latest;
    while (change && change.topic !== topic) change = change.earlier;
    if (!proves(change?.standing, event, texts.get(pair.field) ?? "null")) throw falseReveal(seq);
    this.#revealed(topic, change?.standing?.seal);
  }

  /** @param {number} seq @param {LogEvent} event */
  #sealOther(seq, event) {
    const topic = JSON.stringify({ ...event, seal: undefined, to: undefined });
    this.#set(topic, { seq, seal: event.seal, combatant: event.combatant });
  }

  /** Its topic and its field are not known, so each is tried. @param {number} seq @param {LogEvent} event @param {Map<string, string>} texts */
  #revealOther(seq, event, texts) {
    for (const { topic, standing } of this.#lastChanges()) {
      if (!standing?.seal) continue;
      const isAnothers = "combatant" in event && (standing.combatant ?? event.combatant) !== event.combatant;
      if (!isAnothers && [...texts.values()].some((text) => proves(standing, event, text))) {
        return this.#revealed(topic, standing.seal);
      }
    }
    throw falseReveal(seq);
  }

  /** @param {string} topic @param {string | undefined} seal */
  #revealed(topic, seal) {
    this.#set(topic, null);
    if (!seal) return;
    this.proven.add(seal);
    this.count++;
  }
}
