// Choosing a check: its target and manner, then its pool with sources and odds, then the roll.
/** @import { Child, Command, Commands, Dice, Doc, Modifier, Table, TurnPrompt } from "../types.js" */
import { bind, button, form, h, icon, openSheet, percent } from "../../../kit.js";
import { segmented, selectField, submitButton, skillName, skillOptions, words } from "../../../kit.js";
import { weighed } from "../../dice.js";
import { modifierDoes, modifierFields, skillsOf } from "../../forms.js";
import { named, rangesFrom, sideOf, standing, talentsOf } from "../people.js";
import { turnDraft, weighing } from "./draft.js";
import { approachButton } from "./maneuvers.js";
import { lastAgainstAFoe } from "./result.js";

const MOST_MODIFIERS = 8;
const TOO_FAR = ["not_engaged", "out_of_range"];

/** One way to make a check. @template [C=Command] @typedef {{ label: string, command: C, dice?: Dice }} Way */

/** The ready checks of one type.
 * @template {keyof Commands} K @param {TurnPrompt} prompt @param {K} type @returns {Way<Commands[K]>[]} */
function offered({ detail, choices = [] }, type) {
  const all = (detail?.checks ?? []).map((dice) => ({ ...choices[dice.choice], dice }));
  return /** @type {Way<any>[]} */ (all.filter(({ command }) => command.type === type));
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

/** @param {{ weapon?: string, second_weapon?: string, auto_fire?: boolean }} attack */
const armsOf = ({ weapon, second_weapon, auto_fire }) =>
  weapon + (second_weapon ? ` and ${second_weapon}` : auto_fire ? ", auto-fire" : "");

/** The ready ones come first. The rest are weighed when they are chosen.
 * @param {Table} table @param {TurnPrompt} prompt @param {string} target @returns {Way[]} */
function weapons(table, prompt, target) {
  const { combatant } = prompt;
  const ready = offered(prompt, "attack");
  /** @type {Omit<Way<Commands["attack"]>, "label">[]} */
  const all = [
    ...ready.filter(({ command }) => command.target === target),
    ...ready.map(({ command }) => ({ command: { ...command, target } })),
  ];
  for (const weapon of table.view.game.combatants[combatant].items.attack) {
    all.push({ command: { type: "attack", combatant, target, weapon } });
  }
  const ways = all.map((way) => ({ ...way, label: armsOf(way.command) }));
  return ways.filter((way) => way === ways.find(({ label }) => label === way.label));
}

/** @param {Table} table @param {TurnPrompt} prompt @param {string} target @returns {Way[]} */
function approaches(table, prompt, target) {
  const { combatant } = prompt;
  const ready = offered(prompt, "argue").filter(({ command }) => command.target === target);
  return Object.keys(table.view.game.reference.opposed_by).map((skill) => ({
    command: { type: "argue", combatant, target, skill },
    ...ready.find(({ command }) => command.skill === skill),
    label: skillName(skill),
  }));
}

/** An attack or an argument. @param {Table} table @param {TurnPrompt} prompt @param {Doc} draft @param {"attack" | "argue"} type
 * @returns {[Child, Way | undefined]} */
function against(table, prompt, draft, type) {
  const { combatant } = prompt;
  const ready = offered(prompt, type);
  const others = standing(table, combatant);
  const allies = others.filter((id) => sideOf(table, id) === sideOf(table, combatant));
  const foes = others.filter((id) => !allies.includes(id));
  const inReach = ready.map(({ command }) => command.target);
  // An ally is a target for this prompt alone, so that no later roll goes at them by habit.
  const alliesToo = draft.turned === prompt.id;
  const targets = [...new Set([...foes, ...inReach, ...(alliesToo ? allies : [])])];
  const offer =
    !alliesToo && allies.length > 0 && button("An ally…", () => (draft.turned = prompt.id), { kind: "small quiet" });
  // A turn starts where their last one left off, if that can be done again.
  const last = lastAgainstAFoe(table, combatant);
  const nearest = prompt.detail?.approaches?.[0]?.[0];
  const usual = inReach.find((id) => id === last?.target) ?? inReach[0] ?? nearest ?? targets[0];
  const target = targets.includes(draft.target) ? draft.target : usual;
  if (!target) return [[h("p.muted", "Nobody is left to face."), offer], undefined];
  const ways = (type === "attack" ? weapons : approaches)(table, prompt, target);
  const likeliest = ways.toSorted((one, other) => (other.dice?.odds.success ?? 0) - (one.dice?.odds.success ?? 0))[0];
  const lastWay = last && (last.weapon ? armsOf(last) : skillName(last.skill));
  const way =
    ways.find(({ label }) => label === draft.way) ??
    ways.find(({ label, dice }) => dice && label === lastWay) ??
    (type === "attack" ? ways[0] : likeliest);
  /** @type {[string, string][]} */
  const labels = ways.map(({ label, dice }) => [label, dice ? `${label} ${percent(dice.odds.success)}` : label]);
  const fields = [
    targetPicker(table, targets, draft, target, rangesFrom(table, combatant), offer),
    ways.length > 1 &&
      segmented(
        type === "attack" ? "Weapon" : "Approach",
        { value: way.label, set: (to) => (draft.way = to) },
        labels,
        { bare: true },
      ),
  ];
  return [fields, way];
}

/** The fields of a skill check, which an improvised one has too.
 * @param {Table} table @param {string} combatant @param {Doc} draft @returns {[Child, Omit<Commands["check"], "type">]} */
export function skillCheck(table, combatant, draft) {
  const { combatants, reference } = table.view.game;
  const { pools, sheet } = combatants[combatant];
  const listed = skillsOf(reference);
  const skills = [...new Set([...Object.keys(pools), ...Object.keys(sheet.skill_characteristics), ...listed])];
  const others = standing(table, combatant);
  const { skill = skills[0], difficulty = reference.fields.Check.difficulty.default } = draft;
  const { against = reference.usually_opposed_by[skill] ?? skill } = draft;
  const opponent = others.includes(draft.opponent) ? draft.opponent : "";
  /** @type {[number, string][]} */
  const difficulties = reference.difficulties.map((name, dice) => [dice, `${name} (${dice})`]);
  const fields = h(
    "div.wrap.fields",
    selectField(
      "Skill",
      { value: skill, set: (to) => Object.assign(draft, { skill: to, against: undefined }) },
      skillOptions(skills),
    ),
    selectField("Opposed by", { value: opponent, set: (to) => (draft.opponent = to) }, [
      ["", "Nobody"],
      ...named(table, others),
    ]),
    opponent
      ? selectField("Their skill", bind(draft, "against", against), skillOptions([...new Set([...listed, against])]))
      : selectField("Difficulty", bind(draft, "difficulty", difficulty), difficulties),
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
      modifierFields(table.view.game.reference, modifier, { lasting: false, names }),
      modifierDoes(modifier) ? submitButton("Add it") : submitButton("Choose what it changes", { disabled: true }),
    ),
  );
}

