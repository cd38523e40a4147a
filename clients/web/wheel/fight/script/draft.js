// A script while it is being written. A draft never changes: each edit gives a new one, which `save` keeps.
/** @import { Bar, DraftCheck, Limits, Move, ScriptPrompt, Table } from "../types.js" */
import { redraw, withdrawUndo } from "../../../kit.js";
import { Check } from "./checks.js";

/**
 * @typedef {object} Written What the browser keeps of a draft.
 * @property {string} [prompt] The id of the prompt that it was written for.
 * @property {(Move | null)[]} slots A move of several actions stands that many times.
 * @property {string} spread As "2,1,1".
 * @property {string} target The foe at whom new actions are aimed.
 * @property {string} engaged The foes that the fighter was engaged with at the time.
 */

/** @type {Written} */
const BLANK = { slots: [], spread: "", target: "", engaged: "" };

/** This names the script prompt across a rewind, which renews its id. @param {Table} table @param {ScriptPrompt} prompt */
const keyOf = (table, prompt) => `script:${prompt.combatant}:${table.view.game.exchange}`;

/** An action with each of its fields at the first value on offer.
 * @param {Table} table @param {string} who @param {Limits} limits @param {string} action @param {string} [foe]
 * @returns {Move} */
export function moveFor(table, who, limits, action, foe = limits.targets[0]) {
  const { reference, fighters } = table.view.game;
  const { cost, target } = reference.actions[action];
  const move = { action, cost, target: { foe, ally: limits.allies[0], none: undefined }[target] };
  if (action === "change_stance")
    return { ...move, stance: reference.stances.find((each) => each !== fighters[who].stance) };
  if (action !== "draw_weapon") return move;
  const [weapon] = Object.keys(limits.draws);
  return { ...move, weapon, cost: limits.draws[weapon] };
}

/** A change to aggressive stance meets no foe. @param {Table} table @param {Move} move */
export const kindOfTarget = (table, { action, stance }) =>
  stance === "aggressive" ? "none" : table.view.game.reference.actions[action].target;

/** The place of the first action of the move that stands there. @param {Move | null} move @param {number} place */
export const startOf = (move, place) => place - (move?.part ?? 1) + 1;

/** The fight may have changed since it was written: each action is aimed at someone whom it can be aimed at now.
 * @param {Table} table @param {Written} written @param {ScriptPrompt} prompt @returns {Written} */
function fitted(table, written, { id, detail: { actions, limits } }) {
  const { targets, allies, engaged, finish } = limits;
  const faced = written.engaged.split(",");
  const wasTakenAway = (/** @type {string} */ foe) =>
    !engaged.includes(foe) && (faced.includes(foe) || (engaged.length > 0 && !written.engaged));
  const stands = (foe = "") => targets.includes(foe) && !wasTakenAway(foe);
  const target = stands(written.target) ? written.target : targets[0];
  /** @param {Move} move */
  function aimOf(move) {
    const kind = kindOfTarget(table, move);
    if (kind === "ally") return allies.includes(move.target ?? "") ? move.target : allies[0];
    if (kind === "foe") return stands(move.target) ? move.target : target;
  }
  const slots = Array.from({ length: actions }, (_, place) => {
    const move = written.slots[place];
    // The rest of last exchange's move is kept only for its target, and only while that can be chosen.
    if (place < finish.length && !(limits.finish_turns && move && startOf(move, place) < 0)) return null;
    if (!move || (place >= finish.length && startOf(move, place) < finish.length)) return null;
    return { ...move, target: aimOf(move) };
  });
  return { prompt: id, slots, spread: written.spread, target, engaged: String(engaged) };
}

export class Draft {
  #written;
  #key;

  /** As it was last saved. A script that has been locked since then, on any device, takes its place.
   * @param {Table} table @param {ScriptPrompt} prompt */
  static of(table, prompt) {
    const saved = table.draft(keyOf(table, prompt), () => ({ ...BLANK }));
    const { unlocked = [] } = prompt.detail;
    const draft = new Draft(table, prompt, saved);
    return unlocked.length && saved.prompt !== prompt.id ? draft.withScript(unlocked) : draft;
  }

