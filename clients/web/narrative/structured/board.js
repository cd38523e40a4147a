// The board: the order of the round, the ground, and everyone by side.
/** @import { Child, Scene, SlotCard } from "./types.js" */
import { card, chip, crest, h, icon, plural, spoken, words } from "../../kit.js";
import { modifierDoes } from "../forms.js";
import { chase, map, ranges, vehicleCard } from "./ground.js";
import { combatantCard, own, sideOf } from "./people.js";
import { latestResult } from "./turn/result.js";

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
    who ? scene.crest(who) : crest(whose, number, String(place + 1)),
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

/** For a phone, where the story is out of sight. The party's table and the roller's own card show it themselves.
 * @param {Scene} scene */
function latestRoll(scene) {
  const result = !scene.view.party_table && latestResult(scene);
  if (!result) return null;
  const asked = (scene.live?.prompts ?? []).filter(({ hidden }) => !hidden);
  const isOnACard = asked.some(
    ({ kind, combatant, detail }) =>
      detail?.type === "spend" ||
      (result.isNews && combatant === result.roller && ["turn", "free_attack"].includes(kind)),
  );
  // While the GM spends their threat, or once the fight is won, the roller has no card.
  const isAwaited = Boolean(scene.live) && !asked.length && result.isNews && own(scene).includes(result.roller);
  return !isOnACard && card({ title: "Latest roll", class: "phone-only" }, result.draw(isAwaited));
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
  return [
    order(scene),
    latestRoll(scene),
    chase(scene),
    afoot && game.grid && card({ title: "Map" }, map(scene)),
    afoot && ranges(scene),
    vehicles.length > 0 &&
      h(
        "ul.grid",
        { "aria-label": "Vehicles", style: { "--least": "300px" } },
        vehicles.map((id) =>
          vehicleCard(scene, id, async () => live && (await import("./gm/tools.js")).openVehicle(live, id)),
        ),
      ),
    h("div.st-sides", sides(scene)),
  ];
}
