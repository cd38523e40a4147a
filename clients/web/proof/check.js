// Checks a log's chain, secrets, receipts and dice, as docs/log-format.md describes them. It does not check the rules.
/** @import { Failure, Line, Receipt, Report } from "./types.js" */
/** @import { Throws } from "./dice.js" */
import { Chain } from "./chain.js";
import { Dice, throwsOf } from "./dice.js";
import { Fault, readHeader } from "./reading.js";

/** The page gets its turn after this much work. */
const SLICE_MS = 25;

/** @typedef {{ onprogress?: (share: number) => void, signal?: AbortSignal }} Watching */

/**
 * Throws `NotALog` for a file that is no log, and the signal's reason once it is aborted.
 * @param {IterableIterator<Line>} lines
 * @param {Receipt[]} receipts
 * @param {Watching} [watching]
 * @returns {Promise<Report>}
 */
export async function checkLog(lines, receipts, { onprogress, signal } = {}) {
  const work = checking(lines, receipts);
  for (let pauseAt = performance.now() + SLICE_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < pauseAt) continue;
    onprogress?.(Math.min(step.value, 1));
    await nextTask();
    signal?.throwIfAborted();
    pauseAt = performance.now() + SLICE_MS;
  }
}

/** A timer would be slowed to one a second while the tab is out of sight. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(null);
  }).finally(() => port1.close());
}

/** @param {unknown} error @returns {Failure} */
function failureOf(error) {
  if (error instanceof Fault) return { seq: error.seq, reason: error.message };
  throw error;
}

/** Yields the share that is done, after each commit.
 * @param {IterableIterator<Line>} lines @param {Receipt[]} receipts @returns {Generator<number, Report>} */
function* checking(lines, receipts) {
  const header = readHeader(lines.next().value);
  const chain = new Chain(header);
  /** @type {Throws[]} */
  const throws = [];
  let secrets = { opened: 0, closed: 0, erased: 0 };
  /** @type {Failure | undefined} */
  let broken, badDie;

  try {
    for (const line of lines) {
      throws.push(throwsOf(chain.add(line)));
      yield throws.length / header.commits / 2;
    }
    secrets = chain.finish();
  } catch (error) {
    broken = failureOf(error);
  }

  const soundUpTo = broken ? broken.seq - 1 : Infinity;
  const rewritten = chain.failureOfReceipts(receipts.filter(({ seq }) => seq <= soundUpTo));

  const dice = new Dice(chain.ruleSet, chain.reveals.seeds, chain.holdings.erased);
  try {
    for (const commit of throws.slice(0, soundUpTo)) {
      dice.add(commit);
      yield 0.5 + commit.seq / header.commits / 2;
    }
  } catch (error) {
    badDie = failureOf(error);
  }

  const failures = [broken, rewritten, badDie].filter((failure) => failure !== undefined);
  const diceStatus = badDie ? "failed" : dice.complete && !broken ? "ok" : "sealed";
  return {
    verdict: failures.length ? "failed" : diceStatus,
    chain: broken || rewritten ? "failed" : "ok",
    dice: diceStatus,
    failures: failures.sort((one, other) => one.seq - other.seq),
    header,
    name: chain.name,
    seeded: chain.seeded,
    receipts,
    reveals: chain.reveals.count,
    secrets,
    count: dice.count,
  };
}
