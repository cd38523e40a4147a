// The wire's shapes, and what the table and a rule set's panels ask of each other.
//
// A rule set's folder has the name that `view.rules` gives, and holds:
//   index.js   whose default export is `Panels`: the board, the forms for prompts, and the GM's tools
//   setup.js   whose default export is `SetupPanels`: the forms for an encounter file. Only a GM loads it
//   style.css  loaded with either. Colours come from the variables in styles/base.css, so dark needs no rules
// They import only `../kit.js` and each other, by `import ... from "./x.js"`: the offline viewer bundles by that form.
//
// Drawing: a panel is a function from values to `h(...)` trees, called on every draw. The page is drawn again after
// each frame from the server, each `on...` handler, and each promise that a handler returns. So a panel keeps no
// elements: what is being chosen goes in `table.draft`, and is changed in place.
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
}

/** A value and the way to change it: what every field takes. */
export interface Bound<T> {
  value: T;
  set(value: T): unknown;
}

export type Command = { type: string } & Record<string, any>;
export type GameEvent = { type: string } & Record<string, any>;
/** An encounter file, or one of its combatants, as in `examples/`. */
export type Doc = Record<string, any>;

export interface Prompt<D = any> {
  id: string;
  kind: string;
  combatant: string;
  text: string;
  default: Command;
  choices?: { label: string; command: Command }[];
  detail?: D;
  deadline?: number;
  hidden?: boolean;
}

export interface Entry {
  seq: number;
  time: number;
  seat: string;
  id: string;
  events: GameEvent[];
  /** The place of an event, and its words. */
  story: [number, string][];
  bot?: boolean;
  hidden?: boolean;
}

export interface SeatState {
  orders: string[];
  taken: boolean;
  bot: boolean;
  added_entropy: boolean;
  allowed: string[];
}

export interface Dispute {
  seat: string;
  commit: number | null;
  code: string;
  verdict: string | null;
  verdict_at: number | null;
}

export interface View<G = any> {
  encounter: string;
  name: string;
  rules: string;
  status: "waiting" | "playing" | "ended" | "opened";
  round: number;
  ending: { winner: string | null; how: string } | null;
  paused: string;
  seeded: boolean;
  typed_dice: boolean;
  slow: boolean;
  deadline: number;
  seats: Record<string, SeatState>;
  names: Record<string, string>;
  control: Record<string, string>;
  waiting: Record<string, { kind: string; combatant: string; seat: string; deadline: number | null }>;
  disputes: Record<string, Dispute>;
  last_move: { seq: number; seat: string } | null;
  previous: string;
  next: string;
  game: G;
  you: {
    seat: string;
    secrets: Record<string, any>;
    leaves?: { code: string; prompts: string[] }[];
    /** The secret codes of `disputes`. */
    refusals?: Record<string, string>;
  };
}

export interface Explanation {
  commit: number;
  hash: string;
  time: number;
  declared: string;
  steps: { text: string; because?: string[] }[];
  disputes: string[];
}

export interface Created {
  encounter: string;
  seats: Record<string, string>;
  invitation: string;
}

/** One moment of an encounter through one seat's eyes: all that a board or the story draws from. */
export interface Scene<G = any> {
  view: View<G>;
  seat: string;
  seq: number;
  /** The latest entries up to this moment, oldest first. */
  entries: Entry[];
  rules: Panels<G>;
  /** The table, where this seat can act. Null in a replay, a preview and for a spectator. */
  live: Table<G> | null;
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
}

export interface Table<G = any> extends Scene<G> {
  gm: boolean;
  /** All that this seat owes, with any that the GM is answering for another. `send` tells them apart. */
  prompts: Prompt[];
  /** Plays a command exactly once. True when it is accepted and the view holds its result. Never throws. */
  send(command: Command, how?: Sending): Promise<boolean>;
  /** The last refusal of what was sent `at` this place, with the ways to challenge or allow it. */
  refusal(at: string): Child;
  /** Whether what was sent `at` this place still waits for its answer. */
  busy(at: string): boolean;
  /** Any other message, such as `{ type: "draft", prompt }` for a bot's `command`. Gives its result, or throws `Refused`. */
  ask(message: Command): Promise<any>;
  /** An object to change in place, which survives a reload. One named by a prompt's id goes when that is answered. */
  draft<T extends object>(name: string, initial: () => T): T;
  forget(name: string): void;
  /** Opens a tool's sheet. */
  use(tool: Tool): void;
  /** Opens the GM's sheet for one combatant: the table's rulings and the rule set's. */
  manage(combatant: string): void;
}

/** A command with a form, shown in a sheet that has the reason, the button and the refusal. */
export interface Tool<D extends object = any> {
  label: string;
  icon?: string;
  hint?: string;
  /** Makes it a ruling: the sheet asks for a reason, and sends this one if none is typed. */
  reason?: string;
  /** The words on the button, if not the label. */
  verb?: string;
  initial?(): D;
  form?(draft: D): Child;
  command(draft: D): Command;
}

/** The default export of `RULES/index.js`. What it leaves out comes from table/plain.js. */
export interface Panels<G = any> {
  /** "Exchange", "Round". */
  roundName: string;
  /** What the replay's two lines measure, if not wounds and strain. */
  plotted?: [harm: string, stress: string];
  /** For each kind of prompt that can be left to standing orders: what they then do. */
  orders: Record<string, string>;
  /** Each combatant's side, by id. For the GM, the hidden too. */
  sides(view: View<G>): Record<string, string>;
  /** Stands below the prompts. Where `scene.live?.gm`, a combatant should offer `scene.live.manage(id)`. */
  board(scene: Scene<G>): Child;
  /** The kinds that `prompts` draws. The table draws the rest from their choices. */
  kinds: string[];
  /** All of the seat's prompts of those kinds. Called with none too, for what a seat can do unasked. */
  prompts(table: Table<G>, prompts: Prompt[]): Child;
  /** Stands in the story in place of the event's words. Undefined leaves the words. */
  event?(event: GameEvent, text: string, entry: Entry, scene: Scene<G>): Child;
  /** Milliseconds for which live play dwells on this entry before it shows the next. The scene is then that entry's. */
  dwell?(entry: Entry): number;
  /**
   * The GM's tools: for the whole encounter, or with `combatant` for that one. Those with a `reason` are also offered
   * as a challenge's correction. The table adds rewind, end, note, peek, hand over and new combatants.
   */
  tools(table: Table<G>, combatant?: string): Tool[];
  /** One face, from 1, of a die, for the picker of real dice. */
  face(die: string, value: number, printed: string): Child;
  /** The GM's command that brings a combatant into a running encounter. */
  enter(combatant: Doc): Command;
}

/** The default export of `RULES/setup.js`. Each form changes its document in place, and may `ask` to `work_out` one. */
export interface SetupPanels {
  /** The rule set's name, and a line about it, where the GM chooses one. */
  title: string;
  blurb: string;
  /** A playable combatant, less `id`, `name`, `side` and `control`, which the table asks for. */
  blank(): Doc;
  /** One line for a list. */
  summary(combatant: Doc): string;
  /** The rest of the sheet, in a dialog 340 to 920 px wide. It may be any valid entry of a file, or an import's. */
  combatant(combatant: Doc, encounter: Doc, ask: Table["ask"]): Child;
  /** The encounter's own fields and house rules. The table asks for its name, `start`, pace and real dice. */
  options(encounter: Doc, ask: Table["ask"]): Child;
}
