// Choosing a check: its target and manner, then its pool with sources and odds, then the roll.
/** @import { Child, Command, Commands, Dice, Doc, Modifier, Table, TurnPrompt } from "./types.js" */
import { Answer, bind, button, form, h, icon, notice, openSheet, percent } from "../../kit.js";
import { segmented, selectField, submitButton, skillName, skillOptions, words } from "../../kit.js";
import { weighed } from "../dice.js";
import { modifierFields, skillsOf } from "../forms.js";
import { named, sideOf, standing, talentsOf } from "./people.js";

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

/** @param {Table} table @param {TurnPrompt} prompt @param {string} target @returns {Way[]} */
function weapons(table, prompt, target) {
  const { combatant } = prompt;
  const ready = offered(prompt, "attack").filter(({ command }) => command.target === target);
  const ways = ready.map(({ command, dice }) => {
    const manner = command.second_weapon ? ` and ${command.second_weapon}` : command.auto_fire ? ", auto-fire" : "";
    return { label: command.weapon + manner, command, dice };
  });
  const names = table.view.game.combatants[combatant].items.attack;
  const rest = names.filter((name) => !ways.some(({ label }) => label === name));
  /** @param {string} weapon @returns {Way} */
  const unlisted = (weapon) => ({ label: weapon, command: { type: "attack", combatant, target, weapon } });
  return [...ways, ...rest.map(unlisted)];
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
  const target = targets.includes(draft.target) ? draft.target : (inReach[0] ?? targets[0]);
  if (!target) return [[h("p.muted", "Nobody is left to face."), offer], undefined];
  const ways = (type === "attack" ? weapons : approaches)(table, prompt, target);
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
      submitButton("Add it"),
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
  const upgrade = () => table.send({ type: "story_point", combatant });
  const removable = modifiers.map(({ name }, place) =>
    button(name, () => modifiers.splice(place, 1), { kind: "small", icon: "close", "aria-label": `Remove ${name}` }),
  );
  return h(
    "div.wrap",
    removable,
    button("Modifier", () => openModifier(table, combatant, modifiers), { kind: "small", icon: "plus" }),
    detail?.story_point && isOwn && button("Story point", upgrade, { kind: "small", icon: "star" }),
  );
}

/** @param {Way} way */
function rollLabel({ label, command }) {
  if (command.type === "attack") return `Attack with ${label}`;
  if (command.type === "stunt") return "Try the stunt";
  return command.type === "argue" && command.motivation
    ? `Roll ${label} on their ${command.motivation}`
    : `Roll ${label}`;
}

/** By combatant, the server's answer about a pool that the prompt does not hold. @type {Map<string, Answer<Dice>>} */
const weighings = new Map();

/** @param {Table} table @param {TurnPrompt} prompt @returns {Child} */
export function checkPanel(table, prompt) {
  const { id, combatant } = prompt;
  /** The target and the weapon outlast the prompt, since an Aim comes between choosing and rolling. @type {Doc} */
  const draft = table.draft(`check:${combatant}`, () => ({ modifiers: [] }));
  const [fields, way] = choosing(table, prompt, draft);
  if (!way) return h("div.stack.st-choosing", fields);

  const { modifiers } = draft;
  const command = { ...way.command, ...(modifiers.length > 0 && { modifiers }) };
  const question = [table.view.encounter, table.seq, command];
  function weigh() {
    const answer = weighings.get(combatant) ?? new Answer();
    weighings.set(combatant, answer);
    answer.refresh(question, () => table.ask({ type: "weigh", prompt: id, command }));
  }
  const ready = modifiers.length ? undefined : way.dice;
  const answer = ready ? undefined : weighings.get(combatant);
  const busy = !ready && (!answer?.isTo(question) || answer.busy);
  const refused = !busy && answer?.error;
  const dice = refused ? undefined : (ready ?? answer?.value);
  const pool = refused
    ? notice("warn", refused)
    : h("div", { "aria-busy": busy }, dice ? weighed(dice) : h("p.muted", "One moment…"));

  const roll = async () => (await table.send(command, { prompt: id })) && (draft.modifiers = []);
  // What the rules refuse can still be sent, since the refusal is the way to ask the GM.
  const rollButton = button(rollLabel(way), roll, {
    kind: refused ? "wide" : "primary wide",
    icon: "dice",
    "data-odds": dice && percent(dice.odds.success),
    disabled: table.busy(id),
  });
  return [
    h("div.stack.st-choosing", fields),
    h(
      "div.stack.st-weighing",
      { updated: !ready && weigh },
      pool,
      extras(table, prompt, modifiers),
      h("div", { class: !refused && "st-roll" }, rollButton),
    ),
  ];
}
