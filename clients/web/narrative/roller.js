// Free rolls with the narrative dice: the form, and spending their symbols.
/** @import { RollDraft, Roller } from "../types.js" */
/** @import { Child, Dice, Line, Purse, Table } from "./structured/types.js" */
import { bind, button, card, fold, form, h, percent, segmented, selectField, stepper } from "../kit.js";
import { notice, skillOptions, submitButton, textField, toggle, words } from "../kit.js";
import { die, pool, tally, weighed as withSources } from "./dice.js";
import { possessive, skillsOf } from "./forms.js";

/** @type {Record<string, number>} */
const USUAL_POOL = { g: 2, p: 2 };
const AVERAGE = 2;
const EXTRAS = ["boost", "setback", "upgrade", "upgrade_difficulty"];
/** @type {Record<string, string>} */
const DOWN = { wounds: "incapacitated by wounds", strain: "incapacitated by strain", dead: "dead" };
const RARE = { advantage: "triumph", threat: "despair" };

/** @param {Table} table @param {string} who */
function abilities(table, who) {
  const { combatants, reference } = table.view.game;
  const { pools, sheet } = combatants[who];
  const bestFirst = Object.keys(pools).sort((one, other) => (sheet.skills[other] ?? 0) - (sheet.skills[one] ?? 0));
  const keys = new Set([...bestFirst, ...Object.keys(sheet.skill_characteristics), ...skillsOf(reference)]);
  return [...keys].map((key) => {
    const usual = Object.hasOwn(pools, key);
    return { key, dice: usual && pool(pools[key]), usual, skill: true };
  });
}

/** Only a private roll can be made against someone hidden. @param {Table} table @param {RollDraft} draft */
function others({ view }, draft) {
  const isPrivate = draft.private || view.game.combatants[draft.combatant]?.hidden;
  const known = Object.entries(view.game.combatants).filter(
    ([id, { hidden }]) => id !== draft.combatant && (isPrivate || !hidden),
  );
  return draft.ability ? known.map(([id]) => id) : [];
}

/** @param {Table} table @param {RollDraft} draft */
function opposition(table, draft) {
  if (!others(table, draft).includes(draft.target)) return null;
  const theirs = abilities(table, draft.target).map(({ key }) => key);
  const usual = table.view.game.reference.usually_opposed_by[draft.ability] ?? draft.ability;
  const against = [draft.against, usual].find((key) => theirs.includes(key)) ?? theirs[0];
  return { target: draft.target, against, theirs };
}

/** @param {Table} table @param {RollDraft} draft */
function maySpendStoryPoint({ view, seat }, draft) {
  const { combatants, story_points } = view.game;
  if (!draft.combatant || draft.private || view.control[draft.combatant] !== seat) return false;
  return story_points[combatants[draft.combatant].sheet.control === "gm" ? "gm" : "players"] > 0;
}

/** @param {Table} table @param {RollDraft} draft @returns {Child} */
function barePool({ view }, draft) {
  const counters = Object.entries(view.game.reference.dice).map(([letter, name]) =>
    h(
      "div.row",
      die(letter),
      stepper(words(name), bind(draft, letter, USUAL_POOL[letter] ?? 0), { max: 16, bare: true }),
    ),
  );
  return h("div.free-dice", counters);
}

/** @param {Table} table @param {string} [who] @returns {Child} */
function downNotice({ view }, who = "") {
  const card = view.game.combatants[who];
  const state = card && DOWN[card.out];
  return state && notice("warn", `${card.sheet.name} is ${state}.`);
}

/** @param {Table} table @param {RollDraft} draft @returns {Child} */
function fields(table, draft) {
  const { reference } = table.view.game;
  const opposed = opposition(table, draft);
  const difficulty = bind(draft, "difficulty", AVERAGE);
  /** @type {[string, string][]} */
  const people = others(table, draft).map((id) => [id, table.view.game.combatants[id].sheet.name]);
  return [
    // A player who is down is told by the refusal.
    draft.ability && [table.gm && downNotice(table, draft.combatant), downNotice(table, opposed?.target)],
    !draft.ability && barePool(table, draft),
    draft.ability &&
      !opposed &&
      segmented(`Difficulty: ${reference.difficulties[difficulty.value]}`, difficulty, [
        ...reference.difficulties.keys(),
      ]),
    people.length > 0 &&
      h(
        "div.wrap.fields",
        selectField("Opposed by", bind(draft, "target", ""), [["", "Nobody"], ...people]),
        opposed &&
          selectField(
            "Their skill",
            { value: opposed.against, set: (to) => (draft.against = to) },
            skillOptions(opposed.theirs),
          ),
      ),
    maySpendStoryPoint(table, draft) && toggle("Upgrade with a story point", bind(draft, "story_point", false)),
    table.gm && pointAgainst(table, draft),
  ];
}

