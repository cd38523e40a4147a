// What the table and a rule set's panels ask of each other. The server's own types are in wire.d.ts.
//
// A rule set names its folder in the entry point group `tiltyard.panels`. The folder may hold any of:
//   index.js   whose default export is `Panels`: the board, the forms for prompts, and the GM's tools
//   setup.js   whose default export is `SetupPanels`: the forms for an encounter file. Only a GM loads it
//   style.css  loaded with either. Colours come from the variables in styles/base.css, so dark mode needs no styles.
//              It may `@import "./x.css";`
// They import only `../../kit.js` and each other, by relative paths. The offline viewer packs only static imports.
//
// Drawing: a panel is a function from values to `h(...)` trees, called on every draw. The page is drawn again after
// each frame from the server, each `on...` handler, and each promise that a handler returns. So a panel keeps no
// elements and changes nothing: what is being chosen goes in `table.draft`, and only handlers change that.
//
//   prompts: (table, prompts) => prompts.map((prompt) => {
//     const draft = table.draft(prompt.id, () => ({ dice: 0 }));
//     const send = () => table.send({ ...prompt.default, dice: draft.dice }, { prompt: prompt.id });
//     return promptCard(table, prompt, stepper("Dice", bind(draft, "dice")), button("Roll", send));
//   }),
//
// Layout classes are in styles/base.css (stack, row, spread, wrap, grow, grid, scrolls, hint, eyebrow, clipped,
// phone-only, laptop-only) and styles/kit.css (choices, rows, menu). The board has 340 px on a phone and about 860 on a
// laptop, and is also drawn in replays and in a rewind's preview. A field at its default may be missing from the wire.
import type * as wire from "./wire.js";

export interface VNode {
  tag: string;
  props: Props;
  children: Child[];
}
export type Child = VNode | string | number | boolean | null | undefined | Child[];
export type Props = { [on: `on${string}`]: ((event: any) => unknown) | undefined } & { [name: string]: any };

/** All that the page shows at one time. */
export interface Screen {
  draw(): Child;
  close?(): void;
  /** Called for each new commit at the table that this screen covers. */
  playMovedOn?(): unknown;
}

/** A value and the way to change it: what every field takes. */
export interface Bound<T> {
  value: T;
  set(value: T): unknown;
  /** The name of the field in the command, by which a refusal finds its label. */
  key?: PropertyKey;
}

/** `T` with narrower types for some fields. It is an error to name a field that `T` does not have. */
type Narrowed<T, Fields extends { [K in keyof Fields]: K extends keyof T ? unknown : never }> = Omit<T, keyof Fields> &
  Fields;

/** What differs between rule sets. The `RuleSet` in a rule set's own wire.d.ts has this shape. */
export interface RuleSet {
  view: any;
  secrets: any;
  weighed: any;
  command: any;
  event: any;
  detail: any;
}

/** A value of a rule set's, which the table passes along and never looks into. */
type Opaque = { type: "(the rule set's own)" };

/** A rule set as the table's own code sees it. */
export interface SomeRuleSet extends RuleSet {
  command: Opaque & { text?: string };
  event: Opaque;
  detail: Opaque | wire.TableDetails["roll"];
}

export type Command<R extends RuleSet = SomeRuleSet> = wire.TableCommands[keyof wire.TableCommands] | R["command"];
export type GameEvent<R extends RuleSet = SomeRuleSet> = wire.TableEvent | R["event"];
export type Entry<R extends RuleSet = SomeRuleSet> = Narrowed<wire.Entry, { events: GameEvent<R>[] }>;
export type Prompt<R extends RuleSet = SomeRuleSet, D = R["detail"]> = Narrowed<
  wire.Prompt,
  { default: Command<R>; choices?: { label: string; command: Command<R> }[]; detail?: D }
>;
export type View<R extends RuleSet = SomeRuleSet> = Narrowed<
  wire.View<R["view"]>,
  { you: Narrowed<wire.You, { secrets: Record<string, NonNullable<R["secrets"]>> }> }
>;
/** The event with this `type`. */
export type EventOf<K extends string, R extends RuleSet = SomeRuleSet> = Extract<GameEvent<R>, { type: K }>;
/** An encounter file, or one of its combatants, as in `examples/`. */
export type Doc = Record<string, any>;

export type Message = wire.Messages[keyof wire.Messages];

