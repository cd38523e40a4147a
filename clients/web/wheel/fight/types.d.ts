// What the server sends of a Fight!: see domain/wheel/fight/view.py and events/wheel.
import type * as shell from "../../types.js";

export type Child = shell.Child;
export type Ask = shell.Table["ask"];
export type Scene = shell.Scene<Game>;
export type Table = shell.Table<Game>;

export interface Move {
  action: string;
  target?: string;
  stance?: string;
  weapon?: string;
  bonus?: string;
  ability?: string;
  tackle?: boolean;
  what?: string;
  cost?: number;
  part?: number;
}

export interface Action {
  name: string;
  category: string;
  cost: number;
  target: "foe" | "ally" | "none";
  hint: string;
  strike: boolean;
  first: boolean;
}

export interface Weapon {
  name: string;
  skill: string;
  add: number;
  va: number;
  speed: number | "X";
  length: string;
  shade: string;
  ims: number[];
  stated_ims: boolean;
}

export interface Profile {
  name: string;
  side: string;
  player: boolean;
  stats: Record<string, string>;
  skills: Record<string, string>;
  steel: string;
  health: string | null;
  reflexes: string;
  hesitation: number;
  stride: number;
  tolerances: string[];
  weapons: Record<string, Weapon>;
  shield: number;
  two_weapons: boolean;
  notes: string;
}

export interface Armor {
  name: string;
  dice: number;
  quality: string;
  shade: string;
  lost: number;
  left: number;
}

export interface Fighter {
  wounds: string[];
  toll: { dice: number; ob: number; reflexes: number };
  armor: Record<string, Armor>;
  artha: Record<string, number>;
  weapon: string;
  enters: number;
  stance: string;
  down: boolean;
  locks: Record<string, number>;
  modifiers: { name: string; dice: number; ob: number }[];
  hesitation: number;
  lost_actions: number;
  fleeing: boolean;
  out: string;
}

export interface Pair {
  combatant: string;
  foe: string;
  advantage: string;
}

export interface Act {
  move: Move;
  instead?: string;
}

export interface Game {
  phase: "waiting" | "position" | "script" | "forfeit" | "volley" | "clash";
  exchange: number;
  volley: number;
  profiles: Record<string, Profile>;
  fighters: Record<string, Fighter>;
  tempos: Record<string, { ready: boolean; revealed: Move[][]; last: Move[][] }>;
  pairs: Record<string, Pair>;
  acts: Record<string, Act>;
  reference: {
    actions: Record<string, Action>;
    matrix: Record<string, Record<string, string>>;
    counts_as: Record<string, string>;
    legend: Record<string, string>;
    options: Record<string, any>;
  };
}

export interface Secrets {
  volleys: Record<string, Move[]>;
  standing: Move[][];
}

export interface Limits {
  barred: Record<string, string>;
  targets: string[];
  engaged: string[];
  allies: string[];
  draws: Record<string, number>;
  speed: number | null;
  strikes: number;
  finish: Move[];
  lost: number;
}

export interface Reason {
  rule: string;
  amount?: number;
  note?: string;
}

export interface Pool {
  combatant: string;
  ability: string;
  kind: string;
  shade: string;
  needs: number;
  size: number;
  dice: Reason[];
  penalties?: Reason[];
}

export interface Roll {
  pool: Pool;
  faces: number[];
  successes: number;
  more?: { rule: string; faces: number[] }[];
  typed?: boolean;
}

export interface Outcome {
  roll: Roll;
  total: number;
  obstacle: number;
  passed: boolean;
  odds: number;
  against?: Roll;
}

export type Asked<D> = shell.Prompt<D> & { detail: D };
export type ScriptPrompt = Asked<{ actions: number; spreads: number[][]; limits: Limits; last: Move[][] }>;
export type ForfeitPrompt = Asked<{ volleys: Record<string, Move[]>; limits: Limits }>;
export type ChoicePrompt = Asked<{ picks: { id: string; label: string; odds?: number }[]; pool: Pool | null }>;
