// A combatant's card on the board, and their whole sheet behind it.
/** @import { Card, Child, Command, Doc, Scene, Table } from "./types.js" */
import {
  bind,
  button,
  chip,
  h,
  iconButton,
  meter,
  openSheet,
  selectField,
  textField,
  upkeepButtons,
  Vetting,
  skillName,
  words,
} from "../../kit.js";
import { pool } from "../dice.js";
import { filledIn, modifierDoes } from "../forms.js";

/** @type {Record<string, string>} */
const OUT = { wounds: "Down", strain: "Collapsed", gave_in: "Gave in", dead: "Dead" };

/** The combatants that this seat plays, in sight. @param {Scene} scene */
export const own = ({ view, seat }) => Object.keys(view.control).filter((id) => view.control[id] === seat);

/** Everyone who is neither out nor hidden, but for this one. @param {Scene} scene @param {string} [but] */
export function standing({ view }, but) {
  return Object.keys(view.names).filter((id) => id !== but && !view.game.combatants[id].out);
}

/** @param {Scene} scene @param {string} id */
export const sideOf = (scene, id) => /** @type {string} */ (scene.view.game.combatants[id]?.sheet.side);

/** @param {Scene} scene @param {string[]} ids @returns {[string, string][]} */
export const named = (scene, ids) => ids.map((id) => [id, scene.view.game.vehicles[id]?.sheet.name ?? scene.name(id)]);

/** To foes and allies alike. @param {Scene} scene @param {string} id */
export const rangesFrom = ({ view: { game } }, id) => ({ ...game.ranges[id], ...game.ally_ranges[id] });

/** A name that nobody and nothing else on the board has. @param {Scene} scene @param {string} id */
export function boardName(scene, id) {
  const { combatants, vehicles } = scene.view.game;
  const all = { ...combatants, ...vehicles };
  const { name } = all[id].sheet;
  const namesakes = Object.keys(all).filter((each) => all[each].sheet.name === name);
  const kindOf = (/** @type {string} */ each) =>
    each in vehicles ? "vehicle" : combatants[each].hidden ? "hidden" : "";
  const alike = namesakes.filter((each) => kindOf(each) === kindOf(id));
  const marks = [alike.length < namesakes.length && kindOf(id), alike.length > 1 && alike.indexOf(id) + 1].filter(
    Boolean,
  );
  return marks.length ? `${name} (${marks.join(" ")})` : name;
}

/** What a sheet has only as text, which can be named as a modifier. @param {Doc} sheet @returns {string[]} */
export const talentsOf = (sheet) => sheet.talents.slice(0, 12);

/** @param {Card} card @param {boolean} debate */
function meters({ wounds, wound_threshold, strain, strain_threshold }, debate) {
  const hurt = meter("Wounds", wounds, wound_threshold);
  if (strain_threshold === null) return debate ? meter("Strain, as wounds", wounds, wound_threshold, "warn") : hurt;
  return [(!debate || wounds > 0) && hurt, meter("Strain", strain, strain_threshold, "warn")];
}

/** @param {Card} card */
function minionCount({ sheet, standing }) {
  const each = Array.from({ length: sheet.count }, (_, place) => h("i", { class: place >= standing && "st-fallen" }));
  return h("span.st-heads", sheet.count <= 10 && each, `${standing} of ${sheet.count} stand`);
}

/** @param {Scene} scene @param {string} id */
function marks(scene, id) {
  const card = scene.view.game.combatants[id];
  const engaged = card.engaged.filter((other) => standing(scene).includes(other)).map((other) => scene.name(other));
  const injuries = Object.values(card.injuries).map(({ name }) => name);
  const effects = new Set(Object.values(card.effects).map(({ name }) => name));
  return [
    card.out && chip(OUT[card.out], "bad", "close"),
    card.hidden && chip("Hidden", "", "hidden"),
    card.compromising && !card.out && chip("Will compromise", "warn", "flag"),
    card.prone && chip("Prone", "", "down"),
    card.riding && chip(`Riding ${card.riding}`),
    engaged.length > 0 && !card.out && chip(`With ${engaged.join(", ")}`, "accent", "sword"),
    injuries.map((name) => chip(name, "bad", "drop")),
    [...effects].filter((name) => !injuries.includes(name)).map((name) => chip(name, "warn")),
  ];
}

