// The table's types, for a structured encounter. The server's own are in wire.d.ts.
import type * as table from "../../types.js";
import type { Details, GameView, RuleSet as Generated } from "./wire.js";

export type * from "./wire.js";
export type { Child, Doc, SetupPanels } from "../../types.js";

/** To have the panels' commands, events and details checked too, delete this and import `RuleSet` under its own name. */
type RuleSet = Omit<Generated, "command" | "event" | "detail"> & { command: any; event: any; detail: any };

export type Modifier = { name: string } & Record<string, any>;
export type Game = GameView;
export type Command = table.Command<RuleSet>;
export type Entry = table.Entry<RuleSet>;
export type GameEvent = table.GameEvent<RuleSet>;
export type Panels = table.Panels<RuleSet>;
export type Scene = table.Scene<RuleSet>;
export type Table = table.Table<RuleSet>;
export type Tool<D extends object = any> = table.Tool<D, RuleSet>;

export type Prompt = table.Prompt<RuleSet>;
export type TurnPrompt = table.Prompt<RuleSet, Details["turn"]>;
export type SpendPrompt = table.Prompt<RuleSet, Details["spend"]>;
