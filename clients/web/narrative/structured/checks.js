// Choosing a check: its target and manner, then its pool with sources and odds, then the roll.
/** @import { Child, Command, Dice, Doc, Modifier, Table, TurnPrompt } from "./types.js" */
import { Awaited, bind, button, form, h, icon, notice, openSheet, percent } from "../../kit.js";
import { segmented, selectField, submitButton, words } from "../../kit.js";
import { weighed } from "../dice.js";
import { modifierFields } from "../forms.js";
import { named, sideOf, standing, talentsOf } from "./people.js";

/** @type {[number, string][]} */
const DIFFICULTIES = ["Simple", "Easy", "Average", "Hard", "Daunting", "Formidable"].map((name, dice) => [
  dice,
  `${name} (${dice})`,
]);

/** @typedef {{ label: string, command: Command, dice?: Dice }} Way */

/** @param {TurnPrompt} prompt @param {string} type @returns {(Way & { dice: Dice })[]} */
function offered({ detail, choices = [] }, type) {
  const all = (detail?.checks ?? []).map((dice) => ({ ...choices[dice.choice], dice }));
  return all.filter(({ command }) => command.type === type);
}

/** @type {Map<string, { asked: string, answer: Awaited<Dice> }>} */
const weighings = new Map();

/** The server works out any pool that the prompt does not hold. @param {Table} table @param {TurnPrompt} prompt @param {Command} command */
function weigh(table, prompt, command) {
  const asked = JSON.stringify([table.view.encounter, table.seq, command]);
  const last = weighings.get(prompt.combatant);
  const answer = last?.answer ?? new Awaited();
  if (last?.asked !== asked) answer.run(table.ask({ type: "weigh", prompt: prompt.id, command }));
  weighings.set(prompt.combatant, { asked, answer });
  return answer;
}

/** @param {Table} table @param {string[]} ids @param {Doc} draft @param {string} chosen @param {Record<string, string>} bands
 * @param {Child} more */
function targetPicker(table, ids, draft, chosen, bands, more) {
  return h(
    "div.st-targets",
    { role: "group", "aria-label": "Target" },
    named(table, ids).map(([id, name]) =>
      h(
        "button",
        { type: "button", key: id, "aria-pressed": id === chosen, onclick: () => (draft.target = id) },
        id in table.view.game.vehicles ? icon("target") : table.crest(id),
        h("span.grow", h("b", name), bands[id] && h("span.hint", bands[id])),
      ),
    ),
    more,
  );
}

/** @param {Table} table @param {string} combatant @param {string} target @param {Way[]} ready @returns {Way[]} */
function weapons(table, combatant, target, ready) {
  const { combatants, vehicles } = table.view.game;
  const { sheet, held } = combatants[combatant];
  const ways = ready.map(({ command, dice }) => {
    const manner = command.second_weapon ? ` and ${command.second_weapon}` : command.auto_fire ? ", auto-fire" : "";
    return { label: command.weapon + manner, command, dice };
  });
  const mounted = Object.values(vehicles).flatMap((each) =>
    each.sheet.aboard.includes(combatant) ? each.sheet.weapons : [],
  );
  /** @type {string[]} */
  const names = [...sheet.weapons, ...mounted].map(({ name }) => name);
  const rest = (names.length ? names : ["Unarmed"])
    .filter((name) => !ways.some(({ label }) => label === name))
    .sort((one, other) => Number(held.includes(other)) - Number(held.includes(one)));
  return [
    ...ways,
    ...rest.map((weapon) => ({ label: weapon, command: { type: "attack", combatant, target, weapon } })),
  ];
}

/** @param {Table} table @param {string} combatant @param {string} target @param {Way[]} ready @returns {Way[]} */
function approaches(table, combatant, target, ready) {
  return Object.keys(table.view.game.reference.opposed_by).map((skill) => ({
    command: { type: "argue", combatant, target, skill },
    ...ready.find(({ command }) => command.skill === skill),
    label: words(skill),
  }));
}

/** An attack or an argument. @param {Table} table @param {TurnPrompt} prompt @param {Doc} draft @param {string} type
 * @returns {[Child, Way | undefined]} */
function against(table, prompt, draft, type) {
  const { combatant } = prompt;
  const ready = offered(prompt, type);
  const others = standing(table, combatant);
  const allies = others.filter((id) => sideOf(table, id) === sideOf(table, combatant));
  const foes = others.filter((id) => !allies.includes(id));
  /** @type {string[]} */
  const inReach = ready.map(({ command }) => command.target);
  // An ally is a target for this prompt alone, so that no later roll goes at them by habit.
  const turned = draft.turned === prompt.id;
  const targets = [...new Set([...foes, ...inReach, ...(turned ? allies : [])])];
  const offer =
    !turned && allies.length > 0 && button("An ally…", () => (draft.turned = prompt.id), { kind: "small quiet" });
  const target = targets.includes(draft.target) ? draft.target : (inReach[0] ?? targets[0]);
  if (!target) return [[h("p.muted", "Nobody is left to face."), offer], undefined];
  const theirs = ready.filter(({ command }) => command.target === target);
  const ways = (type === "attack" ? weapons : approaches)(table, combatant, target, theirs);
  const likeliest = ways.toSorted((one, other) => (other.dice?.odds.success ?? 0) - (one.dice?.odds.success ?? 0))[0];
  const way = ways.find(({ label }) => label === draft.way) ?? (type === "attack" ? ways[0] : likeliest);
  /** @type {[string, string][]} */
  const labels = ways.map(({ label, dice }) => [label, dice ? `${label} ${percent(dice.odds.success)}` : label]);
  const fields = [
    targetPicker(table, targets, draft, target, table.view.game.ranges[combatant] ?? {}, offer),
    ways.length > 1 &&
      segmented(
        type === "attack" ? "Weapon" : "Approach",
        { value: way.label, set: (to) => (draft.way = to) },
        labels,
        {
          bare: true,
        },
      ),
  ];
  return [fields, way];
}

