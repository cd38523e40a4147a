// An encounter file, as forms.
/** @import { Child, Doc } from "../types.js" */
/** @import { Plan, Workshop } from "./roster.js" */
/** @import { Simulator } from "./simulate.js" */
import { Awaited } from "../kit/awaited.js";
import { download } from "../kit/exporting.js";
import { h } from "../kit/dom.js";
import { bind, textField, toggle } from "../kit/fields.js";
import { banner, bannerButton, setTitle } from "../kit/layout.js";
import { button, card } from "../kit/parts.js";
import { unanswered } from "./questions.js";
import { roster } from "./roster.js";
import { openSimulation } from "./simulate.js";

/**
 * @typedef {object} Purpose
 * @property {string} title
 * @property {string} verb
 * @property {Child} [lead]
 * @property {Simulator} simulator
 * @property {() => unknown} leave
 * @property {(encounter: Doc) => Promise<void>} create
 */

/** @type {WeakMap<Plan, Awaited<void>>} */
const creations = new WeakMap();

/** @param {Workshop} shop @param {Purpose} purpose @returns {Child} */
export function editorPage(shop, { title, verb, lead, simulator, leave, create }) {
  const { encounter } = shop.plan;
  const creating = creations.get(shop.plan) ?? new Awaited();
  creations.set(shop.plan, creating);
  const empty = !encounter.combatants.length;
  const owed = unanswered(encounter.combatants);
  const unready = empty || owed !== "";

  async function submit() {
    /** @type {Doc[]} */
    const combatants = encounter.combatants;
    await create(JSON.parse(JSON.stringify(encounter)));
    const names = new Set(combatants.map(({ name }) => name));
    const originals = combatants.filter(({ name }) => !(/ \d+$/.test(name) && names.has(name.replace(/ \d+$/, ""))));
    shop.library.keep(originals.map((sheet) => ({ sheet, warnings: [] })));
  }

  setTitle(`${title} · Tiltyard`);
  return h(
    "div.table.editor",
    { key: "editor" },
    banner(
      title,
      shop.setup.title,
      bannerButton("download", "Save as a file", () =>
        download(encounter.name ?? "", "json", `${JSON.stringify(encounter, null, 2)}\n`),
      ),
      bannerButton("close", "Close", leave),
    ),
    h(
      "main",
      h(
        "div.play",
        h(
          "div.columns",
          h(
            "section.stack",
            lead,
            textField("Name of the encounter", bind(encounter, "name", ""), { maxlength: 80, class: "title" }),
            h("h2", "Combatants"),
            empty && h("p.muted", "Nobody yet. Each character gets a seat, which a player picks from the invitation."),
            roster(shop),
          ),
          h(
            "div.stack",
            card({ title: "Scene and rules" }, shop.setup.options(encounter, shop.ask)),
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
      owed && h("p.hint", owed),
      h(
        "div.row",
        button("Simulate", () => openSimulation(simulator, encounter), { icon: "chart", disabled: unready }),
        button(verb, () => creating.run(submit()), {
          kind: "primary",
          icon: "play",
          disabled: unready || creating.busy,
        }),
      ),
    ),
  );
}