  /** @param {Table} table @param {ScriptPrompt} prompt @param {Written} written @param {string} [key] */
  constructor(table, prompt, written, key = keyOf(table, prompt)) {
    const { spreads, limits } = prompt.detail;
    this.#written = fitted(table, written, prompt);
    this.#key = key;
    this.table = table;
    this.prompt = prompt;
    this.who = prompt.combatant;
    this.limits = limits;
    /** What will be sent: with the rest of last exchange's move, and with the lost places filled.
     * @type {(Move | null)[]} */
    this.slots = this.#written.slots.map((move, place) => {
      const rest = limits.finish[place];
      return rest ? { ...rest, target: move?.target ?? rest.target } : (move ?? limits.idle[place] ?? null);
    });
    this.target = this.#written.target;
    this.spread = spreads.find((spread) => String(spread) === written.spread) ?? spreads[0];
    /** The first empty place, or -1. */
    this.gap = this.slots.indexOf(null);
  }

  /** Whether the player has written anything. */
  get isBegun() {
    return this.#written.slots.some(Boolean);
  }

  /** Whether going from this draft to that one takes away anything that the player has written. @param {Draft} other */
  losesWorkTo(other) {
    return this.#written.slots.some(
      (move, place) => move && JSON.stringify(move) !== JSON.stringify(other.slots[place]),
    );
  }

  /** Everyone whom its actions are aimed at, and those that are still to be chosen. */
  get foes() {
    const named = this.slots.flatMap(
      (move) => (!move ? this.target : this.isAimedAtAFoe(move) ? move.target : null) ?? [],
    );
    return [...new Set(named)];
  }

  /** The most Persona that the move in this place can have. @param {number} place */
  personaFor(place) {
    const start = startOf(this.slots[place], place);
    const others = this.slots.filter((move, n) => n !== start && n === Math.max(startOf(move, n), 0));
    const pledged = others.reduce((sum, move) => sum + (move?.persona ?? 0), 0);
    return Math.max(Math.min(this.limits.persona, this.table.view.game.fighters[this.who].artha.persona - pledged), 0);
  }

  /** The places of a volley's slots. @param {number} volley */
  places(volley) {
    const start = this.spread.slice(0, volley - 1).reduce((sum, count) => sum + count, 0);
    return Array.from({ length: this.spread[volley - 1] }, (_, n) => start + n);
  }

  /** An empty place has a move with no action. @returns {Move[][]} */
  get volleys() {
    return this.spread.map((_, n) => this.places(n + 1).map((place) => this.slots[place] ?? { action: "" }));
  }

  get check() {
    // Free words bear on no rule, so typing them asks nothing.
    const volleys = this.volleys.map((volley) => volley.map(({ what, ...move }) => move));
    return new Check(this.table, this.prompt, { type: "script", combatant: this.who, volleys });
  }

  /** The foe of whatever is put in this place: the one that the slot names already. @param {number} place */
  targetAt(place) {
    const move = this.slots[place];
    return (this.isAimedAtAFoe(move) && move?.target) || this.target;
  }

  /** @param {string} action @param {number} place */
  moveFor(action, place) {
    return moveFor(this.table, this.who, this.limits, action, this.targetAt(place));
  }

  /** @param {Move | null | undefined} move */
  isAimedAtAFoe(move) {
    return this.limits.targets.includes(move?.target ?? "");
  }

  /** @param {Partial<Written>} changes */
  with(changes) {
    return new Draft(this.table, this.prompt, { ...this.#written, ...changes }, this.#key);
  }

  /** With this move from this place on, and nothing left of those that it overlaps. Null empties the place.
   * @param {number} place @param {Move | null} move */
  withMove(place, move) {
    const end = place + (move?.cost ?? 1);
    const slots = this.#written.slots.map((old, n) => {
      if (n >= place && n < end) return move && { ...move, part: n - place + 1 };
      const start = startOf(old, n);
      return start < end && start + (old?.cost ?? 1) > place ? null : old;
    });
    return this.with({ slots });
  }

  /** A bot's script leaves each move's cost and particulars to the referee, so they are filled in here.
   * @param {Move[][]} volleys */
  withScript(volleys) {
    const moves = volleys.flat();
    const { finish, idle, draws } = this.limits;
    const target = moves.find((move) => this.isAimedAtAFoe(move))?.target ?? this.target;
    const slots = moves.slice(0, finish.length);
    let draft = this.with({ slots, target, spread: String(volleys.map((volley) => volley.length)) });
    for (const [place, move] of moves.entries()) {
      const isFilled = place < finish.length || draft.#written.slots[place] !== null;
      if (isFilled || !move.action || startOf(move, place) !== place || move.action === idle[place]?.action) continue;
      const usual = draft.moveFor(move.action, place);
      const cost = move.weapon ? draws[move.weapon] : Math.max(move.cost ?? 1, usual.cost ?? 1);
      draft = draft.withMove(place, { ...usual, ...move, cost });
    }
    return draft;
  }

  /** As much of an earlier script as fits, each action in its own volley. A forfeit or a wound may have changed its length.
   * @param {Move[][]} volleys */
  withEarlier(volleys) {
    const kept = (/** @type {number[]} */ spread) =>
      spread.reduce((sum, count, n) => sum + Math.min(count, volleys[n]?.length ?? 0), 0);
    const [spread] = [...this.prompt.detail.spreads].sort((one, other) => kept(other) - kept(one));
    return this.withScript(
      spread.map((length, n) => Array.from({ length }, (_, place) => volleys[n]?.[place] ?? { action: "" })),
    );
  }

  /** With every action turned on this foe. @param {string} target */
  aimedAt(target) {
    const slots = this.#written.slots.map((written, place) => {
      const move = this.limits.finish[place] ?? written;
      return move && this.isAimedAtAFoe(move) ? { ...move, target } : written;
    });
    return this.with({ slots, target });
  }

  cleared() {
    return this.with({ slots: [] });
  }

  async suggested() {
    const { command } = await this.table.ask({ type: "draft", prompt: this.prompt.id });
    return command.type === "script" ? this.withScript(command.volleys) : this;
  }

  /** With a bot's actions in the empty places alone, where the referee has nothing against them. */
  async completed() {
    const suggestion = await this.suggested();
    if (!this.isBegun) return suggestion;
    /** @type {Draft} */
    let draft = this;
    while (draft.gap >= 0) {
      const place = draft.gap;
      const barred = (await draft.check.ask())?.barred[place] ?? draft.limits.barred;
      const moves = [suggestion.slots[place], ...suggestion.slots].flatMap((move) =>
        move && !barred[move.action] ? draft.moveFor(move.action, place) : [],
      );
      const fits = (/** @type {Move} */ { cost = 1 }) => !draft.slots.slice(place, place + cost).some(Boolean);
      draft = draft.withMove(place, moves.find(fits) ?? { action: "wait" });
    }
    return draft;
  }

  save() {
    Object.assign(
      this.table.draft(this.#key, () => ({})),
      this.#written,
    );
    redraw();
  }

  get #isSaved() {
    return JSON.stringify(Draft.of(this.table, this.prompt).#written) === JSON.stringify(this.#written);
  }

  /**
   * Saves an edit unless the referee bars it, and gives the bar if there is one. A tap never waits for the referee:
   * if the answer is still on its way, the edit is saved at once, and taken back if the answer bars it.
   * What was written with no connection, or has been sent to be locked, stays. Its slot is marked instead.
   * @param {Draft} edited @param {(check: DraftCheck) => Bar | null | undefined} barIn @param {() => void} [onSaved]
   */
  async attempt(edited, barIn, onSaved) {
    const { check } = this;
    const knownBar = check.answer && barIn(check.answer);
    if (knownBar) return knownBar;
    edited.save();
    onSaved?.();
    if (this.table.offline) return null;
    const answer = await check.ask();
    const lateBar = answer && barIn(answer);
    if (!lateBar || !edited.#isSaved || this.table.busy(this.prompt.id)) return null;
    this.save();
    return lateBar;
  }

  /** @param {number[]} spread One of the prompt's. */
  attemptSpread(spread) {
    const place = this.prompt.detail.spreads.indexOf(spread);
    return this.attempt(this.with({ spread: String(spread) }), (check) => check.spreads[place]);
  }

  /** Saves another fighter's script, turned on this one's own foe, and then drops what is not legal here.
   * @param {Draft} model */
  async copy(model) {
    let copy = this.cleared().with({ spread: String(model.spread) });
    for (const [place, move] of model.#written.slots.entries()) {
      if (!move || startOf(move, place) !== place || place < this.limits.finish.length) continue;
      if (copy.#written.slots[place] !== null) continue;
      const own = copy.moveFor(move.action, place);
      copy = copy.withMove(place, move.weapon ? own : { ...move, target: own.target, persona: undefined });
    }
    copy.save();
    const faults = (await copy.check.ask())?.faults ?? [];
    if (!copy.#isSaved) return Draft.of(this.table, this.prompt);
    return faults.reduce((draft, fault, place) => (fault ? draft.withMove(place, null) : draft), copy);
  }

  /** Whether it is whole, and has no fault that even the GM cannot allow. */
  get canBeSent() {
    return this.gap < 0 && !this.check.answer?.faults.some((fault) => fault && !fault.waivable);
  }

  async lock() {
    const { table, prompt, volleys } = this;
    withdrawUndo();
    const done = () => table.forget(this.#key);
    await table.send({ type: "script", combatant: this.who, volleys }, { prompt: prompt.id, done });
  }
}
