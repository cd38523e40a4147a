// A challenge that waits for its verdict, as the GM and the challenger see it, here or in an earlier encounter.
/** @import { Command, Tool } from "../../types.js" */
/** @import { Dispute, Earlier } from "../../wire.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { icon } from "../../kit/icons.js";
import { button, card, fold, iconButton, plural } from "../../kit/parts.js";
import { openSheet } from "../../kit/sheets.js";
import { seatName } from "../status/turn.js";
import { entryItem, summaryOf } from "../story/entries.js";
import { openWhy } from "../story/why.js";
import { told, Trial } from "./dry-run.js";
import { openRewind } from "./rewind.js";
import { combatantButtons } from "./rulings.js";
import { openCorrection, toolItem } from "./tool.js";

/** By table, and then by the challenge or the act that they are shown for. @type {WeakMap<Session, Map<number, Trial>>} */
const trials = new WeakMap();
/** Those whose card the reader has closed. @type {WeakSet<Trial>} */
const closed = new WeakSet();

/** @param {Session} table @param {number} challenge @param {number} commit */
function trialOf(table, challenge, commit) {
  const known = trials.get(table) ?? new Map();
  if (!known.has(challenge)) trials.set(table, known.set(challenge, new Trial(table, commit)));
  return /** @type {Trial} */ (known.get(challenge));
}

/** @param {Session} table @param {number} challenge @param {Dispute} dispute */
export function challengeCard(table, challenge, { seat, commit, proposal, proposed_by }) {
  const line = commit && (table.view.repeats[commit] ?? commit);
  /** @param {number} seq */
  function shown(seq) {
    const entry = table.entries.find((each) => each.seq === seq);
    if (entry) return entryItem(table, entry, { why: (_, tapped) => openWhy(table, entry, tapped) });
    return h(
      "li",
      button(`Show #${seq}`, () => table.feed.fetchEarlier(seq), { kind: "small" }),
    );
  }
  /** @type {Command | undefined} */
  const correction = proposal ? JSON.parse(proposal) : undefined;
  const trial = commit && correction && trialOf(table, challenge, commit);
  const title = table.gm ? `${table.name(seat)} asks for a verdict` : "Your challenge waits for the GM";
  const correct = () => line && openCorrection(table, { commit: line, challenge });
  return card(
    { key: challenge, class: "prompt disputed", title, aside: icon("scales") },
    (table.gm || !trial) && h("ol", shown(challenge)),
    h(
      "div.choices",
      table.gm && trial && acceptButton(table, challenge, correction, trial),
      line && button(table.gm ? "Correct" : "Try a correction", correct),
      table.gm && otherVerdicts(table, challenge, line),
    ),
    table.refusal(`verdict-${challenge}`),
    trial
      ? [h("h3", `Proposed by ${seatName(table, proposed_by)}`), trial.draw(correction)]
      : line && h("ol.excerpt", { tabindex: 0, "aria-label": "The challenged line" }, shown(line)),
  );
}

/** @param {Session} table @param {number} challenge @param {Command | undefined} correction @param {Trial} trial */
function acceptButton(table, challenge, correction, trial) {
  const [at, previewed] = [`verdict-${challenge}`, trial.of(correction)?.seq];
  /** @type {Command} */
  const verdict = { type: "verdict", challenge, verdict: "replayed", correction, previewed, text: "As proposed." };
  const disabled = !previewed || table.busy(at);
  return button("Play it again", () => table.send(verdict, { at }), { kind: "primary", disabled });
}

/** @param {Session} table @param {number} challenge @param {number | null} line */
function otherVerdicts(table, challenge, line) {
  /** @param {string} label @param {"upheld" | "allowed"} verdict @param {string} reason */
  const verdictButton = (label, verdict, reason) =>
    button(label, () =>
      table.use({ label, reason, challenge, command: () => ({ type: "verdict", challenge, verdict }) }),
    );
  if (!line) {
    return [
      verdictButton("Uphold the refusal", "upheld", "It stands as played."),
      table.view.you.allowable?.includes(challenge)
        ? verdictButton("Allow it once", "allowed", "Allowed, this once.")
        : h("p.hint", "That move can no longer be made, even with your leave."),
    ];
  }
  return [
    verdictButton("Uphold the result", "upheld", "It stands as played."),
    line > 1 && button("Rewind", () => openRewind(table, line, challenge), { kind: "quiet" }),
    button("Rule from here on", () => openRulingsAsVerdict(table, challenge), { kind: "quiet" }),
  ];
}

/** The past stays as it is, and a ruling puts things right now.
 * @param {Session} table @param {number} challenge @param {string} [combatant] */
