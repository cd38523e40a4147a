// The strip that says whose move it is, or that the connection is down.
/** @import { Child } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";
import { button, spoken } from "../../kit/parts.js";
import { countdown } from "../../kit/time.js";
import { mayRoll, openFreeRoll } from "../evening/loading.js";
import { seatCrest, openPeople } from "./people.js";

/** As it reads within a sentence. @param {Session} table @param {string} seat */
export const seatName = (table, seat) => (seat === "gm" ? "the GM" : table.name(seat));

const LIST = new Intl.ListFormat("en");

/** A hidden combatant's prompt holds nobody up, so it is never "your move". @param {Session} table */
export const myMove = (table) => table.prompts.some((prompt) => !prompt.hidden);

/** @param {Session} table */
function waitingFor(table) {
  const seats = new Set(Object.values(table.view.waiting).map(({ seat }) => seat));
  const names = [...seats].filter((seat) => seat !== table.seat).map((seat) => seatName(table, seat));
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
  if (view.paused === "left") return ["pause", "Paused: the party has left"];
  if (view.paused) return ["pause", "Play is paused"];
  if (view.party_table && !waitingFor(table)) return ["people", "Nobody has a turn"];
  return ["clock", waitingFor(table) || "Waiting for the GM to add someone"];
}

/** Starts the page's title, so that a tab in the background shows it. @param {Session} table */
export const titleMark = (table) => (myMove(table) ? "● Your move · " : "");

/** @param {Session} table @param {...Child} children */
function strip(table, ...children) {
  const tone = table.offline ? "down" : myMove(table) && "mine";
  return h("section.turn", { class: tone, "aria-label": "Whose move" }, children);
}

/** The strip for a screen that covers the table. A finished encounter needs none. @param {Session} table */
export function stripWhileAway(table) {
  if (table.view.ending && !table.offline && !myMove(table)) return null;
  const [iconName, words] = state(table);
  const isUrgent = table.offline || myMove(table);
  const deadlines = table.prompts.flatMap(({ deadline }) => deadline ?? []);
  const goBack = () => {
    table.tab = "play";
    table.uncover();
  };
  return strip(
    table,
    icon(iconName),
    h(
      "div.grow.wrap.away",
      h("p.clipped", { role: "status" }, !isUrgent && h("span.muted", "Now: "), words),
      deadlines.length > 0 && countdown(Math.min(...deadlines)),
    ),
    button("To the table", goBack, { kind: "small" }),
  );
}

/** @param {Session} table */
export function turnStrip(table) {
  const [iconName, words] = state(table);
  const down = table.offline;
  const canTakeBack = table.view.last_move?.seat === table.seat && table.view.status !== "opened";
  const seats = Object.keys(table.view.seats);
  return strip(
    table,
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
      !table.view.party_table &&
      mayRoll(table) &&
      button(h("span.laptop-only", "Free roll"), () => openFreeRoll(table), {
        kind: "small quiet",
        icon: "dice",
        "aria-label": "Free roll",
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
