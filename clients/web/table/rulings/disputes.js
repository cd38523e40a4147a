// What stands above the prompts while something is disputed. Few fights have any, so the cards are fetched when wanted.
/** @import { Entry } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { notice } from "../../kit/parts.js";
import { isPlay } from "../story/entries.js";

/** @type {Awaited<typeof import("./challenge.js")> | undefined} */
let cards;
const loadedCards = () => (cards ??= new Awaited(import("./challenge.js")));

/** @param {Entry} entry @param {string} kind */
const has = ({ events }, kind) => events.some(({ type }) => type === kind);

/**
 * The first commit of the act that a correction has played again, until someone plays on. If later play was lost, it is
 * until this seat plays on.
 * @param {Session} table
 */
function justCorrected(table) {
  const { entries } = table;
  const began = entries.findLastIndex((entry) => has(entry, "ReplayBegan"));
  const replay = began < 0 ? [] : entries.slice(began);
  const ended = replay.findIndex((entry) => has(entry, "ReplayEnded"));
  const ending = replay[ended]?.events.find((event) => event.type === "ReplayEnded");
  const act = replay.find((entry) => has(entry, "PlayedAgain"))?.seq;
  if (!ending || ending.corrects === false || !act || table.undone(act)) return undefined;
  const movesOn = (/** @type {Entry} */ { seat }) => (ending.stopped_at ? seat === table.seat : seat !== "referee");
  return replay.slice(ended).filter(isPlay).some(movesOn) ? undefined : act;
}

/** @param {Session} table */
export function challengeCards(table) {
  const { disputes, earlier } = table.view;
  const open = Object.entries(disputes).filter(
    ([, { seat, verdict }]) => !verdict && (table.gm || seat === table.seat),
  );
  const left = Object.entries(table.view.next ? {} : earlier).filter(
    ([, { waits_for }]) => table.gm || waits_for.includes(table.seat),
  );
  return (
    open.length + left.length > 0 &&
    loadedCards().show(({ challengeCard, earlierCard }) => [
      open.map(([seq, dispute]) => challengeCard(table, Number(seq), dispute)),
      left.map(([encounter, news]) => earlierCard(table, encounter, news)),
    ])
  );
}

/** @param {Session} table */
export function correctionNews(table) {
  const corrected = justCorrected(table);
  return [
    table.view.replaying &&
      notice("accent", "A correction is being played. Later play is repeated once this act is settled."),
    corrected && loadedCards().show(({ correctedCard }) => correctedCard(table, corrected)),
  ];
}