function openRulingsAsVerdict(table, challenge, combatant) {
  /** @param {Command} [correction] @returns {Command} */
  const verdict = (correction) => ({ type: "verdict", challenge, verdict: "corrected", correction });
  /** @param {Tool} tool @returns {Tool} */
  const asVerdict = (tool) => ({
    ...tool,
    challenge,
    command: (draft) => verdict({ ...tool.command(draft), text: undefined }),
  });
  const done = {
    label: "Already put right",
    icon: "check",
    reason: "Put right at the table.",
    challenge,
    command: () => verdict(),
  };
  openSheet(combatant ? `Rule on ${table.name(combatant)}` : "Rule from here on", () => {
    const rulings = table.rules
      .tools(table, combatant)
      .flatMap((tool) => ("reason" in tool && tool.reason ? tool : []));
    return [
      h("p.muted", "What was played stands, and your ruling changes how things are now."),
      !combatant && combatantButtons(table, (id) => openRulingsAsVerdict(table, challenge, id)),
      h(
        "div.menu",
        [...rulings.map(asVerdict), done].map((tool) => toolItem(table, tool)),
      ),
    ];
  });
}

/** @param {Session} table @param {string} encounter @param {Earlier} news */
export function earlierCard(table, encounter, { name, challenges, difference, waits_for }) {
  const frame = { key: encounter, class: "prompt", title: `From ${name}`, aside: icon("scales") };
  /** @param {string} kind */
  const goThere = (kind) => button("Go there", () => table.moveTo(encounter), { kind });
  const awaited = waits_for.map((seat) => (seat === table.seat ? "you" : seatName(table, seat)));
  const waiting =
    awaited.length > 0 && h("p", `An act is being played again there, and waits for ${awaited.join(" and ")}.`);
  if (!table.gm) return card(frame, waiting, h("div.choices", goThere("primary")));
  const changes = Object.entries(difference).map(([id, figures]) => {
    const parts = Object.entries(figures).map(
      ([figure, by]) => `${figure.replaceAll("_", " ")} ${by > 0 ? "+" : "−"}${Math.abs(by)}`,
    );
    return h("li", h("strong", `${table.name(id)}: `), parts.join(", "));
  });
  const at = `earlier-${encounter}`;
  /** @param {string} label @param {boolean} apply @param {string} text */
  const settle = (label, apply, text) =>
    button(label, () => table.send({ type: "carry_difference", encounter, apply, text }, { at }), {
      kind: apply ? "primary" : "",
    });
  return card(
    frame,
    waiting,
    challenges > 0 && h("p", `${plural(challenges, "challenge waits", "challenges wait")} for your verdict there.`),
    changes.length > 0 && [h("p", "It has changed since the party left it:"), h("ul", changes)],
    h(
      "div.choices",
      changes.length > 0 && [
        settle("Apply it to the party", true, "It was corrected there."),
        settle("Leave the party as it is", false, "It stays as it was played."),
      ],
      goThere(changes.length ? "quiet" : "primary"),
    ),
    table.refusal(at),
  );
}

/** The story of the play that was undone for this act. @param {Session} table @param {number} act */
function linesReplaced({ entries }, act) {
  const earlier = entries.filter(({ seq }) => seq <= act);
  const began = earlier.flatMap(({ events }) => events).findLast((event) => event.type === "ReplayBegan");
  const replaced = earlier.filter(({ seq }) => began && seq >= began.commits[0] && seq < act);
  return new Set(replaced.flatMap(({ story }) => story.map(([, text]) => text)));
}

/** Later play has pushed the new result up the story, so it is shown here too. @param {Session} table @param {number} act */
export function correctedCard(table, act) {
  const trial = trialOf(table, act, act);
  const updated = () => trial.value?.settled || trial.ask();
  const ending = table.entries.findLast(({ events }) => events.some(({ type }) => type === "ReplayEnded"));
  // An act that still waits for an answer has no result yet, and its prompt should have the room.
  if (!trial.value?.settled || closed.has(trial)) return h("template", { key: "corrected", updated });
  const close = iconButton("close", "Close this", () => closed.add(trial), { kind: "quiet small" });
  const before = linesReplaced(table, act);
  const changed = trial.value.stood.filter((line) => !before.has(line));
  const unchanged = trial.value.stood.filter((line) => before.has(line));
  return card(
    { key: "corrected", title: `Played again, as #${act}`, aside: close, updated },
    h(
      "div.stood.brief",
      { tabindex: 0, role: "group", "aria-label": "The new result" },
      changed.length ? told(changed) : h("p", "It comes out as before."),
      ending && h("p.hint", summaryOf(ending)),
      unchanged.length > 0 && fold(`${plural(unchanged.length, "line")} as before`, told(unchanged)),
    ),
  );
}