/** @param {Scene} scene @param {string} id */
function motivations(scene, id) {
  const secrets = scene.view.you.secrets[id]?.motivations ?? {};
  const rows = Object.entries(scene.view.game.combatants[id].motivations).map(([facet, known]) => [
    h("dt", words(facet)),
    h(
      "dd",
      known ? h("b", known) : h("span.muted", secrets[facet] ? `${secrets[facet]} (not uncovered)` : "Not uncovered"),
    ),
  ]);
  return rows.length > 0 && h("dl.st-facts", rows);
}

/** @param {Scene} scene @param {string} id */
export function combatantCard(scene, id) {
  const { game } = scene.view;
  const card = game.combatants[id];
  const { sheet } = card;
  const debate = game.kind === "debate";
  const acting = game.turn?.combatant === id && !scene.view.ending;
  const about = debate
    ? [sheet.crowd > 1 && `A crowd of ${sheet.crowd}`]
    : [`Soak ${card.soak}`, `Defense ${card.melee_defense}/${card.ranged_defense}`, ...card.held];
  const state = acting
    ? "Acting"
    : card.acted && !card.out && !scene.view.ending && (card.arriving ? "Next round" : "Acted");
  return h(
    "li.card.st-person",
    { key: id, "data-person": id, class: [`side-${scene.side(id) % 4}`, acting && "st-acting", card.out && "st-out"] },
    h(
      "div.row",
      h(
        "button.st-name",
        { type: "button", onclick: () => openCombatant(scene, id) },
        scene.crest(id),
        h("span.grow", h("strong", boardName(scene, id)), h("span.hint.clipped", about.filter(Boolean).join(" · "))),
      ),
      state && chip(state, acting ? "accent" : "", acting ? "play" : card.arriving ? "clock" : "check"),
      scene.live?.gm &&
        iconButton("scales", `Rule on ${boardName(scene, id)}`, () => scene.live?.manage(id), { kind: "quiet small" }),
    ),
    h("div.st-meters", meters(card, debate)),
    h("div.wrap.st-marks", sheet.tier === "minion" && minionCount(card), marks(scene, id)),
    debate && motivations(scene, id),
  );
}

/** @param {string} title @param {[Child, Child][]} rows */
function section(title, rows) {
  const items = rows.map(([name, about]) => h("li", h("strong", name), h("span.hint", about)));
  return rows.length > 0 && h("section", h("h3.eyebrow", title), h("ul.rows", items));
}

/** @param {Card} card @param {Doc} weapon */
function weaponLine(card, { name, skill, damage, critical, range, qualities = [] }) {
  const use = card.uses[name] ?? {};
  const state = [card.held.includes(name) && "in hand", use.empty && "empty", use.damaged && "damaged"].filter(Boolean);
  const figures = [
    skillName(skill),
    `damage ${damage}`,
    critical && `critical ${critical}`,
    `${range} range`,
    ...qualities,
  ];
  return /** @type {[Child, Child]} */ ([[name, ...state].join(", "), figures.filter(Boolean).join(" · ")]);
}

/** What a seat can do for or against this combatant at any time. @param {Table} table @param {string} id
 * @param {Vetting} vetting */
function freeActs(table, id, vetting) {
  const { view } = table;
  const mine = own(table);
  const spender = mine.includes(id) ? id : mine.find((each) => sideOf(table, each) !== sideOf(table, id));
  if (view.status !== "playing" || !spender || !(id in view.names)) return null;
  const at = `point-${id}`;
  /** @returns {Command} */
  const command = () => ({ type: "story_point", combatant: spender, target: id });
  const spend = () => table.send(command(), { at });
  const barred = vetting.notice(spender);
  return [
    h(
      "div.choices",
      button(
        spender === id ? "Story point: upgrade the next check" : "Story point: make their next check harder",
        spend,
        {
          icon: "star",
          kind: barred ? "barred" : "",
          disabled: table.busy(at),
          updated: () => vetting.ask(spender, command),
        },
      ),
      spender === id && button("Incidental", () => table.use(incidental(table, id))),
    ),
    table.refusal(at) || barred,
  ];
}

