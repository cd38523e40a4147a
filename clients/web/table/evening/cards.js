// The party's table: a way to roll, the latest roll, and for the GM the way to a fight.
/** @import { Child, Entry, Roller } from "../../types.js" */
/** @import { Session } from "../session.js" */
import { h } from "../../kit/dom.js";
import { button, card } from "../../kit/parts.js";
import { toast } from "../../kit/sheets.js";
import { startNext } from "../menu/menu.js";
import { excerpt } from "../story/entries.js";
import { abilityButton, openRollSheet, ownCharacters } from "./roll-sheet.js";

export { openRollSheet };

const SKILLS_AT_HAND = 6;

/** @param {Session} table @param {Roller} [roller] Left out for a seat that cannot roll. @returns {Child} */
export function cards(table, roller) {
  const { party_table, next } = table.view;
  /** On a player's phone it could lie below a whole script. @param {HTMLElement} node */
  const mounted = (node) => table.gm || node.scrollIntoView({ block: "nearest" });
  const open = roller?.openRolls(table).map((each) => h("div", { key: each.props.key, mounted }, each));
  return party_table ? [table.live && !next && rollCard(table, roller), latestRoll(table), open] : open;
}

/** @param {Session} table @param {Roller} [roller] */
function rollCard(table, roller) {
  const [own] = table.gm ? [] : ownCharacters(table);
  const skills = own && roller ? roller.abilities(table, own).filter(({ skill, usual }) => skill && usual) : [];
  const fight = () => startNext(table).catch((error) => toast(error.message));
  const kind = table.gm ? "" : "primary";
  return card(
    { key: "party", class: "party-table", "aria-label": "The party's table" },
    h(
      "header.wrap",
      own && table.crest(own),
      h("h2.grow", own ? table.name(own) : "The party's table"),
      table.gm && button("Start a fight", fight, { kind: "primary", icon: "sword" }),
      roller && button("Roll", () => openRollSheet(table, roller), { kind, icon: "dice" }),
    ),
    roller &&
      skills.length > 0 &&
      h(
        "div.abilities",
        skills
          .slice(0, SKILLS_AT_HAND)
          .map((each) => abilityButton(each, () => openRollSheet(table, roller, each.key))),
      ),
  );
}

/** @param {Entry} entry */
const showsDice = ({ events, story }) =>
  story.length > 0 &&
  events.some((event) => event.type === "DiceReused" || (event.type === "DiceRolled" && !event.kept));

/** On a laptop the story is in sight. @param {Session} table */
function latestRoll(table) {
  const latest = table.entries.findLast((entry) => showsDice(entry) && !table.undone(entry.seq));
  return latest && card({ key: "latest", class: "phone-only latest-roll" }, excerpt(table, [latest], "Latest roll"));
}
