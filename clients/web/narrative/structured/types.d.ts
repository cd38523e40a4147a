// The table's types, for a structured encounter. The server's own are in wire.d.ts.
import type * as table from "../../types.js";
import type { Commands, Details, GameView, Reference, RuleSet } from "./wire.js";

export type * from "./wire.js";
export type { Child, Doc } from "../../types.js";

export type Modifier = { name: string } & Record<string, any>;
export type Ask = table.Ask<RuleSet>;
export type Game = GameView;
export type Command = table.Command<RuleSet>;
export type Entry = table.Entry<RuleSet>;
export type GameEvent = table.GameEvent<RuleSet>;
export type Panels = Partial<table.Panels<RuleSet>>;
export type SetupPanels = table.SetupPanels<Reference>;
export type Scene = table.Scene<RuleSet>;
export type Table = table.Table<RuleSet>;
export type Tool<D extends object = any> = table.Tool<D, RuleSet>;

export type Prompt = table.Prompt<RuleSet>;
export type CheckRolled = table.EventOf<"CheckRolled", RuleSet>;
export type TurnPrompt = table.Prompt<RuleSet, Details["turn"]>;
export type Spend = Commands["spend" | "spend_threat"];
export type SpendPrompt = Omit<table.Prompt<RuleSet, Details["spend"]>, "default" | "choices"> & {
  default: Spend;
  choices: { label: string; command: Spend }[];
};
export type Amended = table.Act<RuleSet>;
