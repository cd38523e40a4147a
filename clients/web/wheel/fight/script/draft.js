// A script while it is being written. A draft never changes: each edit gives a new one, which `save` keeps.
/** @import { Bar, DraftCheck, Limits, Move, ScriptPrompt, Table } from "../types.js" */
import { redraw } from "../../../kit.js";
import { secretsOf } from "../../volleys.js";
import { Check } from "./checks.js";

/**
 * @typedef {object} Written What the browser keeps of a draft.
 * @property {(Move | null)[]} slots A move of several actions stands that many times.
 * @property {string} spread As "2,1,1".
 * @property {string} target The foe at whom new actions are aimed.
 * @property {string} engaged The foes that the fighter was engaged with at the time.
 */

/** @type {Written} */
const BLANK = { slots: [], spread: "", target: "", engaged: "" };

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

/** The fight may have changed since it was written. @param {Written} written @param {ScriptPrompt} prompt @returns {Written} */
function fitted(written, { detail: { actions, limits } }) {
  const engaged = String(limits.engaged);
  const pairedAnew = written.engaged !== engaged && !limits.engaged.includes(written.target);
  const stillThere = (/** @type {string} */ id) =>
    [...limits.targets, ...limits.allies].includes(id) && !(pairedAnew && id === written.target);
  const target = !pairedAnew && limits.targets.includes(written.target) ? written.target : limits.targets[0];
  const slots = Array.from({ length: actions }, (_, place) => {
    const move = written.slots[place] ?? null;
    return limits.finish[place] ?? (move?.target && !stillThere(move.target) ? { ...move, target } : move);
  });
  return { slots, spread: written.spread, target, engaged };
}

/** The place of the first action of the move that stands there. @param {Move | null} move @param {number} place */
export const startOf = (move, place) => place - (move?.part ?? 1) + 1;

export class Draft {
  #written;

  /** As it was last saved, or else the script that was unlocked. @param {Table} table @param {ScriptPrompt} prompt */
  static of(table, prompt) {
    const saved = table.draft(Draft.#key(table, prompt), () => ({ ...BLANK }));
    const unlocked = Object.values(secretsOf(table, prompt.combatant).volleys);
    const draft = new Draft(table, prompt, saved);
    return !saved.slots.length && unlocked.length ? draft.withScript(unlocked) : draft;
  }

  /** This names the script prompt across a rewind, which renews its id. @param {Table} table @param {ScriptPrompt} prompt */
  static #key(table, prompt) {
    return `script:${prompt.combatant}:${table.view.game.exchange}`;
  }

  /** @param {Table} table @param {ScriptPrompt} prompt @param {Written} written */
  constructor(table, prompt, written) {
    const { spreads, limits } = prompt.detail;
    this.#written = fitted(written, prompt);
    this.table = table;
    this.prompt = prompt;
    this.who = prompt.combatant;
    this.limits = limits;
    this.slots = this.#written.slots;
    this.target = this.#written.target;
    this.spread = spreads.find((spread) => String(spread) === written.spread) ?? spreads[0];
    /** The first empty place, or -1. */
    this.gap = this.slots.indexOf(null);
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

  /** @param {string} action */
  moveFor(action) {
    return moveFor(this.table, this.who, this.limits, action, this.target);
  }

  /** @param {Move | null | undefined} move */
  isAimedAtAFoe(move) {
    return this.limits.targets.includes(move?.target ?? "");
  }

  /** @param {Partial<Written>} changes */
  with(changes) {
    return new Draft(this.table, this.prompt, { ...this.#written, ...changes });
  }

  /** With this move from this place on, and nothing left of those that it overlaps. Null empties the place.
   * @param {number} place @param {Move | null} move */
  withMove(place, move) {
    const end = place + (move?.cost ?? 1);
    const slots = this.slots.map((old, n) => {
      if (n >= place && n < end) return move && { ...move, part: n - place + 1 };
      const start = startOf(old, n);
      return start < end && start + (old?.cost ?? 1) > place ? null : old;
    });
    return this.with({ slots });
  }

  /** @param {Move[][]} volleys */
  withScript(volleys) {
    const slots = volleys.flat();
    const target = slots.find((move) => this.isAimedAtAFoe(move))?.target ?? this.target;
    return this.with({ slots, target, spread: String(volleys.map((volley) => volley.length)) });
  }

  /** With every action turned on this foe. @param {string} target */
  aimedAt(target) {
    const slots = this.slots.map((move) => (move && this.isAimedAtAFoe(move) ? { ...move, target } : move));
    return this.with({ slots, target });
  }

  cleared() {
    return this.with({ slots: [] });
  }

  async suggested() {
    const { command } = await this.table.ask({ type: "draft", prompt: this.prompt.id });
    return command.type === "script" ? this.withScript(command.volleys) : this;
  }

  save() {
    Object.assign(
      this.table.draft(Draft.#key(this.table, this.prompt), () => ({})),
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
    for (const [place, move] of model.slots.entries()) {
      if (!move || startOf(move, place) !== place || copy.slots[place] !== null) continue;
      const own = copy.moveFor(move.action);
      copy = copy.withMove(place, move.weapon ? own : { ...move, target: own.target });
    }
    copy.save();
    const faults = (await copy.check.ask())?.faults ?? [];
    if (copy.#isSaved)
      faults.reduce((draft, fault, place) => (fault ? draft.withMove(place, null) : draft), copy).save();
  }

  async lock() {
    const { table, prompt, volleys } = this;
    const key = Draft.#key(table, prompt);
    if (await table.send({ type: "script", combatant: this.who, volleys }, { prompt: prompt.id })) table.forget(key);
  }
}