/** The server encodes some parts ahead of time, so its own types do not say what they hold. */
export type Frames = Narrowed<
  wire.Frames,
  {
    state: Narrowed<wire.Frames["state"], { view: View; prompts: Prompt[]; entries: Entry[] }>;
    update: Narrowed<wire.Frames["update"], { changes: Change[]; prompts: Prompt[]; entries: Entry[] }>;
  }
>;
export type Frame = Frames[keyof Frames];
/** `[path, value]` sets a key, and `[path]` removes one. */
export type Change = [path: string[], value?: unknown];

export type Undoing<R extends RuleSet = SomeRuleSet> = Narrowed<wire.Undoing, { view: View<R>; undone: Entry<R>[] }>;
export type DryRun<R extends RuleSet = SomeRuleSet> = Narrowed<
  wire.DryRun,
  { view: View<R>; events: GameEvent<R>[]; choices: { label: string; command: Command<R> }[] }
>;

/** What each message is answered with. */
export type Results<R extends RuleSet = SomeRuleSet> = Narrowed<
  wire.Results,
  {
    command: wire.Frames["accepted"];
    draft: Narrowed<wire.Results["draft"], { command: Command<R>; prompt: Prompt<R> }>;
    history: Narrowed<wire.Results["history"], { entries: Entry<R>[] }>;
    preview: Undoing<R> | DryRun<R>;
    replay: Narrowed<wire.Results["replay"], { view: View<R> }>;
    weigh: NonNullable<R["weighed"]>;
    work_out: Narrowed<wire.Results["work_out"], { game: R["view"] }>;
  }
>;

/** Sends a message and gives its result, or throws `Refused`. */
export type Ask<R extends RuleSet = SomeRuleSet> = <K extends keyof wire.Messages>(
  message: { type: K } & Omit<wire.Messages[K], "type">,
  progress?: (frame: Frames["progress"]) => void,
) => Promise<Results<R>[K]>;

/** One moment of an encounter as one seat sees it: all that a board or the story draws from. */
export interface Scene<R extends RuleSet = SomeRuleSet> {
  view: View<R>;
  seat: string;
  seq: number;
  /** The latest entries up to this moment, oldest first. */
  entries: Entry<R>[];
  rules: Panels<R>;
  /** The table, where this seat can act. Null in a replay, a preview and for a spectator. */
  live: Table<R> | null;
  /** A combatant's name, or a seat's. */
  name(id: string): string;
  /** The combatant's shield, in its side's colours. */
  crest(id: string): Child;
  /** The number of the combatant's side, from 0. The class `side-N` (N below 4) sets `--side` to its colour. */
  side(id: string): number;
  /** Whether a rewind or a take-back has undone this commit. */
  undone(seq: number): boolean;
}

export interface Sending {
  /** The id of the prompt that the command answers. */
  prompt?: string;
  /** Where a refusal is drawn: see `refusal`. The default is the prompt's id. */
  at?: string;
  /** Called once it is accepted, also if that is only when it is sent again with the GM's leave. */
  done?(): void;
}

export interface Table<R extends RuleSet = SomeRuleSet> extends Scene<R> {
  gm: boolean;
  /** All that this seat must answer, with any that the GM is answering for another. `send` tells them apart. */
  prompts: Prompt<R>[];
  /** Plays a command exactly once. True when it is accepted and the view holds its result. Never throws. */
  send(command: Command<R>, how?: Sending): Promise<boolean>;
  /** The last refusal of what was sent `at` this place, with the ways to challenge or allow it. */
  refusal(at: string): Child;
  /** Whether what was sent `at` this place still waits for its answer. While a prompt's does, all prompts are frozen. */
  busy(at: string): boolean;
  /** Whether the connection is down. What is sent or asked meanwhile waits for it. */
  offline: boolean;
  /** Any other message, such as `{ type: "draft", prompt }` for a bot's `command`. */
  ask: Ask<R>;
  /**
   * An object for handlers to change in place. It survives a reload. One named by a prompt's id belongs to that prompt:
   * it goes with it, and starts afresh if the prompt's words, choices or detail change. A change to it ends that prompt's
   * refusal, and a change to any other draft ends every prompt's. So keep all that a command is made from in drafts.
   */
  draft<T extends object>(name: string, initial: () => T): T;
  forget(name: string): void;
  /** Opens a tool's sheet. */
  use(tool: Tool<any, R> | Shortcut): void;
  /** Opens the GM's sheet for one combatant: the table's rulings and the rule set's. */
  manage(combatant: string): void;
  /** The campaign's key. Empty if the link opens this encounter alone. */
  campaign: string;
  /** Follows the party to the encounter that it is in. */
  moveTo(): void;
  /** Whether a bot is the GM, so that nobody would answer a challenge or a request. Offer none then. */
  nobodyRules: boolean;
  /** Whether the page has left this table. */
  closed: boolean;
}

