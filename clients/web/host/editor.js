// An encounter file, as forms.
/** @import { Child, Doc } from "../types.js" */
/** @import { Plan, Editor } from "./roster.js" */
/** @import { Simulator } from "./simulate.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { download } from "../kit/exporting.js";
import { bind, textField, toggle } from "../kit/fields.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { button, card } from "../kit/parts.js";
import { toast, withdrawUndo } from "../kit/sheets.js";
import { FaultFinder } from "./editing/faults.js";
import { houseRulesPicker, inheritedRulesNotice } from "./editing/house-rules.js";
import { fileToPlay, keepPlayed } from "./editing/newcomers.js";
import { unanswered } from "./questions.js";
import { openSheetForm, roster } from "./roster.js";
import { openSimulation } from "./simulate.js";

/**
 * @typedef {object} EditorUse
 * @property {string} title
 * @property {string} verb
 * @property {Child} [strip] What is going on at the table that the editor covers.
 * @property {Child} [lead]
 * @property {Child} [beforeCombatants]
 * @property {() => Doc} [file] The file to save, simulate and create, where that is more than the plan's encounter.
 * @property {Simulator} simulator
 * @property {() => unknown} leave
 * @property {(encounter: Doc) => Promise<void>} create
 */

/** What lasts from one draw to the next. `sent` is the file that Create last sent.
 * @type {WeakMap<Plan, { creating: Awaited<void>, sent: string, faults: FaultFinder }>} */
const states = new WeakMap();

/** @param {Editor} editor @param {EditorUse} purpose @returns {Child} */
export function editorPage(editor, purpose) {
  const { encounter } = editor.plan;
  const {
    title,
    verb,
    strip,
    lead,
    beforeCombatants,
    file: fileNow = () => encounter,
    simulator,
    leave,
    create,
  } = purpose;
  const state = states.get(editor.plan) ?? {
    creating: new Awaited(),
    sent: "",
    faults: new FaultFinder(editor, fileNow),
  };
  states.set(editor.plan, state);
  const { creating, faults } = state;
  const showFault = () => faults.leadTo((sheet) => openSheetForm(editor, sheet));
  const empty = !encounter.combatants.length;
  const stillAsked = unanswered(encounter.combatants);
  const unready = empty || stillAsked !== "";

  const options = editor.setup.options(encounter, editor.ask, editor.setup.reference);

  async function submit() {
    state.sent = JSON.stringify(fileNow());
    const file = JSON.parse(state.sent);
    // The server has the last word, since it may know more than the draft does. But the library keeps no faulty sheet.
    const hasFault = await faults.findNow();
    // This comes first, since a new campaign's library is copied as it starts, and the page then leaves for its table.
    const refused = !hasFault && (await keepPlayed(editor, file.combatants));
    try {
      await create(fileToPlay(editor, file));
    } catch (refusal) {
      if (!hasFault) throw refusal;
      showFault();
    }
    if (refused) toast(`The library has not kept the new combatants. ${refused}`);
  }

  async function simulate() {
    if (await faults.findNow()) showFault();
    else openSimulation(simulator, fileNow());
  }

  function close() {
    withdrawUndo();
    states.delete(editor.plan);
    return leave();
  }

  return h(
    "div.table.editor",
    { key: "editor", updated: () => setTitle(`${title} · Tiltyard`) },
    banner(
      title,
      editor.setup.title,
      bannerButton("download", "Save as a file", () =>
        download(encounter.name ?? "", "json", `${JSON.stringify(fileToPlay(editor, fileNow()), null, 2)}\n`),
      ),
      bannerButton("close", "Close", close),
    ),
    strip,
    h(
      "main",
      h(
        "div.play",
        h(
          "div.columns",
          h(
            "section.stack",
            lead,
            inheritedRulesNotice(editor),
            textField("Name of the encounter", bind(encounter, "name", ""), { maxlength: 80, class: "title" }),
            beforeCombatants,
            h("h2", "Combatants"),
            empty && h("p.muted", "Nobody yet. Each character gets a seat, which a player picks from the invitation."),
            roster(editor, faults.sheet),
          ),
          h(
            "div.stack",
            options && card({ title: "Scene and rules" }, houseRulesPicker(editor), options),
            card(
              { title: "The table" },
              h(
                "div",
                toggle("Start at once", bind(encounter, "start", true), {
                  hint: "Otherwise you start it when all are ready.",
                }),
                toggle("Players may throw real dice", bind(encounter, "typed_dice", false)),
                toggle("Play by post", bind(encounter, "slow", false), {
                  hint: "Deadlines and pings are in the table's menu.",
                }),
              ),
            ),
          ),
        ),
      ),
    ),
    h(
      "footer.actions.stack",
      faults.inEditor(showFault),
      creating.error && state.sent === JSON.stringify(fileNow()) && creating.problem(),
      stillAsked && h("p.hint", stillAsked),
      h(
        "div.row",
        button("Simulate", simulate, { icon: "chart", disabled: unready }),
        button(verb, () => creating.run(submit()), {
          kind: "primary",
          icon: "play",
          disabled: unready || creating.busy,
        }),
      ),
    ),
  );
}
