// The GM turns the scene into another kind, says who is in it, and adds vehicles.
/** @import { Child, Doc, Table, Tool } from "../types.js" */
import { bind, fold, h, notice, segmented, selectField, toggle, words } from "../../../kit.js";
import { blankVehicle, kindsOf, vehicleList } from "../../forms.js";
import { named, sideOf, standing } from "../people.js";

/**
 * @typedef {object} NextScene
 * @property {any} kind
 * @property {any} range Empty for as it is.
 * @property {string} [fleeing]
 * @property {Doc[]} vehicles
 * @property {Record<string, string>} sides Only those that the GM has chosen. Empty for someone who stays out.
 * @property {Record<string, boolean>} keeps By name, what the GM has said of the environment.
 * @property {Record<string, any>} back
 * @property {boolean} wasWon Only one side stood when the form opened.
 */

/** @type {Record<string, string>} */
const LIKELY_NEXT = { combat: "driving", driving: "debate", debate: "combat", plain: "combat" };
/** @type {[string, string][]} */
const RETURNS = [
  ["", "Stays out"],
  ["at_threshold", "Back, barely standing"],
  ["healed", "Back, fully healed"],
];

/** Those who are in no vehicle, by id. @param {Table} table */
function onFoot(table) {
  const aboard = Object.values(table.view.game.vehicles).flatMap(({ sheet }) => sheet.aboard);
  return new Map(named(table, Object.keys(table.view.names)).filter(([id]) => !aboard.includes(id)));
}

/** Without anyone who has left, or boarded another, since the form opened. @param {Table} table @param {Doc[]} vehicles
 * @returns {any[]} */
function withCrews(table, vehicles) {
  const free = onFoot(table);
  return vehicles.map((each) => ({ ...each, aboard: each.aboard.filter((/** @type {string} */ id) => free.has(id)) }));
}

/** @param {Table} table @returns {Tool<{ vehicles: Doc[] }>} */
export function addVehicles(table) {
  return {
    label: "Add vehicles",
    icon: "plus",
    hint: "The first aboard drives.",
    initial: () => ({ vehicles: [blankVehicle()] }),
    form: (draft) => vehicleList(table.view.game.reference, draft, onFoot(table)),
    unchanged: ({ vehicles }) => !vehicles.length,
    command: ({ vehicles }) => ({ type: "add_vehicles", vehicles: withCrews(table, vehicles) }),
  };
}

/** Everyone in sight who would stand in the next scene, with their side.
 * @param {Table} table @param {Pick<NextScene, "sides" | "back">} draft @returns {[string, string][]} */
function castOf(table, { sides, back }) {
  const inIt = Object.keys(table.view.names).filter((id) => !table.view.game.combatants[id].out || back[id]);
  return inIt.filter((id) => sides[id] !== "").map((id) => [id, sides[id] ?? sideOf(table, id)]);
}

/** Those who stand now, and whom the GM leaves out. @param {Table} table @param {NextScene} draft */
const leaving = (table, { sides }) => standing(table).filter((id) => sides[id] === "");

/** Less anyone who stays out, and any vehicle that this leaves empty. @param {Table} table @param {NextScene} draft */
function vehiclesOf(table, draft) {
  const gone = leaving(table, draft);
  return withCrews(table, draft.vehicles).flatMap((vehicle) => {
    const aboard = vehicle.aboard.filter((/** @type {string} */ id) => !gone.includes(id));
    return aboard.length || !vehicle.aboard.length ? { ...vehicle, aboard } : [];
  });
}

/** Another kind of scene is likely somewhere else. @param {Table} table @param {NextScene} draft @param {string} name */
const goesAlong = (table, { keeps, kind }, name) =>
  Object.hasOwn(keeps, name) ? keeps[name] : kind === table.view.game.kind;

/** @param {Table} table @param {NextScene} draft @returns {Child} */
const environmentFields = (table, draft) =>
  Object.keys(table.view.game.environment).map((name) =>
    toggle(`Keep ${name}`, { value: goesAlong(table, draft, name), set: (on) => (draft.keeps[name] = on) }),
  );

/** @param {[string, string][]} cast */
const sidesIn = (cast) => [...new Set(cast.map(([, side]) => side))];

/** @param {Table} table @param {NextScene} draft */
const lacksAFoe = (table, draft) =>
  table.view.status !== "waiting" && draft.kind !== "plain" && sidesIn(castOf(table, draft)).length < 2;

