// What stands above the prompts while something is disputed. Few fights have any, so the cards are fetched when wanted.
/** @import { Session } from "../session.js" */
import { Awaited } from "../../kit/awaited.js";
import { notice } from "../../kit/parts.js";

/** @type {Awaited<typeof import("./challenge.js")> | undefined} */
let cards;

/** @param {Session} table */
export function challengeCards(table) {
  const { disputes, replaying, earlier } = table.view;
  const open = Object.entries(disputes).filter(
    ([, { seat, verdict }]) => !verdict && (table.gm || seat === table.seat),
  );
  const left = table.gm && !table.view.next ? Object.entries(earlier) : [];
  return [
    replaying && notice("accent", "A correction is being played. Later play is repeated once this act is settled."),
    open.length + left.length > 0 &&
      (cards ??= new Awaited(import("./challenge.js"))).show(({ challengeCard, earlierCard }) => [
        open.map(([seq, dispute]) => challengeCard(table, Number(seq), dispute)),
        left.map(([encounter, news]) => earlierCard(table, encounter, news)),
      ]),
  ];
}