/** @param {Table} table @param {RollDraft} draft @returns {Child} */
function pointAgainst(table, { combatant: target }) {
  const { combatants, story_points } = table.view.game;
  const at = "point-against";
  const spend = () => table.send({ type: "upgrade_difficulty", target }, { at });
  const may = story_points.gm > 0 && combatants[target]?.sheet.control === "player";
  return [may && button("Story point: make their next check harder", spend, { icon: "star" }), table.refusal(at)];
}

/** @param {Table} table @param {RollDraft} draft @returns {Child} */
function extras(table, draft) {
  const limits = table.view.game.reference.fields.Modifier;
  return h(
    "div.wrap.fields",
    EXTRAS.map((name) => stepper(words(name), bind(draft, name, 0), limits[name])),
  );
}

/** @param {Table} table @param {RollDraft} draft */
function command(table, draft) {
  const { ability: skill, difficulty = AVERAGE } = draft;
  const opposed = opposition(table, draft);
  const letters = Object.keys(table.view.game.reference.dice);
  const written = letters.map((letter) => letter.repeat(draft[letter] ?? USUAL_POOL[letter] ?? 0)).join("");
  const added = EXTRAS.filter((name) => draft[name]).map((name) => [name, draft[name]]);
  return {
    ...(skill
      ? { skill, ...(opposed ? { target: opposed.target, against: opposed.against } : { difficulty }) }
      : { pool: written }),
    modifiers: added.length ? [{ name: "Extra dice", ...Object.fromEntries(added) }] : [],
    story_point: draft.story_point && maySpendStoryPoint(table, draft),
  };
}

/** @param {Table} _table @param {Dice} dice @returns {Child} */
function weighed(_table, dice) {
  const summary = h(
    "span.spread.grow",
    pool(dice.pool),
    h("span.free-odds", h("b", percent(dice.odds.success)), " to pass"),
  );
  return fold(summary, withSources(dice));
}

/** @param {Table} table @param {string} roller @param {number} roll @param {Purse} purse */
function purseCard(table, roller, roll, { half, left, special, lines }) {
  const at = `symbols-${roll}-${half}`;
  const disabled = table.busy(at);
  /** @param {string} option @param {object} [more] */
  const spend = (option, more) => table.send({ type: "spend_symbols", roll, half, option, ...more }, { at });
  const rare = words(RARE[half]);
  /** @param {Line} line @returns {Child} */
  function offer({ option, target, cost, label, most }) {
    const times = cost && Math.min(Math.floor(left / cost), most);
    const text = `${words(label)} (${times ? `${cost} ${half}` : rare})`;
    const again = { "aria-label": `${words(label)} ×${times}`, disabled };
    return [
      button(text, () => spend(option, { target }), { disabled }),
      times > 1 && button(`×${times}`, () => spend(option, { target, times }), again),
    ];
  }
  const draft = table.draft(at, () => ({ text: "", times: 1 }));
  /** @type {[number, string][]} */
  const costs = Array.from({ length: left }, (_, less) => [less + 1, `${less + 1} ${half}`]);
  if (special) costs.push([0, `A ${rare}`]);
  const times = costs.some(([cost]) => cost === draft.times) ? draft.times : costs[0][0];
  const inWords = async () =>
    (await spend("words", { text: draft.text, ...(times ? { times } : { special: true }) })) && table.forget(at);
  const title = `Spend ${possessive(table.name(roller))} ${half}`;
  const forOthers = lines.filter(({ target }) => target);
  return card(
    { key: at, class: "open-roll", "aria-label": title },
    h("header.wrap", h("h2", title), tally(half, left), tally(RARE[half], special)),
    h(
      "div.choices",
      lines.filter(({ target }) => !target).map(offer),
      button("Leave the rest", () => spend("done"), { kind: "quiet", disabled }),
    ),
    fold(
      forOthers.length ? "On a next check, or in words" : "In words",
      forOthers.map((line) => h("div.choices", offer(line))),
      form(
        inWords,
        textField("What happens", bind(draft, "text"), { required: true, maxlength: 2000 }),
        h(
          "div.wrap.fields",
          selectField("It costs", { value: times, set: (to) => (draft.times = to) }, costs),
          submitButton("Spend it", { kind: "", disabled }),
        ),
      ),
    ),
    table.refusal(at),
  );
}

/** @param {Table} table */
function openRolls(table) {
  const { game, control } = table.view;
  return Object.entries(game.free_rolls).flatMap(([roller, { number, purses }]) =>
    purses
      .filter(({ half }) => (half === "threat" ? table.gm : control[roller] === table.seat))
      .map((purse) => purseCard(table, roller, number, purse)),
  );
}

/** @type {Roller} */
export default { abilities, fields, extras, command, weighed, openRolls };
