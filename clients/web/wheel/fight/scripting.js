// One fighter's script: writing it, reading it once it is locked, and what can be done unasked.
/** @import { Child, ScriptPrompt, Table } from "./types.js" */
/** @import { Draft } from "./draft.js" */
import {
  button,
  card,
  chip,
  closeSheets,
  h,
  iconButton,
  menuItem,
  openSheet,
  plural,
  promptCard,
  selectField,
  spoken,
  toast,
} from "../../kit.js";
import { Desk } from "./desk.js";
import { conditions } from "./figure.js";
import { scriptCards, secretsOf, volleyCards } from "./moves.js";
import { foesOf, openGuide } from "./palette.js";

/** What to bear in mind, since on a phone the board is out of sight. @param {Table} table @param {string} who */
function situation(table, who) {
  const held = Object.values(table.view.game.pairs).filter(
    (pair) => pair.advantage && [pair.combatant, pair.foe].includes(who),
  );
  const advantages = held.map(({ combatant, foe, advantage }) =>
    advantage === who
      ? chip(`Advantage over ${table.name(foe === who ? combatant : foe)}`, "good")
      : chip(`${table.name(advantage)} has the advantage`, "warn"),
  );
  const all = [...advantages, ...conditions(table, who)];
  return all.length > 0 && h("div.wrap.conditions", all);
}

/** @param {Draft} draft */
function spreads(draft) {
  const all = draft.prompt.detail.spreads;
  const choice = (/** @type {number[]} */ spread) => {
    const fault = draft.fault(draft.slots, spread);
    const onclick = () => (fault && fault !== draft.fault() ? toast(fault) : (draft.kept.spread = String(spread)));
    const props = { type: "button", "aria-pressed": spread === draft.spread, onclick };
    return h("button", props, spoken("Spread "), spread.join("·"));
  };
  return (
    all.length > 1 && h("div.segmented", { role: "group", "aria-label": "Actions in each volley" }, all.map(choice))
  );
}

/** @param {Table} table @param {ScriptPrompt} prompt @returns {Child} */
export function scriptCard(table, prompt) {
  const desk = new Desk(table, [prompt]);
  const [draft] = desk.drafts;
  const { who, limits, kept } = draft;
  const { last, actions } = prompt.detail;
  const { standing } = secretsOf(table, who);
  const picked = desk.next && draft.slots[desk.next.place];

  /** The move in hand, or else all that are still to be chosen, or else the whole script. @param {string} foe */
  function aim(foe) {
    if (!desk.next) return draft.aim(foe);
    kept.target = foe;
    if (picked?.target && limits.targets.includes(picked.target))
      draft.put(desk.next.place, { ...picked, target: foe });
  }
  /** @param {string} label @param {string} name @param {() => unknown} fill */
  const shortcut = (label, name, fill) =>
    button(label, () => desk.fill([draft], fill), { kind: "small quiet", icon: name });
  const target = picked?.target && limits.targets.includes(picked.target) ? picked.target : kept.target;
  const lock = button("Lock the script", () => (desk.hold(), draft.lock()), {
    kind: "primary wide",
    icon: "lock",
    disabled: table.busy(prompt.id),
    mounted: (/** @type {HTMLElement} */ node) => desk.hand.last && queueMicrotask(() => node.focus()),
  });

  return promptCard(
    table,
    { ...prompt, text: `Script ${plural(actions, "action")}` },
    situation(table, who),
    h(
      "div.script.stack",
      volleyCards((volley) => desk.slots(draft, volley)),
      h(
        "div.wrap.script-bar",
        spreads(draft),
        limits.targets.length > 1 &&
          selectField("Target", { value: target, set: aim }, foesOf(table, limits), { bare: true }),
        desk.context(),
      ),
    ),
    desk.palette(),
    draft.gap < 0 && lock,
    h(
      "div.wrap.shortcuts",
      last.length > 0 && shortcut("Same again", "undo", () => draft.load(last)),
      Boolean(standing?.length) && shortcut("Standing", "book", () => draft.load(standing ?? [])),
      shortcut("Suggest", "bot", () => draft.askBot()),
      shortcut("Clear", "trash", () => draft.clear()),
      button("More", () => openMore(table, who, draft.gap < 0 ? draft.volleys : null), {
        kind: "small quiet",
        icon: "more",
      }),
    ),
  );
}

/** @param {Table} table @param {string} who */
export const unlock = (table, who) => table.send({ type: "unlock", combatant: who });

/** Until the first volley turns over. @param {Table} table @param {string} who */
export function lockedCard(table, who) {
  const volleys = Object.values(secretsOf(table, who).volleys ?? {});
  return card(
    { class: "locked", "aria-label": "Your script" },
    h(
      "header.row",
      h("h2.grow", "Locked in"),
      button("Unlock", () => unlock(table, who), { kind: "small", icon: "unlock" }),
      iconButton("more", "More", () => openMore(table, who, volleys)),
    ),
    scriptCards(table, volleys),
  );
}

/** @param {Table} table @param {string} who @param {unknown[] | null} [volleys] A whole script, if there is one. */
export function openMore(table, who, volleys) {
  openSheet(table.name(who), () => {
    const { standing = [] } = secretsOf(table, who);
    const { fighters, reference } = table.view.game;
    const fleeing = fighters[who]?.fleeing;
    const orders = table.view.seats[table.seat].orders;
    const asked = !orders.includes("forfeit");
    /** @param {import("./types.js").Command} command @param {string} done */
    const send = (command, done) => async () => {
      if (await table.send(command, { at: "more" })) (closeSheets(), toast(done));
    };
    const stand = (/** @type {unknown[]} */ script) => ({ type: "standing_script", combatant: who, volleys: script });
    const surrender = {
      label: "Surrender",
      hint: `${table.name(who)} leaves the fight at once.`,
      command: () => ({ type: "surrender", combatant: who }),
    };
    return [
      standing.length > 0 && [h("p.eyebrow", "Standing script"), scriptCards(table, standing)],
      table.refusal("more"),
      h(
        "div.menu",
        volleys &&
          menuItem(
            "book",
            "Make this the standing script",
            "It is played when you are away.",
            send(stand(volleys), "The standing script is set."),
          ),
        standing.length > 0 &&
          menuItem(
            "trash",
            "Drop the standing script",
            "When away, you then only defend.",
            send(stand([]), "The standing script is dropped."),
          ),
        reference.options.forfeits &&
          menuItem(
            "swap",
            asked ? "Stop offering forfeits" : "Offer me forfeits",
            "Between volleys, give up one action to change another.",
            send(
              {
                type: "set_orders",
                orders: asked ? [...orders, "forfeit"] : orders.filter((kind) => kind !== "forfeit"),
              },
              asked ? "Play will not wait." : "You will be asked between volleys.",
            ),
          ),
        menuItem("why", "What beats what", "Each action against each other.", () => openGuide(table)),
        menuItem(
          "skip",
          fleeing ? "Stop fleeing" : "Flee",
          "Try to break away at the top of each exchange.",
          send(
            { type: "flee", combatant: who, fleeing: !fleeing },
            fleeing ? "Staying in the fight." : "Trying to flee.",
          ),
        ),
        menuItem("flag", surrender.label, surrender.hint, () => table.use(surrender)),
      ),
    ];
  });
}
