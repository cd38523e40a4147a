// The board: the order of the round, the ground, and everyone by side.
/** @import { CheckRolled, Child, GameEvent, Scene, SlotCard } from "./types.js" */
import { card, chip, crest, h, icon, plural, spoken, words } from "../../kit.js";
import { thrown } from "../dice.js";
import { modifierDoes } from "../forms.js";
import { chase, map, ranges, vehicleCard } from "./ground.js";
import { combatantCard, own, sideOf } from "./people.js";
import { openVehicle } from "./tools.js";

const STATES = { coming: "", open: "Open", playing: "Now", done: "Done", skipped: "Skip", next_round: "Later" };

/** @param {Scene} scene @param {SlotCard} slot @param {number} place */
function slotTile(scene, { side, state, claimed_by, second, rolled_by, successes, advantages }, place) {
  const member = Object.keys(scene.view.names).find((id) => sideOf(scene, id) === side);
  const who = claimed_by || (second ? rolled_by : "");
  const number = member ? scene.side(member) : -1;
  const about = second ? "a second slot" : `${plural(successes, "success", "successes")}, ${advantages} advantage`;
  const whose = who ? scene.name(who) : words(side);
  return h(
    "li.st-slot",
    { "data-state": state, title: `${whose}: ${about}`, class: !who && "st-unclaimed" },
    who ? scene.crest(who) : crest(String(place + 1), number),
    spoken(`${whose} `),
    h("span", STATES[state]),
  );
}

/** @param {Scene} scene */
function order(scene) {
  const { game, round, ending } = scene.view;
  const { players, gm } = game.story_points;
  const boosts = Object.entries(game.passed_boosts).map(([id, count]) =>
    chip(`${plural(count, "boost")} from ${scene.name(id)} for the next ally`, "good", "next"),
  );
  const environment = Object.values(game.environment).map((modifier) =>
    chip([modifier.name, modifierDoes(modifier)].filter(Boolean).join(": "), "warn", "warning"),
  );
  const slots = game.order.map((number, place) => slotTile(scene, game.slots[number], place));
  return card(
    {
      class: "st-order",
      title: round ? `Round ${round}` : scene.view.party_table ? "Story points" : "Before initiative",
      aside: h("p.st-points", icon("star"), spoken("Story points:"), `Players ${players} · GM ${gm}`),
    },
    slots.length > 0 && !ending && h("ol.st-slots", { "aria-label": "Initiative slots" }, slots),
    game.turn &&
      !ending &&
      scene.view.control[game.turn.combatant] !== scene.seat &&
      h("p.hint", h("b", `${scene.name(game.turn.combatant)}: `), game.turn.text),
    boosts.length + environment.length > 0 && h("div.wrap", environment, boosts),
  );
}

/** Initiative is rolled by everyone at once, so its dice are not drawn.
 * @param {GameEvent} event @returns {event is CheckRolled} */
export const showsDice = (event) => event.type === "CheckRolled" && event.purpose !== "initiative";

/** The last check that still stands, with all that its commit told. @param {Scene} scene @param {string} [combatant] */
export function latestCheck(scene, combatant) {
  for (const entry of scene.entries.slice(-40).reverse()) {
    const first = entry.events.find(showsDice);
    if (!first || scene.undone(entry.seq) || (combatant && first.combatant !== combatant)) continue;
    const told = entry.story.slice(entry.story.findIndex(([place]) => entry.events[place] === first));
    const lines = told.map(([place, text]) => {
      const event = entry.events[place];
      return showsDice(event) ? thrown(event, text) : h("p", text);
    });
    return h("div.stack.tight", lines);
  }
  return null;
}

/** A player's own side comes first, and they come first in it. @param {Scene} scene */
function sides(scene) {
  const mine = scene.seat === "gm" ? [] : own(scene);
  const ids = [...new Set([...mine, ...Object.keys(scene.view.game.combatants)])];
  return [...new Set(ids.map((id) => sideOf(scene, id)))].map((side) =>
    h(
      "section.stack.tight",
      { key: side },
      h("h2.eyebrow", side),
      h(
        "ul.st-side",
        ids.filter((id) => sideOf(scene, id) === side).map((id) => combatantCard(scene, id)),
      ),
    ),
  );
}

/** @param {Scene} scene @returns {Child} */
export function board(scene) {
  const { game } = scene.view;
  const { live } = scene;
  const afoot = game.kind === "combat";
  const vehicles = game.kind === "debate" ? [] : Object.keys(game.vehicles);
  // On a laptop the story is in sight. A spend prompt and the party's table show their own rolls.
  const isShown = scene.view.party_table || live?.prompts.some(({ detail }) => detail?.type === "spend");
  const roll = !isShown && latestCheck(scene);
  return [
    order(scene),
    roll && card({ title: "Latest roll", class: "phone-only" }, roll),
    chase(scene),
    afoot && game.grid && card({ title: "Map" }, map(scene)),
    afoot && ranges(scene),
    vehicles.length > 0 &&
      h(
        "ul.grid",
        { "aria-label": "Vehicles", style: { "--least": "300px" } },
        vehicles.map((id) => vehicleCard(scene, id, () => live && openVehicle(live, id))),
      ),
    h("div.st-sides", sides(scene)),
  ];
}
