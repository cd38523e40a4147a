// What the checker reads and what it finds. docs/log-format.md has the meaning of each field.

export interface Line {
  number: number;
  text: string;
  /** It is not UTF-8, and was read as Windows-1252. */
  guessed?: boolean;
}

export interface Header {
  encounter: string;
  seat: string;
  commits: number;
  head: string;
}

/** Its other fields are checked where they are used: see `SHAPES` in `reading.js`. */
export type LogEvent = { type: string } & Record<string, any>;

export interface Sealed {
  seal: string;
  to?: string[];
}

export interface Body {
  seq: number;
  seat: string;
  prompt?: string;
  command: { type?: unknown };
  sealed?: Sealed | null;
  events: LogEvent[];
  rules: number;
  prev: string;
}

export interface Commit extends Body {
  hash: string;
  /** The text that was hashed. */
  body: string;
  /** The value of each secret that the file opens, by its seal. */
  opened: Map<string, any>;
  /** The events, with each opened `Hidden` giving way to those that it holds. */
  played: LogEvent[];
}

export type Face = [die: string, value: number, counter: number, typed?: boolean];
export type Stream = "public" | "hidden";

export interface Receipt {
  seq: number;
  /** The commit's hash, or its first digits. */
  head: string;
}

export interface Failure {
  seq: number;
  reason: string;
  /** The one that the log does not match, if that is the failure. */
  receipt?: Receipt;
}

export interface DiceCount {
  /** Faces that follow from their seed. */
  proven: Record<Stream, number>;
  /** Faces whose seed is not revealed. */
  waiting: Record<Stream, number>;
  typed: number;
  /** Faces whose seed no player added a random value to after it was sealed. */
  unmixed: number;
  /** Faces whose number of sides is not known, by the kind of die. */
  unknown: Map<string, number>;
  /** Commits with hidden play that the file does not open. */
  screened: number;
}

export interface Report {
  verdict: "ok" | "sealed" | "failed";
  chain: "ok" | "failed";
  dice: "ok" | "sealed" | "failed";
  /** The earliest first. */
  failures: Failure[];
  header: Header;
  name: string;
  seeded: boolean;
  receipts: Receipt[];
  /** Reveals that match what was sealed. Seeds are not counted here or in `secrets`. */
  reveals: number;
  secrets: { opened: number; closed: number; erased: number };
  count: DiceCount;
}
