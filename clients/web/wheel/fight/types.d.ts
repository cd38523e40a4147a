// The table's types, for a Fight!. The server's own are in wire.d.ts.
import type * as table from "../../types.js";
import type { Details, DraftCheck, Reference, RuleSet as OnTheWire } from "./wire.js";

/** A Fight!'s own panels weigh only drafts. A free roll is weighed by the game system's. */
type RuleSet = Omit<OnTheWire, "weighed"> & { weighed: DraftCheck };

export type * from "./wire.js";
export type { Child, Doc } from "../../types.js";

export type Ask = table.Ask<any>;
export type Command = table.Command<RuleSet>;
export type GameEvent = table.GameEvent<RuleSet>;
export type EventOf<K extends string> = table.EventOf<K, RuleSet>;
export type Panels = Partial<table.Panels<RuleSet>>;
export type SetupPanels = table.SetupPanels<Reference>;
export type Scene = table.Scene<RuleSet>;
export type Table = table.Table<RuleSet>;

type Asked<D> = table.Prompt<RuleSet, D> & { detail: D };
export type ScriptPrompt = Asked<Details["script"]>;
export type ForfeitPrompt = Asked<Details["forfeit"]>;
export type ChoicePrompt = Asked<Details["choice"]>;
export type Amended = table.Act<RuleSet>;
export type Tool<D extends object = any> = table.Tool<D, RuleSet>;