/** The tabs and fields that choose a check, and the check that they now come to.
 * @param {Table} table @param {TurnPrompt} prompt @param {Doc} draft @returns {[Child, Way | undefined]} */
function choosing(table, prompt, draft) {
  const { kind, reference } = table.view.game;
  const [stunt] = offered(prompt, "stunt");
  const hostile = reference.against_a_foe[kind];
  const types = [hostile, stunt && "stunt", prompt.kind !== "free_attack" && "check"].flatMap((each) => each || []);
  const usual = stunt && !(hostile && offered(prompt, hostile).length) ? "stunt" : types[0];
  const type = types.includes(draft.type) ? draft.type : usual;
  /** @type {[string, string][]} */
  const labels = types.map((each) => [each, each === "check" ? "Skill check" : words(each)]);
  const chosen = { value: type, set: (/** @type {string} */ to) => (draft.type = to) };
  const tabs = types.length > 1 && segmented("Kind of check", chosen, labels, { bare: true });
  if (type === "stunt") return [[tabs], stunt];
  if (type === "check") {
    const [fields, check] = skillCheck(table, prompt.combatant, draft);
    return [[tabs, fields], { label: skillName(check.skill), command: { type, ...check } }];
  }
  const [fields, way] = against(table, prompt, draft, type);
  return [[tabs, fields], way];
}

