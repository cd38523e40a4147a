// The party's next encounter: they come as they stand, and the GM adds what they meet.
/** @import { Doc } from "../types.js" */
/** @import { Session } from "../table/session.js" */
/** @import { PartyPlan } from "./editing/party-draft.js" */
/** @import { Editor, Plan } from "./roster.js" */
import { toggle } from "../kit/fields.js";
import { Drafts } from "../kit/storage.js";
import { notice } from "../kit/parts.js";
import { stripWhileAway } from "../table/status/turn.js";
import { PartyDraft } from "./editing/party-draft.js";
import { allyList, partyLists } from "./editing/party-lists.js";
import { editorPage } from "./editor.js";
import { Library } from "./library.js";
import { loadSetup } from "./panels.js";
import { simulatorAt } from "./simulate.js";

/** @typedef {Plan & PartyPlan & { newSession?: boolean }} NextPlan */

const LONG_BREAK = 8 * 3600 * 1000;

/** Whether the table has stood still for long in this encounter. By post it often does, and that ends no session.
 * @param {Session} table */
function hadLongBreak({ view, feed }) {
  const times = [...feed.entries.map(({ time }) => time), Date.now()];
  return !view.slow && times.some((time, place) => place > 0 && time - times[place - 1] >= LONG_BREAK);
}

/** @param {Session} table @returns {NextPlan} */
function planAt(table) {
  /** @type {Doc} */
  const plan = table.draft("next", () => ({
    encounter: { name: "The next encounter", rules: table.view.rules, combatants: [] },
    warnings: [],
  }));
  if (!plan.seen) {
    // A draft of the first release has the party as it was seen in `party`, as JSON.
    const characters = Object.fromEntries(JSON.parse(plan.party || "[]").map((/** @type {Doc} */ it) => [it.id, it]));
    const { slow, typed_dice } = plan.party ? table.view : {};
    Object.assign(plan, { seen: { characters, table: { slow, typed_dice } }, aside: {}, retire: [], party: undefined });
  }
  return /** @type {NextPlan} */ (plan);
}

/** @param {Session} table */
export async function openNext(table) {
  const { rules } = table.view;
  const [setup, standing] = await Promise.all([loadSetup(rules, table.ask), table.ask({ type: "party", whole: true })]);
  const cast = /** @type {Doc} */ (standing).combatants;
  const plan = planAt(table);
  /** @type {Editor & { plan: NextPlan }} */
  const editor = { plan, setup, library: new Library(rules, table.ask), ask: table.ask };
  const party = new PartyDraft(editor);
  editor.party = {
    sitOut(sheet) {
      const member = party.members.find(({ id }) => id === sheet.id);
      if (member) party.leave(member);
      return Boolean(member);
    },
    restate: (sheets) => party.restate(sheets),
    lists: () => [partyLists(party), allyList(party, cast)],
  };
  await party.refresh();
  plan.encounter.options ??= structuredClone(plan.seen.table?.options);

  const newSession = () => ({
    value: plan.newSession ?? hadLongBreak(table),
    set: (/** @type {boolean} */ on) => (plan.newSession = on),
  });
  /** The editor has no field for the deadline, so that goes on only with the pace that it was set for. */
  const file = () => {
    const { encounter, seen } = plan;
    const keepsPace = !encounter.slow === !seen.table?.slow;
    return {
      ...encounter,
      deadline: (keepsPace && seen.table?.deadline) || 0,
      ...(!newSession().value && seen.session),
    };
  };
  const sessionSwitch = () =>
    plan.seen.session &&
    toggle("New session", newSession(), { hint: setup.session?.(plan.seen.session, newSession().value) });
  const draw = () =>
    editorPage(editor, {
      title: "Next encounter",
      verb: "Lead them on",
      strip: stripWhileAway(table),
      lead: notice(
        "accent",
        "The party comes as it stands, wounds and all. Everyone's link leads on to the new encounter.",
      ),
      beforeCombatants: sessionSwitch(),
      file,
      simulator: simulatorAt(table),
      leave: () => table.uncover(),
      async create(encounter) {
        const session = { new_session: newSession().value, whole_options: true };
        party.isSent = true;
        await table.ask({ type: "next", ...party.message(encounter), ...session }).catch((refusal) => {
          party.isSent = false;
          throw refusal;
        });
        forgetPlanBefore(table);
        table.moveTo();
      },
    });
  // If the question fails, the party is shown as it was. The server still takes it as it stands.
  table.cover({ draw, playMovedOn: () => party.refresh().catch(() => {}) });
}

/** The plan of this Next stays, in case it is taken back. The one before it no longer can be. @param {Session} table */
function forgetPlanBefore({ view }) {
  const drafts = new Drafts(`drafts:${view.previous}:gm`);
  drafts.forget("next");
  drafts.close();
}
