// The actions to choose from, what each does against what, and the particulars of one that is chosen.
/** @import { Child, Limits, Move, Scene, Table } from "../types.js" */
/** @import { Check } from "./checks.js" */
import {
  bind,
  button,
  choicesOf,
  h,
  openSheet,
  segmented,
  selectField,
  spoken,
  stepper,
  textField,
  toggle,
} from "../../../kit.js";
import { named } from "../../fields.js";
import { glyph, tint, title } from "../moves.js";

const CATEGORIES = ["defensive", "aggressive", "special"];

/** The action under the pointer or the focus. */
let considered = "strike";

/** A button's second line. It is left out of the button's name, so the `title` must say it too.
 * @param {string} words @param {string} [kind] */
export const aside = (words, kind) => h("small", { class: kind, "aria-hidden": true }, words);

/** Each key says why it is barred, or what would follow from it. With nothing to `choose`, the keys rest in place.
 * @param {Scene} scene @param {(action: string) => ReturnType<Check["verdictOn"]>} verdictOn
 * @param {(action: string) => unknown} [choose] */
export function palette(scene, verdictOn, choose) {
  const all = Object.entries(scene.view.game.reference.actions);
  /** @param {typeof all[0]} entry */
  function key([action, { name, cost, hint }]) {
    const { bar, note } = verdictOn(action);
    const said = bar?.brief ?? note;
    const consider = () => (considered = action);
    function onclick() {
      consider();
      return choose?.(action);
    }
    // A barred action still takes a tap, to give its whole reason and the way to the GM.
    return h(
      "button.action",
      {
        type: "button",
        onclick,
        onfocus: consider,
        onmouseenter: consider,
        disabled: !choose,
        class: bar && "barred",
        "data-cost": !said && cost > 1 && cost,
        title: bar?.message ?? [hint, cost > 1 && `It takes ${cost} actions.`, note].filter(Boolean).join(" "),
      },
      !said && glyph(action),
      h("span", name),
      bar && spoken(" (barred)"),
      said && aside(said, "cause"),
    );
  }
  const group = (/** @type {string} */ category) =>
    h(
      "div.actions-of",
      { role: "group", "aria-label": `${category} actions`, class: `as-${category}` },
      all.filter(([, action]) => action.category === category).map(key),
    );
  return h("div.palette", CATEGORIES.map(group));
}

/** An action's row of the matrix, gathered by cell. @param {Scene} scene @param {string} action @returns {Child} */
function matrixRow(scene, action) {
  const { matrix, legend, counts_as } = scene.view.game.reference;
  if (!matrix[action]) {
    return h("p.hint", `A foe meets it as: ${title(scene, counts_as[action] ?? action)}.`);
  }
  const row = Object.entries(matrix[action]);
  const line = (/** @type {string} */ cell) =>
    h(
      "li",
      h("span.cell", { title: legend[cell] }, cell === "—" ? "No effect" : cell),
      h(
        "span",
        row.flatMap(([column, each]) => (each === cell ? title(scene, column) : [])).join(", "),
        h("span.hint", legend[cell]),
      ),
    );
  return h("ul.matrix-row", [...new Set(Object.values(matrix[action]))].map(line));
}

/** Beside the palette, where there is room. @param {Scene} scene */
export function guide(scene) {
  const { name, hint } = scene.view.game.reference.actions[considered];
  return h(
    "div.guide",
    { class: tint(scene, considered) },
    h("div", h("h3.row", glyph(considered), name), h("p", hint), matrixRow(scene, considered)),
  );
}

/** @param {Scene} scene */
export function openGuide(scene) {
  const { actions } = scene.view.game.reference;
  const names = Object.keys(actions).map((key) => /** @type {[string, string]} */ ([key, actions[key].name]));
  openSheet("What beats what", () => [
    selectField("Your action", { value: considered, set: (action) => (considered = action) }, names),
    h("p", actions[considered].hint),
    matrixRow(scene, considered),
  ]);
}

/** @param {Scene} scene */
export function hintLine(scene) {
  const { name, hint } = scene.view.game.reference.actions[considered];
  return h(
    "div.row.hint-line",
    h("p.grow", h("b", `${name}. `), hint),
    button("Against what?", () => openGuide(scene), { kind: "small quiet" }),
  );
}

/** @param {Scene} scene @param {Limits} limits @returns {[string, string][]} */
export const foesOf = (scene, { targets, engaged }) =>
  targets.map((id) => [id, `at ${scene.name(id)}${engaged.includes(id) ? "" : " (not engaged)"}`]);

/** Each tap puts one more point on the move, and a tap at the `most` takes them all off.
 * @param {Scene} scene @param {Move | null | undefined} move @param {number} most @param {(move: Move) => unknown} set */
export function personaButton(scene, move, most, set) {
  const points = move?.persona ?? 0;
  const rolls = move && scene.view.game.reference.actions[move.action].rolls && move.stance !== "aggressive";
  const cannot = !move ? "pick an action" : !rolls ? "no roll" : !most && !points ? "all in use" : "";
  const said = cannot || `${points ? `${points} ` : ""}on ${title(scene, move?.action ?? "")}`;
  const next = () => move && set({ ...move, persona: points < most ? points + 1 : undefined });
  return button([h("b", "Persona"), aside(said)], next, {
    kind: "small two-lines persona",
    disabled: Boolean(cannot),
    "aria-pressed": points > 0,
    title: `Persona: ${said}. It adds dice, and is spent only if the action is rolled.`,
  });
}

/** The fields that this move has, if any.
 * @param {Table} table @param {string} who @param {Limits} limits @param {Move} move @param {(move: Move) => unknown} set
 * @returns {Child} */
export function particulars(table, who, limits, move, set) {
  const { profiles, reference } = table.view.game;
  /** @template {keyof Move} K @param {K} key @param {Move[K]} [usual] @returns {any} */
  const field = (key, usual) => ({
    ...bind(move, key, usual),
    set: (/** @type {any} */ to) => set({ ...move, [key]: to }),
  });
  const draw = { value: move.weapon ?? "", set: (weapon = "") => set({ ...move, weapon, cost: limits.draws[weapon] }) };
  const bare = { bare: true };
  /** @type {[string, string][]} */
  const draws = Object.keys(limits.draws).map((name) => [
    name,
    name === reference.unarmed ? `${name}: put it away` : name,
  ]);
  const say = (/** @type {string} */ label) =>
    textField(label, field("what"), { bare: true, placeholder: label, maxlength: 120 });
  const grip = () =>
    profiles[who].skills.brawling &&
    segmented("Roll", field("ability"), [[undefined, "Best roll"], ...choicesOf(reference.fields.Move.ability)], bare);
  /** @type {Record<string, () => Child>} */
  const forms = {
    change_stance: () => segmented("To stance", field("stance"), reference.stances, bare),
    draw_weapon: () => selectField("Weapon to draw", draw, draws, bare),
    great_strike: () =>
      segmented(
        "Bonus",
        field("bonus", "damage"),
        choicesOf(reference.fields.Move.bonus, { damage: "More damage", va: "Pierce armor" }),
        bare,
      ),
    charge: () => toggle("Tackle: go down with the foe", field("tackle")),
    push: grip,
    lock: grip,
    physical_action: () => say("What do you do?"),
    assess: () => [
      say("What do you look for?"),
      stepper("Actions", field("cost", 1), {
        min: reference.actions.assess.cost,
        max: reference.options.assess_limit,
        bare: true,
      }),
    ],
    command: () => selectField("Ally", field("target"), named(table, limits.allies), bare),
  };
  return forms[move.action]?.();
}
