// The table's types, for what any conflict of Burning Wheel shows. The generator declares them with a Fight!'s.
import type * as table from "../types.js";
import type { Details, FightView, OwnScripts, Reference as FightReference } from "./fight/wire.js";

export type { Bound, Child, Doc, Props } from "../types.js";
export type { Armor, Fighter, Outcome, Pick as ChoicePick, Plan, Pool, Profile, Reason, Roll } from "./fight/wire.js";

/** The part of its reference that every conflict has. */
export type Reference = Pick<
  FightReference,
  "options" | "sources" | "unarmed" | "severities" | "covers" | "skills" | "fields"
>;
/** The part of its view that every conflict has. */
export type Game = Pick<FightView, "profiles" | "fighters" | "tempos" | "exchange" | "volley" | "free_rolls"> & {
  reference: Reference;
};
type RuleSet = {
  view: Game;
  secrets: Omit<OwnScripts, "forecast"> | null;
  weighed: any;
  command: any;
  event: any;
  detail: any;
};

export type Ask = table.Ask<any>;
export type SetupPanels = table.SetupPanels<Reference>;
export type Scene = table.Scene<RuleSet>;
export type Table = table.Table<RuleSet>;
export type Tool<D extends object = any> = table.Tool<D, any>;
export type ChoicePrompt = table.Prompt<RuleSet, Details["choice"]> & { detail: Details["choice"] };
