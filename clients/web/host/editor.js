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
import { toast } from "../kit/sheets.js";
import { houseRulesPicker, inheritedRulesNotice } from "./editing/house-rules.js";
import { fileToPlay, keepPlayed } from "./editing/newcomers.js";
import { unanswered } from "./questions.js";
import { roster } from "./roster.js";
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

/** @type {WeakMap<Plan, Awaited<void>>} */
const creations = new WeakMap();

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
  const creating = creations.get(editor.plan) ?? new Awaited();
  creations.set(editor.plan, creating);
  const empty = !encounter.combatants.length;
  const stillAsked = unanswered(encounter.combatants);
  const unready = empty || stillAsked !== "";

  const options = editor.setup.options(encounter, editor.ask, editor.setup.reference);

  async function submit() {
    const file = JSON.parse(JSON.stringify(fileNow()));
    // This comes first, since a new campaign's library is copied as it starts, and the page then leaves for its table.
    const refused = await keepPlayed(editor, file.combatants);
    await create(fileToPlay(editor, file));
    if (refused) toast(`The library has not kept the new combatants. ${refused}`);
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
      bannerButton("close", "Close", leave),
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
            roster(editor),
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
      creating.problem(),
      stillAsked && h("p.hint", stillAsked),
      h(
        "div.row",
        button("Simulate", () => openSimulation(simulator, fileNow()), { icon: "chart", disabled: unready }),
        button(verb, () => creating.run(submit()), {
          kind: "primary",
          icon: "play",
          disabled: unready || creating.busy,
        }),
      ),
    ),
  );
}
