// The tips of a first Fight!. Each is picked by what is on the screen, so they keep in step with play.
/** @import { Tip } from "../../../types.js" */
/** @import { ScriptPrompt, Table } from "../types.js" */
import { Draft } from "../script/draft.js";

const WHY = ".story .entry:last-of-type > .button, .tabs .button:last-child";

/** @param {Table} table @returns {Tip} */
function notation(table) {
  const [black] = table.view.game.reference.options.success_on;
  return {
    text: `A skill of B4 rolls 4 dice, and B (black) makes each ${black} or more a success. Ob 1 is an obstacle: it takes 1 success.`,
  };
}

/** @param {Table} table @param {ScriptPrompt} prompt @returns {Tip} */
function firstScript(table, prompt) {
  const { slots, spread } = Draft.of(table, prompt);
  const written = slots.filter(Boolean).length;
  if (written === slots.length) {
    return {
      text: `That is ${spread.join("·")} actions by volley. Now lock it. Nobody can read it, not even the GM, until it is played.`,
      about: ".prompt .main-bar .primary",
    };
  }
  if (!written) {
    return {
      text: "Everyone scripts their actions in secret, and the scripts play out at the same time. Tap any action to begin.",
    };
  }
  if (written === 1) {
    const change = prompt.detail.spreads.length > 1 ? " Tap another to change it." : "";
    return {
      text: `An exchange has three volleys. Your spread, ${spread.join("·")}, is how many actions go in each.${change}`,
      about: ".prompt[data-kind=script] .segmented",
    };
  }
  if (written > 2) return notation(table);
  return {
    text: "Each action will meet the one in the same place of your foe's script. So guess: Block where you expect a Strike.",
    about: ".prompt[data-kind=script] .volleys",
  };
}

/** @param {Table} table @param {ScriptPrompt} prompt @returns {Tip} */
function secondScript(table, prompt) {
  const written = Draft.of(table, prompt).slots.filter(Boolean).length;
  if (!written)
    return {
      text: "Wondering what just happened? Tap any line of the story to ask Why? It shows every die and rule.",
      about: WHY,
    };
  return { text: "Script again, until one side is left. Help, in the menu, has the rest, and a key to the dice." };
}

/** What has just been played. @param {Table} table @returns {Tip} */
function result({ entries, view }) {
  const events = entries.at(-1)?.events ?? [];
  const { success_on } = view.game.reference.options;
  if (events.some((event) => event.type === "DamageApplied" && event.wound)) {
    return {
      text: "A wound. It fills a drop on the fighter's card. Wounds cost dice, and with them actions.",
      about: ".wounds .hurt",
    };
  }
  if (!events.some(({ type }) => type === "ActionResolved")) {
    return {
      text: "The reveal: a volley turns over for everyone at once, and its actions meet in order.",
      about: ".clash .meeting",
    };
  }
  const sinceScripts = entries.slice(
    entries.findLastIndex((entry) => entry.events.some(({ type }) => type === "ExchangeBegan")),
  );
  const tests = sinceScripts.filter((entry) =>
    entry.events.some((event) => event.type === "ActionResolved" && event.outcome),
  );
  if (tests.length < 2) {
    return {
      text: "The two actions pick a cell of the matrix, the dark label. Ob 1, an obstacle, needs one success; vs means that both roll.",
      about: ".clash .cell",
    };
  }
  return {
    text: `Filled dice are successes: ${success_on[0]} or more, for most. A Strike with successes to spare wounds more deeply.`,
    about: ".clash .dice",
  };
}

/** @param {Table} table @param {number} lesson @returns {Tip} */
export default function tip(table, lesson) {
  const script = /** @type {ScriptPrompt | undefined} */ (
    table.prompts.find(({ detail }) => detail?.type === "script")
  );
  if (script) return (lesson === 1 ? firstScript : secondScript)(table, script);
  if (table.prompts.some(({ detail }) => detail?.type === "choice")) {
    return { text: "Play waits, because this result leaves you a choice. If in doubt, take the highlighted answer." };
  }
  if (!table.view.game.volley)
    return { text: "Scripts stay face down until everyone has locked one. Until then, yours can be unlocked." };
  return result(table);
}