/** @param {Table} table @param {NextScene} draft */
function inFront(table, draft) {
  const sides = sidesIn(castOf(table, draft));
  return sides.find((side) => side === (draft.fleeing ?? table.view.game.chase?.fleeing)) ?? sides[0];
}

/** @param {Table} table @param {NextScene} draft @returns {Child} */
function whoIsInIt(table, draft) {
  const { combatants } = table.view.game;
  const everyone = Object.keys(table.view.names).filter((id) => combatants[id].out !== "dead");
  const sides = [
    ...new Set([...everyone.map((id) => sideOf(table, id)), ...Object.values(draft.sides).filter(Boolean)]),
  ];
  /** @param {string} id */
  function choices(id) {
    const [name, { out }] = [table.name(id), combatants[id]];
    /** @type {[string, string][]} */
    const options = sides.map((side) => [side, words(side)]);
    if (!sides.includes(name)) options.push([name, "On their own"]);
    if (!out) options.push(["", "Stays out"]);
    return [
      out && selectField(name, bind(draft.back, id, ""), RETURNS),
      (!out || draft.back[id]) && selectField(`Side of ${name}`, bind(draft.sides, id, sideOf(table, id)), options),
    ];
  }
  const fields = h("div.wrap.fields", everyone.map(choices));
  return draft.wasWon ? [h("h3", "Who is in it"), fields] : h("div", fold("Who is in it", fields));
}

/** A car for each side that has anyone on foot. @param {Table} table @param {[string, string][]} cast */
function carsFor(table, cast) {
  const free = onFoot(table);
  const walking = cast.filter(([id]) => free.has(id));
  const crewOf = (/** @type {string} */ side) => walking.filter((each) => each[1] === side).map(([id]) => id);
  return sidesIn(walking).map((side) => blankVehicle(`${words(side).slice(0, 70)} car`, crewOf(side)));
}

/** @param {Table} table @returns {Tool<NextScene>} */
export function changeKind(table) {
  const { reference } = table.view.game;
  const hasRange = (/** @type {any} */ kind) => reference.kinds_with_range.includes(kind);
  // A chase that starts engaged is over.
  const bandsFor = (/** @type {string} */ kind) =>
    reference.bands.filter((band) => kind !== "driving" || band !== "engaged");
  const rangeOf = (/** @type {NextScene} */ { kind, range }) =>
    hasRange(kind) && bandsFor(kind).includes(range) ? range : "";
  return {
    label: "Change the scene",
    icon: "swap",
    hint: "To a chase, a debate or a fight, with the same people and injuries.",
    initial() {
      const cast = castOf(table, { sides: {}, back: {} });
      const [kind, wasWon] = [LIKELY_NEXT[table.view.game.kind], sidesIn(cast).length < 2];
      return { kind, range: "", sides: {}, back: {}, keeps: {}, vehicles: carsFor(table, cast), wasWon };
    },
    form: (draft) => [
      segmented("It turns into", bind(draft, "kind"), kindsOf(reference)),
      whoIsInIt(table, draft),
      lacksAFoe(table, draft) &&
        notice("warn", "It takes two sides. Bring someone back, change someone's side, or first add combatants."),
      hasRange(draft.kind) &&
        selectField(
          draft.kind === "driving" ? "Starting gap" : "Between the sides",
          { ...bind(draft, "range"), value: rangeOf(draft) },
          [["", `As it is: ${table.view.game.sides_apart} range`], ...bandsFor(draft.kind)],
        ),
      environmentFields(table, draft),
      draft.kind === "driving" && [
        selectField(
          "In front",
          { ...bind(draft, "fleeing"), value: inFront(table, draft) },
          sidesIn(castOf(table, draft)),
        ),
        vehicleList(reference, draft, onFoot(table)),
      ],
    ],
    unchanged: (draft) => lacksAFoe(table, draft),
    command(draft) {
      const cast = castOf(table, draft);
      const returning = cast.filter(([id]) => table.view.game.combatants[id].out);
      return {
        type: "change_kind",
        kind: draft.kind,
        range: rangeOf(draft) || undefined,
        sides: Object.fromEntries(cast.filter(([id]) => id in draft.sides)),
        leaving: leaving(table, draft),
        clears: Object.keys(table.view.game.environment).filter((name) => !goesAlong(table, draft, name)),
        back: Object.fromEntries(returning.map(([id]) => [id, draft.back[id]])),
        ...(draft.kind === "driving" && { fleeing: inFront(table, draft), vehicles: vehiclesOf(table, draft) }),
      };
    },
    undo: () => "The scene is changed.",
  };
}