/** @param {Table} table @param {string} combatant @returns {import("./types.js").Tool} */
export function incidental(table, combatant) {
  const { held } = table.view.game.combatants[combatant];
  return {
    label: "Incidental",
    hint: "Speak, look about, gesture or drop something. It is free.",
    verb: "Do it",
    initial: () => ({ text: "", drop: "" }),
    form: (draft) => [
      textField("What you do", bind(draft, "text"), { maxlength: 2000 }),
      held.length > 0 && selectField("Drop", bind(draft, "drop"), [["", "Nothing"], ...held]),
    ],
    command: (draft) => ({ type: "incidental", combatant, ...filledIn(draft) }),
  };
}

/** @param {Scene} scene @param {string} id */
function openCombatant(scene, id) {
  const vetting = scene.live && new Vetting(scene.live);
  openSheet(scene.name(id), () => {
    const card = scene.view.game.combatants[id];
    if (!card) return h("p.muted", "They have left.");
    const { sheet } = card;
    const figures = Object.entries(sheet.characteristics).map(([name, rating]) =>
      h("div", h("dt", words(name)), h("dd", rating)),
    );
    const skills = Object.entries(card.pools).map(([skill, letters]) =>
      h("li.spread", skillName(skill), pool(letters)),
    );
    const texts = /** @type {[string, string][]} */ ([
      ["Talents", sheet.talents.join(", ")],
      ["Gear", sheet.gear.join(", ")],
      [sheet.control === "gm" ? "The GM's notes" : "Notes", sheet.notes],
    ]);
    return [
      upkeepButtons(scene, id),
      h("div.st-meters", meters(card, false)),
      h("dl.st-characteristics", figures),
      h(
        "p.muted",
        `${words(sheet.tier)} · soak ${card.soak} · defense ${card.melee_defense} melee, ${card.ranged_defense} ranged`,
      ),
      scene.live && vetting && freeActs(scene.live, id, vetting),
      section(
        "In effect",
        Object.values(card.effects).map(({ name, does, lasts, lasts_acting_twice }) => [
          name,
          [does, lasts_acting_twice || lasts].filter(Boolean).join(" · "),
        ]),
      ),
      section(
        "Critical injuries",
        Object.values(card.injuries).map(({ name, roll, severity }) => [name, `${words(severity)} (${roll})`]),
      ),
      section(
        "Weapons",
        sheet.weapons.map((weapon) => weaponLine(card, weapon)),
      ),
      section(
        "Abilities",
        sheet.abilities.map((ability) => [ability.name, abilityDoes(card, ability)]),
      ),
      skills.length > 0 && h("section", h("h3.eyebrow", "Skills"), h("ul.rows", skills)),
      motivations(scene, id),
      section(
        "As text",
        texts.filter(([, text]) => text),
      ),
    ];
  });
}

/** @param {Card} card @param {Doc} ability */
export function abilityDoes(card, { name, cost, strain, uses, effects, condition, ...rest }) {
  return [
    { action: "An action", maneuver: "A maneuver", nothing: "Free" }[/** @type {string} */ (cost)],
    strain && `${strain} strain`,
    uses && `${uses - (card.uses[name]?.times ?? 0)} of ${uses} left`,
    ...effects.map(modifierDoes),
    condition,
    rest.grants_action && "another action",
    rest.heals_wounds && `heals ${rest.heals_wounds} wounds`,
    rest.heals_strain && `heals ${rest.heals_strain} strain`,
  ]
    .filter(Boolean)
    .join(" · ");
}
