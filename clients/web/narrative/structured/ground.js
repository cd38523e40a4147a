// Where everyone is: range bands, the map, or the gap of a chase and its vehicles.
/** @import { Child, Scene } from "./types.js" */
import { card, chip, clippedName, h, iconButton, meter, words } from "../../kit.js";
import { boardName, own, rangesFrom } from "./people.js";

/** The map shows this many squares around everyone. */
const MARGIN = 2;

/** @param {Scene} scene @param {string} id */
const token = (scene, id) => h("li.st-token", { key: id }, scene.crest(id), clippedName(scene.name(id), "span"));

/** As a player's own combatant sees them, or for everyone else as whoever is acting does. @param {Scene} scene */
export function ranges(scene) {
  const { game } = scene.view;
  const from = (scene.seat !== "gm" && own(scene)[0]) || game.turn?.combatant || Object.keys(game.ranges)[0];
  const others = Object.entries(rangesFrom(scene, from)).filter(([id]) => !game.combatants[id].out);
  /** @param {string} band */
  function lane(band) {
    const there = others.filter(([, at]) => at === band).map(([id]) => token(scene, id));
    return h("li", { "data-band": band, class: !there.length && "st-empty" }, h("span.eyebrow", band), h("ul", there));
  }
  return (
    others.length > 0 &&
    card({ title: `Range from ${scene.name(from)}` }, h("ol.st-lanes", game.reference.bands.map(lane)))
  );
}

/** @typedef {{ mover: string, to?: number[], choose(square: number[]): unknown }} Moving */

/** @param {Scene} scene @param {Moving} [moving] Shades the squares that a Move reaches, and lets one be tapped. */
export function map(scene, moving) {
  const { combatants, options, turn } = scene.view.game;
  const placed = Object.entries(combatants).map(([id, { at }]) => ({ id, at: at ?? [0, 0] }));
  const centre = moving && combatants[moving.mover].at;
  const reach = options.move_squares;
  /** A mover sees all that they can reach, and those who stand a little past it. @param {number} axis */
  function span(axis) {
    const all = placed.map(({ at }) => at[axis]);
    if (!centre) return [Math.min(...all) - MARGIN, Math.max(...all) + MARGIN + 1];
    const [low, high] = [centre[axis] - reach, centre[axis] + reach];
    return [Math.max(Math.min(low, ...all), low - MARGIN), Math.min(Math.max(high, ...all), high + MARGIN) + 1];
  }
  const [[left, right], [top, bottom]] = [span(0), span(1)];
  const [width, height] = [right - left, bottom - top];
  const lines = [
    ...Array.from({ length: width + 1 }, (_, step) => `M${left + step} ${top}v${height}`),
    ...Array.from({ length: height + 1 }, (_, step) => `M${left} ${top + step}h${width}`),
  ];
  const bonds = placed.flatMap(({ id, at }) =>
    combatants[id].engaged.map((other) => `M${at.map((n) => n + 0.5)}L${combatants[other].at?.map((n) => n + 0.5)}`),
  );

  /** Those who share a square stand side by side in it. @param {(typeof placed)[number]} who */
  function piece({ id, at: [x, y] }) {
    const sharing = placed.filter(({ at }) => at[0] === x && at[1] === y).map((each) => each.id);
    const across = Math.ceil(Math.sqrt(sharing.length));
    const place = sharing.indexOf(id);
    const corner = [x + (place % across) / across, y + Math.floor(place / across) / across];
    const crest = /** @type {import("../../types.js").VNode} */ (scene.crest(id));
    return h(
      "g",
      { key: id, transform: `translate(${corner}) scale(${1 / across / 40})` },
      h("title", scene.name(id)),
      turn?.combatant === id && h("rect.st-here", { width: 40, height: 40 }),
      h(
        "g",
        {
          class: crest.props.class,
          transform: "translate(4 3)",
          opacity: combatants[id].out || combatants[id].hidden ? 0.4 : 1,
        },
        crest.children,
      ),
    );
  }

  /** @param {MouseEvent & { currentTarget: SVGSVGElement }} event */
  function onclick({ clientX, clientY, currentTarget }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse());
    moving?.choose([Math.floor(x), Math.floor(y)]);
  }

  const label = placed.map(({ id, at }) => `${scene.name(id)} at ${at.join(", ")}`).join("; ");
  return h(
    "svg.st-map",
    {
      viewBox: `${left} ${top} ${width} ${height}`,
      role: "img",
      "aria-label": `Map: ${label}`,
      style: { "max-width": `${width * 44}px` },
      onclick: moving && onclick,
    },
    centre &&
      h("rect.st-reach", { x: centre[0] - reach, y: centre[1] - reach, width: 2 * reach + 1, height: 2 * reach + 1 }),
    h("path.st-lines", { d: lines.join("") }),
    bonds.length > 0 && h("path.st-bonds", { d: bonds.join("") }),
    moving?.to && h("circle.st-goal", { cx: moving.to[0] + 0.5, cy: moving.to[1] + 0.5, r: 0.42 }),
    placed.map(piece),
  );
}

/** @param {Scene} scene @returns {Child} */
export function chase(scene) {
  const { chase, combatants, vehicles } = scene.view.game;
  if (!chase) return null;
  const drivers = Object.values(vehicles).flatMap(({ driver }) => driver || []);
  const racers = drivers.length ? drivers : Object.keys(scene.view.names);
  /** @param {boolean} fleeing */
  const crests = (fleeing) =>
    racers.filter((id) => (combatants[id].sheet.side === chase.fleeing) === fleeing).map((id) => scene.crest(id));
  const stops = chase.track.map((name, gap) =>
    h(
      "li",
      { "aria-current": gap === chase.gap ? "step" : null, class: gap <= chase.gap && "st-passed" },
      h("span.st-racers", gap === 0 && crests(false), gap === chase.gap && crests(true)),
      h("i"),
      words(name),
    ),
  );
  return card({ title: "The chase", aside: chip(`${words(chase.fleeing)} in front`) }, h("ol.st-track", stops));
}

/** @param {Scene} scene @param {string} id @param {() => unknown} rule */
export function vehicleCard(scene, id, rule) {
  const { sheet, driver, out } = scene.view.game.vehicles[id];
  const aboard = sheet.aboard.map(
    (/** @type {string} */ each) => scene.name(each) + (each === driver ? " (driving)" : ""),
  );
  const handling = `${sheet.handling > 0 ? "+" : ""}${sheet.handling}`;
  return h(
    "li.card.st-person",
    { key: id, "data-vehicle": id, class: driver && `side-${scene.side(driver) % 4}` },
    h(
      "div.row",
      h("div.grow", h("strong", boardName(scene, id)), h("span.hint", aboard.join(", ") || "Empty")),
      scene.live?.gm && iconButton("scales", `Rule on ${boardName(scene, id)}`, rule, { kind: "quiet small" }),
    ),
    h(
      "div.st-meters",
      meter("Speed", sheet.speed, sheet.top_speed, "good"),
      meter("Hull", sheet.hull, sheet.hull_threshold),
      meter("Strain", sheet.strain, sheet.strain_threshold, "warn"),
    ),
    h(
      "div.wrap.st-marks",
      h("span.hint", `Handling ${handling} · silhouette ${sheet.silhouette} · armor ${sheet.armor}`),
      out && chip(words(out), "bad", "close"),
      sheet.criticals > 0 && chip(`Criticals: ${sheet.criticals}`, "bad", "warning"),
    ),
  );
}
