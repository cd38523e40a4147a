// What the GM can do about a player's seat, as when the table waits for someone who is not there.
/** @import { Command } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { menuItem, words } from "../../kit/parts.js";
import { closeSheets, openSheet, toast } from "../../kit/sheets.js";
import { openLinks } from "../menu/menu.js";
import { waitingOn } from "../status/people.js";
import { freeSeatTool, handOverTool } from "./rulings.js";

/** @param {Session} table @param {string} seat */
export function openSeat(table, seat) {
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