/** A command with a form, shown in a sheet that has the reason, the button and the refusal. */
export interface Tool<D extends object = any, R extends RuleSet = SomeRuleSet> {
  label: string;
  icon?: string;
  hint?: string;
  /** Makes it a ruling: the sheet asks for a reason, and sends this one if none is typed. */
  reason?: string;
  /** The challenge that it is the verdict on. The sheet then offers precedent. */
  challenge?: number;
  /** The words on the button, if not the label. */
  verb?: string;
  initial?(): D;
  form?(draft: D): Child;
  /** Whether sending it would change nothing. Its button is then disabled. */
  unchanged?(draft: D): boolean;
  /** Lets the GM save what the form holds as a condition, and use it again. */
  saves?: Saving<D>;
  command(draft: D): Command<R>;
  /** For a ruling that takes something away: what it did, as "Bren is removed.". The GM is then offered Undo. */
  undo?(draft: D): string | undefined;
}

/** A saved condition is a command that names no combatant, so it outlasts any change to its form. */
export interface Saving<D extends object = any> {
  /** The command's `type`. */
  type: string;
  /** The name to save it under, and the command's other fields. */
  read(draft: D): { name: string; fields: Doc };
  /** Makes the form show those fields, and nothing that it held before. */
  fill(draft: D, fields: Doc): unknown;
}

/** Stands among the tools, and opens the correction of an act at the amendment with its label. */
export interface Shortcut extends Pick<Tool, "label" | "icon" | "hint"> {
  corrects: { commit: number; combatant?: string };
}

/** An act that is being corrected. */
export interface Act<R extends RuleSet = SomeRuleSet> {
  /** The encounter just before it. */
  before: Scene<R>;
  events: GameEvent<R>[];
  /** Whom the correction is about. */
  combatant: string;
  /** Whether the act could be played again with this ruling. */
  allows(ruling: Command<R>): Promise<boolean>;
}

