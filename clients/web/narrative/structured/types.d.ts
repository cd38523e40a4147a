// The structured view and prompt details, as domain/narrative/structured/shown.py sends them.
import type * as table from "../../types.js";
export type { Child, Command, Doc, Entry, GameEvent, Panels, SetupPanels, Tool } from "../../types.js";

export type Scene = table.Scene<Game>;
export type Table = table.Table<Game>;
export type Prompt = table.Prompt;
export type TurnPrompt = table.Prompt<{ budget: Budget | null; checks: (Dice & { choice: number })[] }>;
export type SpendPrompt = table.Prompt<{
  symbol: "advantage" | "threat";
  left: number;
  special: number;
  prices: [cost: number, most: number][];
}>;

export type Modifier = { name: string } & Record<string, any>;

export interface Dice {
  pool: string;
  sources: [amount: number, of: string, why: string][];
  odds: Record<"success" | "advantage" | "threat" | "triumph" | "despair", number>;
}

export interface Budget {
  combatant: string;
  actions: number;
  more_actions: number;
  action_strain: number;
  maneuvers: number;
  free_maneuvers: number;
  maneuver_strain: number;
  pays: string[];
  text: string;
}

export interface Card {
  sheet: table.Doc;
  hidden: boolean;
  wounds: number;
  wound_threshold: number;
  strain: number;
  strain_threshold: number | null;
  standing: number;
  out: string;
  acted: boolean;
  soak: number;
  melee_defense: number;
  ranged_defense: number;
  pools: Record<string, string>;
  prone: boolean;
  at: [number, number] | null;
  engaged: string[];
  held: string[];
  uses: Record<string, { times?: number; empty?: boolean; damaged?: number }>;
  effects: Record<string, { name: string; does: string; lasts: string }>;
  injuries: Record<string, { roll: number; name: string; severity: string }>;
  riding: string;
  motivations: Record<string, string | null>;
  compromising: boolean;
  may_recover: boolean;
}

export interface Slot {
  side: string;
  successes: number;
  advantages: number;
  rolled_by: string;
  second: boolean;
  state: "coming" | "open" | "playing" | "done" | "skipped" | "next_round";
  claimed_by: string;
}

export interface Vehicle {
  sheet: table.Doc;
  driver: string;
  out: string;
  driven: boolean;
}

export interface Game {
  kind: "combat" | "driving" | "debate" | "plain";
  options: Record<string, any>;
  grid: boolean;
  combatants: Record<string, Card>;
  ranges: Record<string, Record<string, string>>;
  order: string[];
  slots: Record<string, Slot>;
  turn: Budget | null;
  may_retarget: string;
  story_points: { players: number; gm: number };
  passed_boosts: Record<string, number>;
  environment: Record<string, Modifier>;
  vehicles: Record<string, Vehicle>;
  chase: { fleeing: string; gap: number; track: string[] } | null;
  reference: {
    skills: Record<string, string>;
    opposed_by: Record<string, string>;
    dice: Record<string, string>;
    maneuvers: Record<string, { label: string; does: string; fields: string[] }>;
    adjustable: Record<"combatant" | "vehicle" | "scene", string[]>;
  };
}