/** @param {Table} table @param {TurnPrompt} prompt @param {Modifier[]} modifiers */
function extras(table, { combatant, detail }, modifiers) {
  const isOwn = table.view.control[combatant] === table.seat;
  const at = `point-${combatant}`;
  const upgrade = () => table.send({ type: "story_point", combatant }, { at });
  return [
    h(
      "div.wrap",
      modifiers.length < MOST_MODIFIERS &&
        button("Modifier", () => openModifier(table, combatant, modifiers), { kind: "small", icon: "plus" }),
      detail?.story_point &&
        isOwn &&
        button("Story point", upgrade, { kind: "small", icon: "star", disabled: table.busy(at) }),
    ),
    table.refusal(at),
  ];
}

/** @param {Modifier[]} modifiers */
function removable(modifiers) {
  const buttons = modifiers.map(({ name }, place) =>
    button(name, () => modifiers.splice(place, 1), { kind: "small", icon: "close", "aria-label": `Remove ${name}` }),
  );
  return buttons.length > 0 && h("div.wrap", { role: "group", "aria-label": "Modifiers" }, buttons);
}

/** @param {Table} table @param {Way} way */
function rollLabel(table, { label, command }) {
  if (command.type === "stunt") return "Try the stunt";
  const whom = "target" in command && command.target && named(table, [command.target])[0][1];
  if (command.type === "attack") return `Attack ${whom} with ${label}`;
  if (command.type !== "argue") return whom ? `Roll ${label} against ${whom}` : `Roll ${label}`;
  return `Roll ${label} on ${whom}${command.motivation ? `, playing on their ${command.motivation}` : ""}`;
}

/** The three parts of a check, which a card lays out: what is chosen, the dice that it comes to, and its button.
 * @param {Table} table @param {TurnPrompt} prompt @returns {{ fields: Child, pool?: Child, roll?: Child, target?: string }} */
export function checkParts(table, prompt) {
  const draft = turnDraft(table, prompt);
  const [fields, way] = choosing(table, prompt, draft);
  if (!way) return { fields };

  const { modifiers } = draft;
  const command = { ...way.command, ...(modifiers.length > 0 && { modifiers }) };
  const done = () => (draft.modifiers = []);
  const ready = modifiers.length ? undefined : way.dice;
  const asked = ready ? undefined : weighing(table, prompt, command, done);
  const isLegal = !asked || asked.isLegal;
  /** @type {Dice | undefined} */
  const dice = ready ?? asked?.shown;
  const maySend = !asked || asked.maySend;
  const target = way.command.type === "attack" ? way.command.target : undefined;
  const isTooFar = !maySend && TOO_FAR.includes(asked.code ?? "");
  const remedy = isTooFar ? approachButton(table, prompt, target) : undefined;
  return {
    target,
    fields: [fields, removable(modifiers), asked?.notice?.()],
    pool: h(
      "div.stack.st-weighing",
      { updated: asked?.updated },
      !asked?.notice && h("div", { "aria-busy": !isLegal }, dice ? weighed(dice) : h("p.muted", "One moment…")),
      extras(table, prompt, modifiers),
    ),
    roll:
      remedy ??
      button(h("span", rollLabel(table, way)), () => table.send(command, { prompt: prompt.id, done }), {
        key: "roll",
        kind: "primary st-roll",
        "data-odds": isLegal && dice && percent(dice.odds.success),
        disabled: !maySend || table.busy(prompt.id),
      }),
  };
}
