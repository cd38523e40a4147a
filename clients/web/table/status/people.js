// Who is here, and what to do when the table waits for someone who is not.
/** @import { Child, Command } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button, card, chip, menuItem, words } from "../../kit/parts.js";
import { closeSheets, openSheet, toast } from "../../kit/sheets.js";
import { countdown } from "../../kit/time.js";
import { openLinks } from "../menu/menu.js";
import { freeSeatTool, handOverTool } from "../rulings/rulings.js";

/** @param {Session} table @param {string} seat */
export function seatCrest(table, seat) {
  const here = table.feed.online.includes(seat) || table.view.seats[seat].bot;
  return h("span.face", { class: here && "online" }, table.crest(seat));
}

/** @param {Session} table @param {string} seat */
const waitingOn = (table, seat) => Object.entries(table.view.waiting).filter(([, waiting]) => waiting.seat === seat);

/** @param {Session} table @param {string} seat */
function presence(table, seat) {
  const { bot, taken } = table.view.seats[seat];
  if (bot) return "A bot is playing";
  if (table.feed.online.includes(seat)) return seat === table.seat ? "You" : "Here";
  return taken || seat === "gm" ? "Away" : "Not here yet";
}

/** @param {Session} table @param {string} seat */
function seatRow(table, seat) {
  const prompts = waitingOn(table, seat);
  const other = seat !== table.seat;
  const kinds = [...new Set(prompts.map(([, { kind }]) => kind.replaceAll("_", " ")))];
  const nudge = async () => (await table.send({ type: "nudge", seat })) && toast(`${table.name(seat)} is nudged.`);
  return h(
    "li.wrap",
    { key: seat, "data-seat": seat },
    seatCrest(table, seat),
    h(
      "div.grow.seat-name",
      h("strong", table.name(seat)),
      h("span.hint", presence(table, seat), kinds.length > 0 && ` · to answer: ${kinds.join(", ")}`),
    ),
    countdown(prompts[0]?.[1].deadline),
    table.live &&
      other &&
      prompts.length > 0 &&
      !table.view.seats[seat].bot &&
      button("Nudge", nudge, { kind: "small", icon: "bell" }),
    table.gm &&
      other &&
      button("Seat", () => openSeat(table, seat), {
        kind: "small",
        icon: "more",
        "aria-label": `Seat of ${table.name(seat)}`,
      }),
  );
}

/** @param {Session} table */
export function openPeople(table) {
  openSheet("Who is here", () => [
    h(
      "ul.rows",
      Object.keys(table.view.seats).map((seat) => seatRow(table, seat)),
    ),
    table.feed.online.includes("spectator") && h("p", chip("Someone is watching", "", "eye")),
  ]);
}

/** Shown to a seat with nothing to do but wait. @param {Session} table @returns {Child} */
export function waitingCard(table) {
  const seats = Object.keys(table.view.seats).filter((seat) => seat !== table.seat && waitingOn(table, seat).length);
  return (
    seats.length > 0 &&
    card(
      { class: "awaiting", "aria-label": "Waiting for" },
      h("p.eyebrow", "Waiting for"),
      h(
        "ul.rows",
        seats.map((seat) => seatRow(table, seat)),
      ),
    )
  );
}

/** @param {Session} table @param {string} seat */
function openSeat(table, seat) {
  const at = `seat-${seat}`;
  /** @param {Command} command */
  const play = async (command) => (await table.send(command, { at })) && closeSheets();
  table.refusals.delete(at);
  openSheet(`${table.name(seat)}'s seat`, () => {
    const { bot } = table.view.seats[seat];
    const prompts = waitingOn(table, seat);
    const played = Object.keys(table.view.control).filter((id) => table.view.control[id] === seat || id === seat);
    return [
      table.refusal(at),
      h(
        "div.menu",
        prompts.map(([prompt, { kind, combatant }]) => {
          const what = `${words(kind)} for ${table.name(combatant)}`;
          return [
            menuItem("skip", "Move on", `${what}: play the default.`, () => play({ type: "move_on", prompt })),
            menuItem("edit", "Act for them", `${what}: you choose.`, () => borrow(table, prompt)),
          ];
        }),
        played.map((id) =>
          menuItem("swap", `Hand over ${table.name(id)}`, "To another seat.", () => table.use(handOverTool(table, id))),
        ),
        menuItem(
          "bot",
          bot ? "Stop the bot" : "Let a bot play",
          bot ? "The player is back." : "Until they are back.",
          () => play({ type: "seat_bot", seat, playing: !bot }),
        ),
        menuItem("link", "New link", "For a lost one, which then dies.", () => openLinks(table, "openSeatLink", seat)),
        menuItem("unlock", "Free the seat", "For another player to pick.", () => table.use(freeSeatTool(table, seat))),
      ),
    ];
  });
}

/** Puts another seat's prompt among the GM's own. @param {Session} table @param {string} id */
async function borrow(table, id) {
  try {
    const { prompt } = await table.ask({ type: "draft", prompt: id });
    table.borrowed = [prompt];
    table.tab = "play";
    table.catchUp();
    closeSheets();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
}
