// The party's next encounter: they come as they stand, and the GM adds what they meet.
/** @import { Doc } from "../types.js" */
/** @import { Session } from "../table/session.js" */
import { notice } from "../kit/parts.js";
import { stripWhileAway } from "../table/status/turn.js";
import { editorPage } from "./editor.js";
import { Library } from "./library.js";
import { loadSetup } from "./panels.js";
import { simulatorAt } from "./simulate.js";

/** @param {Session} table */
export async function openNext(table) {
  const { rules, typed_dice, slow, deadline } = table.view;
  const [setup, past] = await Promise.all([loadSetup(rules, table.ask), table.ask({ type: "party", whole: true })]);
  /** @type {Doc[]} */
  const party = (await table.ask({ type: "party" })).combatants;
  const plan = table.draft("next", () => ({
    encounter: {
      name: "The next encounter",
      rules,
      typed_dice,
      slow,
      deadline,
      options: past.options,
      combatants: /** @type {Doc[]} */ ([]),
    },
    warnings: [],
    party: "",
  }));
  // A draft keeps the GM's changes to the party, unless play has changed the party since.
  if (plan.party !== JSON.stringify(party)) {
    plan.party = JSON.stringify(party);
    const others = plan.encounter.combatants.filter(({ id }) => !party.some((each) => each.id === id));
    plan.encounter.combatants = [...party, ...others];
  }
  const editor = { plan, setup, library: new Library(rules, table.ask), ask: table.ask };
  const draw = () =>
    editorPage(editor, {
      title: "Next encounter",
      verb: "Lead them on",
      strip: stripWhileAway(table),
      lead: notice(
        "accent",
        "The party comes as it stands, wounds and all. Everyone's link leads on to the new encounter.",
      ),
      simulator: simulatorAt(table),
      leave: () => table.uncover(),
      async create(encounter) {
        await table.ask({ type: "next", encounter, party: false });
        table.forget("next");
        table.moveTo();
      },
    });
  table.cover({ draw });
}
