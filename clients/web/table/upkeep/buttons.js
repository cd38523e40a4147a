// The ways to "My sheet" and "Hand over", whose screens are fetched when they are wanted.
/** @import { Scene, Table } from "../../types.js" */
import { h } from "../../kit/dom.js";
import { button, menuItem } from "../../kit/parts.js";
import { toast } from "../../kit/sheets.js";
import { recall } from "../../kit/storage.js";

/** Those whose sheets this seat may keep now. @param {Scene<any>} scene */
function kept({ live, rules, view, seat }) {
  if (!live || !rules.upkeep || view.next || view.status === "opened") return [];
  return Object.keys(rules.sides(view)).filter((id) => live.gm || view.control[id] === seat);
}

/** @param {Scene<any>} scene @param {"sheet" | "handover"} screen @param {string[]} ids */
const opener = (scene, screen, ids) => () =>
  import("./screens.js")
    .then(({ open }) => open(/** @type {Table} */ (scene.live), screen, ids))
    .catch((error) => toast(error.message));

/** Where this browser keeps an edit until it is saved or given up. @param {Table} table */
export const unsavedKey = ({ campaign, view, seat }) => `sheet:${campaign || view.encounter}:${seat}`;

/** Opens an edit that a reload, or the party's going on, broke off. It waits while its character sits out.
 * @param {Table} table */
export function resumeSheet(table) {
  const { who } = recall(unsavedKey(table), { who: "" });
  if (kept(table).includes(who)) opener(table, "sheet", [who])();
  else if (who && !table.view.next) toast("Your unsaved sheet is kept until its character is back.");
}

/** The GM has another "Hand over", which gives a combatant to a seat. @param {Scene<any>} scene */
const labels = ({ live }) => (live?.gm ? ["Edit the sheet", "Hand an item over"] : ["My sheet", "Hand over"]);

/** For a character's own panel. @param {Scene<any>} scene @param {string} id */
export function upkeepButtons(scene, id) {
  const [sheet, handover] = labels(scene);
  return (
    kept(scene).includes(id) &&
    h(
      "div.wrap",
      button(sheet, opener(scene, "sheet", [id]), { icon: "edit" }),
      button(handover, opener(scene, "handover", [id]), { icon: "swap" }),
    )
  );
}

/** @param {Scene<any>} scene */
export function upkeepMenu(scene) {
  const [ids, [sheet, handover]] = [kept(scene), labels(scene)];
  return (
    ids.length > 0 && [
      menuItem("edit", sheet, "Skills, gear and notes.", opener(scene, "sheet", ids)),
      menuItem("swap", handover, "A weapon or gear changes hands.", opener(scene, "handover", ids)),
    ]
  );
}