/** The fields of a skill check, which an improvised one has too.
 * @param {Table} table @param {string} combatant @param {Doc} draft @returns {[Child, Doc]} */
export function skillCheck(table, combatant, draft) {
  const { combatants, reference } = table.view.game;
  const { pools, sheet } = combatants[combatant];
  const listed = Object.keys(reference.skills).sort();
  const skills = [...new Set([...Object.keys(pools), ...Object.keys(sheet.skill_characteristics), ...listed])];
  const others = standing(table, combatant);
  const { skill = skills[0], difficulty = 2, against = reference.opposed_by[skill] ?? skill } = draft;
  const opponent = others.includes(draft.opponent) ? draft.opponent : "";
  const fields = h(
    "div.wrap.fields",
    selectField(
      "Skill",
      { value: skill, set: (to) => Object.assign(draft, { skill: to, against: undefined }) },
      skills,
    ),
    selectField("Opposed by", { value: opponent, set: (to) => (draft.opponent = to) }, [
      ["", "Nobody"],
      ...named(table, others),
    ]),
    opponent
      ? selectField("Their skill", bind(draft, "against", against), [...new Set([...listed, against])])
      : selectField("Difficulty", bind(draft, "difficulty", 2), DIFFICULTIES),
  );
  return [fields, { combatant, skill, ...(opponent ? { target: opponent, against } : { difficulty }) }];
}

/** @param {Table} table @param {string} combatant @param {Modifier[]} modifiers */
function openModifier(table, combatant, modifiers) {
  const modifier = { name: "" };
  const names = talentsOf(table.view.game.combatants[combatant].sheet);
  openSheet("A modifier on this check", (close) =>
    form(
      () => (modifiers.push(modifier), close()),
      h("p.muted", "A talent, a quality or a circumstance. The log shows it by its name."),
      modifierFields(modifier, { lasting: false, names }),
      submitButton("Add it"),
    ),
  );
}

/** @param {Table} table @param {TurnPrompt} prompt @returns {Child} */
export function checkPanel(table, prompt) {
  const { combatant } = prompt;
  const { kind, story_points, combatants } = table.view.game;
  /** The target and the weapon outlast the prompt, since an Aim comes between choosing and rolling. @type {Doc} */
  const draft = table.draft(`check:${combatant}`, () => ({ modifiers: [] }));
  const [stunt] = offered(prompt, "stunt");
  const free = prompt.kind === "free_attack";
  const types = [
    { combat: "attack", driving: "attack", debate: "argue", plain: "" }[kind],
    stunt && "stunt",
    !free && "check",
  ].flatMap((each) => each || []);
  const usual = stunt && !offered(prompt, types[0]).length ? "stunt" : types[0];
  const type = types.includes(draft.type) ? draft.type : usual;
  /** @type {[Child, Way | undefined]} */
  let [fields, way] = [null, stunt];
  if (type === "check") {
    const [drawn, check] = skillCheck(table, combatant, draft);
    [fields, way] = [drawn, { label: words(check.skill), command: { type, ...check } }];
  } else if (type !== "stunt") [fields, way] = against(table, prompt, draft, type);

  /** @type {Modifier[]} */
  const modifiers = draft.modifiers;
  /** @type {[string, string][]} */
  const tabs = types.map((each) => [each, each === "check" ? "Skill check" : words(each)]);
  const head = [
    tabs.length > 1 &&
      segmented("Kind of check", { value: type, set: (to) => (draft.type = to) }, tabs, { bare: true }),
    fields,
  ];
  if (!way) return h("div.stack.st-choosing", head);
  const command = { ...way.command, modifiers };
  const roll = async () => (await table.send(command, { prompt: prompt.id })) && (draft.modifiers = []);
  const points = combatants[combatant].sheet.control === "player" ? story_points.players : story_points.gm;
  const spendsOwn = table.view.control[combatant] === table.seat && !combatants[combatant].effects.story_point;
  const upgrade = () => table.send({ type: "story_point", combatant });
  const motivation = way.command.motivation;
  const verb = { attack: `Attack with ${way.label}`, stunt: "Try the stunt" }[/** @type {string} */ (type)];
  const known = !modifiers.length && way.dice;
  const answer = known ? null : weigh(table, prompt, command);
  // What the rules refuse can still be sent, since the refusal is the way to ask the GM.
  const refused = answer?.error;
  const odds = refused ? undefined : (known || answer?.value)?.odds;
  const pool = known
    ? weighed(known)
    : refused
      ? notice("warn", refused)
      : h("div", { "aria-busy": answer?.busy }, answer?.show(weighed));
  const extras = h(
    "div.wrap",
    modifiers.map(({ name }, place) =>
      button(name, () => modifiers.splice(place, 1), {
        kind: "small",
        icon: "close",
        "aria-label": `Remove ${name}`,
      }),
    ),
    button("Modifier", () => openModifier(table, combatant, modifiers), { kind: "small", icon: "plus" }),
    points > 0 && spendsOwn && button("Story point", upgrade, { kind: "small", icon: "star" }),
  );
  const rolling = h(
    "div",
    { class: !refused && "st-roll" },
    button(verb ?? `Roll ${way.label}${motivation ? ` on their ${motivation}` : ""}`, roll, {
      kind: refused ? "wide" : "primary wide",
      icon: "dice",
      "data-odds": odds && percent(odds.success),
      disabled: table.busy(prompt.id),
    }),
  );
  return [h("div.stack.st-choosing", head), h("div.stack.st-weighing", pool, extras, rolling)];
}
