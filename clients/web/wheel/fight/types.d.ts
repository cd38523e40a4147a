// The table's types, for a Fight!. The server's own are in wire.d.ts.
import type * as table from "../../types.js";
import type { Details, FightView, RuleSet as Generated } from "./wire.js";

export type * from "./wire.js";
export type { Child, Doc, SetupPanels } from "../../types.js";

/** To have the panels' commands, events and details checked too, delete this and import `RuleSet` under its own name. */
type RuleSet = Omit<Generated, "command" | "event" | "detail"> & { command: any; event: any; detail: any };

export type Game = FightView;
export type Ask = table.Ask<RuleSet>;
export type Command = table.Command<RuleSet>;
export type Entry = table.Entry<RuleSet>;
export type GameEvent = table.GameEvent<RuleSet>;
export type Panels = table.Panels<RuleSet>;
export type Scene = table.Scene<RuleSet>;
export type Table = table.Table<RuleSet>;
export type Tool<D extends object = any> = table.Tool<D, RuleSet>;

export type Asked<D> = table.Prompt<RuleSet, D> & { detail: D };
export type ScriptPrompt = Asked<Details["script"]>;
export type ForfeitPrompt = Asked<Details["forfeit"]>;
export type ChoicePrompt = Asked<Details["choice"]>;
