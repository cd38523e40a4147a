// The panels that only the GM's page has.
/** @import { Child, GameEvent, Table } from "../types.js" */
import { button, h } from "../../../kit.js";
import { REST, restCard } from "../turn/rest.js";
import { showsDice } from "../turn/result.js";
import { changeKind } from "./scene.js";
import { retarget, tools } from "./tools.js";

/** An attack from hiding ends its turn at once, so it stays the news until someone else's play follows.
 * @param {Table} table */
function followsAnAmbush(table) {
  const isPlay = (/** @type {GameEvent} */ event) => showsDice(event) || event.type === "TurnEnded";
  const latest = table.entries.findLast(({ seq, events }) => !table.undone(seq) && events.some(isPlay));
  const events = latest?.events ?? [];
  const isAttack = events.some((event) => showsDice(event) && event.purpose === "attack");
  return isAttack && events.some(({ type }) => type === "CombatantRevealed");
}

/** @param {Table} table @returns {Child} */
function wrongTarget(table) {
  const isFresh = table.view.game.may_retarget || followsAnAmbush(table);
  const tool = table.view.status !== "opened" && isFresh && retarget(table);
  return (
    tool &&
    h(
      "div",
      button(tool.label, () => table.use(tool), { kind: "small", icon: tool.icon }),
    )
  );
}

/** Everyone catches their breath, and an encounter that is over can turn into another. @param {Table} table */
function afterwards(table) {
  const { game, names, status } = table.view;
  const anyoneIsStrained = Object.keys(names).some((id) => game.combatants[id].may_recover);
  const offers = [
    anyoneIsStrained && button("Everyone recovers strain", () => table.send({ type: "recover_all" }, { at: REST })),
    status === "ended" && button("Change the scene", () => table.use(changeKind(table)), { icon: "swap" }),
  ];
  return restCard(table, offers, anyoneIsStrained && { type: "recover_all" });
}

export default { tools, shortcuts: (/** @type {Table} */ table) => [wrongTarget(table), afterwards(table)] };
