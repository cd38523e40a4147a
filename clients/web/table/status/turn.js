// The strip that says whose move it is, or that the connection is down.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";
import { button, spoken } from "../../kit/parts.js";
import { seatCrest, openPeople } from "./people.js";

const LIST = new Intl.ListFormat("en");

/** A hidden combatant's prompt holds nobody up, so it is never "your move". @param {Session} table */
export const myMove = (table) => table.prompts.some((prompt) => !prompt.hidden);

/** @param {Session} table */
function waitingFor(table) {
  const seats = new Set(Object.values(table.view.waiting).map(({ seat }) => seat));
  const names = [...seats]
    .filter((seat) => seat !== table.seat)
    .map((seat) => (seat === "gm" ? "the GM" : table.name(seat)));
  return names.length ? `Waiting for ${LIST.format(names)}` : "";
}

/** @param {Session} table @returns {[icon: string, words: Child]} */
function state(table) {
  const { view } = table;
  if (table.offline) return ["warning", [h("strong", "Connection lost."), " Trying again…"]];
  if (table.dwelling) return ["play", "Playing out…"];
  if (myMove(table))
    return [
      "sword",
      [h("strong", "Your move"), h("span.laptop-only", waitingFor(table) && ` · ${waitingFor(table)} too`)],
    ];
  if (view.ending)
    return ["flag", view.status === "opened" ? "Over, and every secret is open" : "The encounter is over"];
  if (view.paused) return ["pause", "Play is paused"];
  return ["clock", waitingFor(table) || "Waiting for a second side"];
}

/** @param {Session} table */
export function turnStrip(table) {
  const [iconName, words] = state(table);
  const down = table.offline;
  const canTakeBack = table.view.last_move?.seat === table.seat && table.view.status !== "opened";
  const seats = Object.keys(table.view.seats);
  return h(
    "section.turn",
    { class: down ? "down" : myMove(table) && "mine", "aria-label": "Whose move" },
    icon(iconName),
    h("p.grow.clipped", { role: "status" }, words),
    table.dwelling
      ? button("Skip", () => table.catchUp(), { kind: "small quiet", icon: "skip" })
      : canTakeBack &&
          !down &&
          button(h("span.laptop-only", "Take back"), () => table.send({ type: "take_back" }), {
            kind: "small quiet",
            icon: "undo",
            "aria-label": "Take back",
          }),
    !down &&
      button(
        [
          spoken("Who is here"),
          h(
            "span.faces.laptop-only",
            seats.slice(0, 10).map((seat) => seatCrest(table, seat)),
          ),
          h("span.row.phone-only", icon("people"), seats.filter((seat) => table.feed.online.includes(seat)).length),
        ],
        () => openPeople(table),
        { kind: "small quiet", title: "Who is here" },
      ),
  );
}
