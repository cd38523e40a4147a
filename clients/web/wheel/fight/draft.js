// A script while it is being written. Every limit comes from the prompt, and the referee has the last word.
/** @import { Limits, Move, ScriptPrompt, Table } from "./types.js" */
import { secretsOf } from "./moves.js";

/** @typedef {(Move | null)[]} Slots A move of several actions stands that many times. */

/** An action with its likeliest particulars.
 * @param {Table} table @param {string} who @param {Limits} limits @param {string} action @param {string} [foe]
 * @returns {Move} */
export function moveFor(table, who, limits, action, foe = limits.targets[0]) {
  const { reference, fighters } = table.view.game;
  const { cost, target } = reference.actions[action];
  const move = { action, cost, target: { foe, ally: limits.allies[0], none: undefined }[target] };
  if (action === "change_stance") {
    return { ...move, stance: fighters[who].stance === "defensive" ? "neutral" : "defensive" };
  }
  if (action !== "draw_weapon") return move;
  const weapon = Object.keys(limits.draws).find((name) => name !== fighters[who].weapon) ?? fighters[who].weapon;
  return { ...move, weapon, cost: limits.draws[weapon] };
}

export class Draft {
  /** @param {Table} table @param {ScriptPrompt} prompt */
  constructor(table, prompt) {
    this.table = table;
    this.prompt = prompt;
    this.who = prompt.combatant;
    this.limits = prompt.detail.limits;
    // Not the prompt's id, which a ruling may renew.
    this.key = `script:${this.who}:${table.view.game.exchange}`;
    this.kept = table.draft(this.key, () => ({
      slots: /** @type {Slots} */ ([]),
      spread: "",
      target: "",
      engaged: "",
    }));
    const unlocked = !this.kept.slots.length && Object.values(secretsOf(table, this.who).volleys ?? {});
    this.#fit();
    if (unlocked && unlocked.length) this.load(unlocked);
  }

  /** The fight may have changed since the draft was kept. */
  #fit() {
    const { kept, limits } = this;
    const { actions } = this.prompt.detail;
    const pairedAnew = kept.engaged !== String(limits.engaged) && !limits.engaged.includes(kept.target);
    const former = pairedAnew ? kept.target : "";
    kept.engaged = String(limits.engaged);
    if (pairedAnew || !limits.targets.includes(kept.target)) kept.target = limits.targets[0];
    const there = [...limits.targets, ...limits.allies].filter((id) => id !== former);
    kept.slots = Array.from({ length: actions }, (_, n) => limits.finish[n] ?? kept.slots[n] ?? null);
    for (const move of kept.slots.slice(limits.finish.length)) {
      if (move?.target && !there.includes(move.target)) move.target = kept.target;
    }
  }

  get slots() {
    return this.kept.slots;
  }

  get spread() {
    const { spreads } = this.prompt.detail;
    return spreads.find((spread) => String(spread) === this.kept.spread) ?? spreads[0];
  }

  /** The first empty slot, or -1. */
  get gap() {
    return this.slots.indexOf(null);
  }

  /** The places of a volley's slots. @param {number} volley */
  places(volley, spread = this.spread) {
    const start = spread.slice(0, volley - 1).reduce((sum, count) => sum + count, 0);
    return Array.from({ length: spread[volley - 1] }, (_, n) => start + n);
  }

  /** @param {string} action */
  move(action) {
    return moveFor(this.table, this.who, this.limits, action, this.kept.target);
  }

  /** The slots with this move from this place on, and nothing left of those that it overlaps.
   * @param {number} place @param {Move} move @returns {Slots} */
  with(place, move) {
    const end = place + (move.cost ?? 1);
    return this.slots.map((old, n) => {
      if (n >= place && n < end) return { ...move, part: n - place + 1 };
      const start = n - (old?.part ?? 1) + 1;
      return start < end && start + (old?.cost ?? 1) > place ? null : old;
    });
  }

  /** @param {number} place @param {Move} move */
  put(place, move) {
    this.kept.slots = this.with(place, move);
  }

  /** Why the action cannot stand there, if it cannot. @param {number} place @param {string} action */
  bar(place, action) {
    const fault = this.fault(this.with(place, this.move(action)));
    return this.limits.barred[action] ?? (fault === this.fault() ? "" : fault);
  }

  /** What is wrong with the order of the actions, if anything. */
  fault(slots = this.slots, spread = this.spread) {
    const { reference, profiles, fighters } = this.table.view.game;
    const firsts = [0, spread[0], spread[0] + spread[1]];
    let { speed, strikes } = this.limits;
    let weapon = fighters[this.who].weapon;
    for (const [place, move] of slots.entries()) {
      const action = move && reference.actions[move.action];
      const { part = 1, cost = 1 } = move ?? {};
      if (action?.first && part === 1 && !firsts.includes(place)) return `A ${action.name} must open its volley.`;
      strikes = action?.strike ? strikes + Number(part === cost) : 0;
      if (action?.strike && speed && strikes + Number(part < cost) > speed) {
        return `${weapon} has speed ${speed}: no more Strikes in a row than that.`;
      }
      if (move?.weapon && part === cost) {
        weapon = move.weapon;
        speed = Number(profiles[this.who].weapons[weapon]?.speed) || null;
      }
    }
    return "";
  }

  clear() {
    this.kept.slots = [];
    this.#fit();
  }

  /** Takes a whole script. @param {Move[][]} volleys */
  load(volleys) {
    this.kept.slots = structuredClone(volleys.flat());
    const aimed = volleys.flat().find(({ target = "" }) => this.limits.targets.includes(target));
    this.kept.target = aimed?.target ?? this.kept.target;
    this.kept.spread = String(volleys.map((volley) => volley.length));
    this.#fit();
  }

  /** Takes as much of another fighter's script as is legal here, turned on this one's own foe. @param {Draft} model */
  copy(model) {
    this.clear();
    this.kept.spread = String(model.spread);
    model.slots.forEach((move, place) => {
      if (!move || (move.part ?? 1) > 1 || this.slots[place] !== null || this.bar(place, move.action)) return;
      const own = this.move(move.action);
      this.put(place, move.weapon ? own : { ...move, target: own.target });
    });
  }

  /** Turns every action on this foe. @param {string} foe */
  aim(foe) {
    this.kept.target = foe;
    for (const move of this.slots) if (move?.target && this.limits.targets.includes(move.target)) move.target = foe;
  }

  async askBot() {
    this.load((await this.table.ask({ type: "draft", prompt: this.prompt.id })).command.volleys);
  }

  get volleys() {
    return this.spread.map((_, n) => this.places(n + 1).map((place) => this.slots[place]));
  }

  async lock() {
    const command = { type: "script", combatant: this.who, volleys: this.volleys };
    if (await this.table.send(command, { prompt: this.prompt.id })) this.table.forget(this.key);
  }
}
