// The invitation: each player picks a character, and gets a link of their own.
/** @import { Awaited } from "../../kit/awaited.js" */
/** @import { Feed } from "../../net/feed.js" */
/** @import { Character, Lobby } from "../../wire.js" */
import { h } from "../../kit/dom.js";
import { crest, icon } from "../../kit/icons.js";
import { initialsAmong } from "../../kit/initials.js";
import { messagePage } from "../../kit/layout.js";
import { button, chip, words } from "../../kit/parts.js";
import { go, heldSeats } from "../../links.js";

/** @param {Feed} feed @param {Lobby} lobby @param {Awaited<void>} picking */
export function lobbyPage(feed, lobby, picking) {
  const sides = [...new Set(lobby.characters.map(({ side }) => side))];
  const held = heldSeats().filter(({ encounter }) => lobby.encounters?.includes(encounter));

  /** @param {Character} character */
  async function pick(character) {
    try {
      const { token } = await feed.connection.ask({ type: "pick", token: feed.token, seat: character.seat });
      go(token, { replace: true });
    } catch (error) {
      character.taken ||= /** @type {{ code?: string }} */ (error).code === "seat_taken";
      throw error;
    }
  }

  /** @param {Character} character */
  function choice(character) {
    // The link that this browser holds to a free seat may be dead, and picking it gives a live one.
    const mine = character.taken && held.find(({ seat }) => seat === character.seat);
    const taken = character.taken && !mine;
    return h(
      "button.menu-item.pick",
      { disabled: taken || picking.busy, onclick: () => (mine ? go(mine.token) : picking.run(pick(character))) },
      crest(character.name, sides.indexOf(character.side), initialsAmong(lobby.characters, character)),
      h("span.grow", h("strong", character.name), h("span.hint", words(character.side) || "Sits this one out")),
      mine && chip("Yours", "good", "check"),
      taken ? chip("Taken") : icon("next"),
    );
  }

  return messagePage(
    lobby.name,
    lobby.characters.length ? "Pick your character." : "The GM has added no player's character yet.",
    picking.problem(),
    h("div.stack", lobby.characters.map(choice)),
    button("Watch", () => go(`${feed.token}&watch`), { icon: "eye" }),
    lobby.characters.some(({ taken }) => taken) &&
      h("p.hint", "If yours is taken, the GM can send you a new link to it."),
  );
}