/** The default export of `RULES/index.js`. It may leave out any member: see table/panels/plain.js. */
export interface Panels<R extends RuleSet = SomeRuleSet> {
  /** What the replay's two lines measure, if not wounds and strain. */
  plotted?: [harm: string, stress: string];
  /** Each combatant's side, by id. Needed only to add those whom the GM has hidden to `view.sides`. */
  sides(view: View<R>): Record<string, string>;
  /** The present name of someone whom the GM has hidden, if it can change. */
  nameOf?(view: View<R>, combatant: string): string | undefined;
  /** Stands below the prompts. Where `scene.live?.gm`, a combatant should offer `scene.live.manage(id)`. */
  board(scene: Scene<R>): Child;
  /** The kinds that `prompts` draws, if not all of `view.kinds`. The table draws the rest from their choices. */
  kinds?: string[];
  /** All of the seat's prompts of those kinds. Called with none too, for what a seat can do unasked. */
  prompts?(table: Table<R>, prompts: Prompt<R>[]): Child;
  /** Stands in the story in place of the event's words. Undefined leaves the words. */
  event?(event: GameEvent<R>, text: string, entry: Entry<R>, scene: Scene<R>): Child;
  /** The types of event that tell a roll, and of those that tell what came of it. A phone keeps its own in sight. */
  results?: {
    rolls: string[];
    outcomes: string[];
    /** A roll that everyone makes, whose result the board shows. */
    isRoutine?(event: GameEvent<R>): boolean;
  };
  /** Milliseconds for which live play dwells on this entry before it shows the next. The scene is then that entry's. */
  dwell?(entry: Entry<R>): number;
  /**
   * The GM's tools: for the whole encounter, or with `combatant` for that one. Those with a `reason` are also offered
   * to settle a challenge. The table adds rewind, end, note, peek, hand over and new combatants.
   */
  tools(table: Table<R>, combatant?: string): (Tool<any, R> | Shortcut)[];
  /** Stands under the prompts, for the tools that are wanted just now. */
  shortcuts?(table: Table<R>): Child;
  /** A card for the GM's `end` prompt, if the rule set has a better way on than to end. */
  stalled?(table: Table<R>, prompt: Table<R>["prompts"][number]): Child;
  /** Loads the members that only the GM's page needs, such as `tools`, so that no player's phone fetches them. */
  forGm?(): Promise<{ default: Partial<Panels<R>> }>;
  /** Loads the ways to amend an act, the likeliest first. Any seat can try them. The table adds another declaration. */
  amendments?(): Promise<{ amendments(act: Act<R>): Tool<any, R>[] }>;
  /** Loads what "My sheet" and "Hand over" need, for a rule set with `edit_sheet` and `hand_item`. */
  upkeep?(): Promise<{ default: UpkeepPanels }>;
  /** One face, from 1, of a die, for the picker of real dice and for explanations. */
  face?(die: string, value: number, printed: string): Child;
  /** Loads the forms for rolls that no prompt calls for. */
  roller?(): Promise<{ default: Roller }>;
  /** Whether anything can still be spent on such a roll. The `roller` is then loaded unasked. */
  hasOpenRolls?(view: View<R>): boolean;
  /** Loads the rule set's part of Help, and its key to the dice. Without it, Help has the general topics alone. */
  help?(): Promise<{ default: HelpPanels }>;
  /** Loads the tips that teach a newcomer's first two rounds. */
  tips?(): Promise<{ default: TipFor }>;
  /** The round in which a combatant enters, if they are waiting for it. Their player is told. */
  entersIn?(view: View<R>, combatant: string): number | undefined;
  /** The GM's command that brings a combatant into a running encounter. */
  enter?(combatant: Doc): Command<R>;
  /** Loads the rule set's own fields for each such newcomer, such as where and when they enter. */
  entrance?(): Promise<{ default: Entrance<R> }>;
}

/** A rule set's part of "Add combatants". `chosen` starts empty, outlasts a reload, and may name someone who has left. */
export interface Entrance<R extends RuleSet = SomeRuleSet> {
  /** `choose` lays changes over `chosen`. Later newcomers of the same side follow them. False if there is no choice. */
  fields(table: Table<R>, combatant: Doc, chosen: Doc, choose: (changes: Doc) => void): Child;
  /** Takes the place of `enter`. */
  command(table: Table<R>, combatant: Doc, chosen: Doc): Command<R>;
}

/** A part of Help. Each item is a paragraph, or a mark or name with its meaning. */
export interface Topic {
  title: string;
  items: (string | false | [term: Child, meaning: Child])[];
}

export interface HelpPanels {
  /** How play goes and what the board shows, the most wanted first. `scene.seat` is "gm" for the GM. */
  topics?(scene: Scene<any>): Topic[];
  /** The key to the dice. `diceKeyButton` opens it from wherever they are drawn. */
  dice?(scene: Scene<any>): Topic[];
}

/** It has three lines on a phone, which is about 120 characters. */
export interface Tip {
  text: string;
  /** A selector for what it is about. The first such thing on the screen is outlined. */
  about?: string;
}

/** The tip for this moment. `lesson` is 1 in the round in which tips began, and 2 in the next, which is their last. */
export type TipFor = (table: Table<any>, lesson: number) => Tip;

/**
 * The default export of `RULES/setup.js`. Each form changes its document in place, and may `workOut` one.
 * `F` is the `reference` that the message `form` gives, with that answer's `fields`.
 */
export interface SetupPanels<F = any> {
  /** The rule set's name, and a line about it, where the GM chooses one. */
  title: string;
  blurb: string;
  /** A playable combatant, less `id`, `name`, `side` and `control`, which the table asks for. */
  blank(reference: F): Doc;
  /** One line for a list. */
  summary(combatant: Doc): string;
  /** Beneath that line: what play has left on the sheet, each with a way to drop it. */
  conditions?(combatant: Doc): Child;
  /** The rest of the sheet, in a dialog 340 to 920 px wide. It may be any valid entry of a file, or an import's. */
  combatant(combatant: Doc, encounter: Doc, ask: Ask<any>, reference: F): Child;
  /** The encounter's own fields and house rules. The table asks for its name, `start`, pace and real dice. */
  options(encounter: Doc, ask: Ask<any>, reference: F): Child;
  /** How to ask for what an imported file did not say. Undefined leaves the server's words, and a plain field. */
  question?(combatant: Doc, question: wire.Question, encounter: Doc, reference: F): Wording | undefined;
  /**
   * What the form calls the last step of a path into a sheet or the encounter, so that a fault is told in its words and
   * can be led to. Undefined leaves the usual words: "Soak" for `soak`, and "Weapon 2" for `weapons[1]`. "" leaves none.
   */
  label?(path: (string | number)[], holder: Doc, reference: F): string | undefined;
  /** Mends what the sheets say of each other, after the sheet that stood as `was` has been edited or removed. */
  follow?(encounter: Doc, was: Doc): unknown;
  /** One line on something that the party owns, such as a vehicle. */
  belonging?(entry: Doc): string;
  /** One line on what becomes of the fields that last a session, if a new one starts or if it does not. */
  session?(fields: Doc, isNew: boolean): string;
  /** The ids of things other than combatants, which no combatant may take. */
  otherIds?(encounter: Doc): string[];
  /** Whether the sheet enters as several combatants, whom the referee numbers. */
  entersAsCopies?(combatant: Doc): boolean;
  /** Words by which the library's search finds a sheet, besides its name. */
  keywords?(combatant: Doc): string;
  /** Takes out of a sheet whatever else refers to an entry, such as a weapon, that has been left out of this list. */
  forget?(combatant: Doc, list: string, name: string): void;
}

/**
 * How `edit_sheet` takes a field that is not sent whole: a "table" by the keys that differ, "points" by how far they
 * differ, "lines" as `add` and `remove`, and entries that are "named" with `change` as well.
 */
export type SheetParts = Record<string, "table" | "points" | "lines" | "named">;

/** Something that can be handed over. `kind` and `item` are as `hand_item` takes them. */
export interface Item {
  kind: string;
  item: string;
  icon: string;
  label?: string;
  hint?: string;
}

export interface UpkeepPanels {
  parts: SheetParts;
  /** The sheet as it stands, under the names of the command's fields. */
  sheet(scene: Scene<any>, combatant: string): Doc;
  /** It changes the sheet in place. `game` is the view's as it would be after the edit, and `fields` are `form`'s. */
  form(sheet: Doc, given: { table: Table<any>; who: string; fields: Doc; game: any }): Child;
  /** Mends the changes that were found, for fields that `parts` cannot describe. */
  finish?(changes: Doc, was: Doc, now: Doc, table: Table<any>): Doc;
  items(scene: Scene<any>, combatant: string): Item[];
}

/** How a rule set asks for one value. */
export interface Wording {
  text: string;
  /** To choose from, each with its label. */
  options?: [string, string][];
  /** For the question's candidates. */
  labels?: Record<string, string>;
  /** Attributes for the field that the answer is typed in. */
  input?: Doc;
  /** The answer is a list, typed with commas, and may be empty. */
  isList?: boolean;
  mayBeNone?: boolean;
}

/** What is being chosen for a free roll. A `Roller` keeps its own fields here too. */
export interface RollDraft extends Doc {
  /** Empty for a seat that rolls for no character. */
  combatant: string;
  /** A key of `Roller.abilities`, or empty for a bare pool. */
  ability: string;
  private: boolean;
}

/** A game system's part of a free roll. The table asks who rolls what, and weighs and sends the command. */
export interface Roller {
  /** What the character can roll. Those that are not `usual` are offered in a list. */
  abilities(table: Table<any>, combatant: string): { key: string; dice: Child; usual: boolean; skill: boolean }[];
  /** The obstacle, or the dice of a bare pool. `weighed` is the latest answer to `weigh`, once there is one. */
  fields(table: Table<any>, draft: RollDraft, weighed?: any): Child;
  /** What few rolls need, such as an opponent or extra dice. */
  extras(table: Table<any>, draft: RollDraft): Child;
  /** The fields of `roll_dice`, but for `combatant`, `private` and `text`. */
  command(table: Table<any>, draft: RollDraft): Doc;
  /** The pool and its odds, from the answer to `weigh`. */
  weighed(table: Table<any>, weighed: any): Child;
  /** A card, with a `key`, for each roll on which this seat can still spend. */
  openRolls(table: Table<any>): VNode[];
}
