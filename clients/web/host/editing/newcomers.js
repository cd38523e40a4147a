// How a sheet joins an encounter that is being written: the id, name and side that it gets there.
/** @import { Doc } from "../../types.js" */
/** @import { Editor } from "../roster.js" */
import { randomHex } from "../../net/connection.js";
import { withoutAccents } from "../library.js";

const IS_AN_ID = /^[a-z0-9][a-z0-9_-]{0,39}$/;
const RANDOM_ENDING = /-x[\da-f]{6}$/;

/** @param {Editor} editor @returns {Doc[]} */
const everyone = ({ plan, present = [] }) => [...present, ...plan.encounter.combatants];

/** @param {Editor} editor */
export const sidesOf = (editor) => [
  ...new Set(everyone(editor).flatMap(({ side }) => /** @type {string[]} */ (side ?? []))),
];

/** The same for two names or sides that the page prints alike. @param {string} text */
const asItReads = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim()
    .replace(/\.$/, "");

/** The empty seats that no sheet but `self` is about to fill. @param {Editor} editor @param {Doc} [self] */
export function seatsToFill({ plan, emptySeats = [] }, self) {
  /** @type {Doc[]} */
  const coming = plan.encounter.combatants;
  return emptySeats.filter(({ id }) => !coming.some((sheet) => sheet !== self && sheet.id === id));
}

/** An id that nobody else has, be they here, sitting out, or waiting for an Undo. Once given, it stays.
 * A player's character whose arrival was undone gets their old one, and with it their seat.
 * @param {Editor} editor @param {string} wanted An id, or a name to make one from. @param {Doc} self */
export function idFor(editor, wanted, self) {
  const { plan, setup, characters = [], emptySeats = [] } = editor;
  const words = withoutAccents(wanted).match(/[a-z0-9]+/g);
  const stem = IS_AN_ID.test(wanted) ? wanted : (words?.join("-").slice(0, 32) ?? "combatant");
  const ownSeat = seatsToFill(editor, self).find(
    (seat) => seat.id === stem || withoutAccents(seat.name) === withoutAccents(self.name.trim()),
  );
  if (ownSeat && self.control !== "gm") return ownSeat.id;

  const others = [...everyone(editor), ...(plan.removed ? [plan.removed.sheet] : [])].filter((each) => each !== self);
  // A sheet with a count may enter as copies, whose ids are its own with a number.
  const copies = others.flatMap(({ id, count = 0 }) =>
    Array.from({ length: Math.min(count, 100) }, (_, n) => `${id}-${n + 1}`),
  );
  const seats = [...characters, ...emptySeats].flatMap(({ id }) => [id, id.replace(/-\d+$/, "")]);
  const things = setup.otherIds?.(plan.encounter) ?? [];
  const taken = new Set([...setup.reservedIds, ...things, ...others.map(({ id }) => id), ...copies, ...seats]);
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem.slice(0, 32)}-${number}`;
  return id;
}

/** An id without its number or its random ending. @param {string} id */
const stemOf = (id) => id.replace(/(-\d+|-x[\da-f]{6})+$/, "").slice(0, 32);

/** Gives the id in play for an id in the draft. One such as "sniper-3" would tell of two more, so the hidden get
 * endings by chance, and their copies in sight move up into the ids that this frees.
 * @param {Doc[]} sheets @returns {(id: string) => string} */
export function idsInPlay(sheets) {
  const foes = sheets.filter(({ control }) => control === "gm");
  const inPlay = new Map();
  for (const stem of new Set(foes.map(({ id }) => stemOf(id)))) {
    const copies = foes.filter(({ id }) => stemOf(id) === stem);
    const forTheSeen = copies.filter(({ id, hidden }) => !(hidden && RANDOM_ENDING.test(id))).map(({ id }) => id);
    for (const { id, hidden } of copies) inPlay.set(id, hidden ? `${stem}-x${randomHex(3)}` : forTheSeen.shift());
  }
  return (id) => inPlay.get(id) ?? id;
}

/** A copy of an encounter file, with `idsInPlay`. @param {Editor} editor @param {Doc} draft @returns {Doc} */
export function fileToPlay({ setup }, draft) {
  const file = JSON.parse(JSON.stringify(draft));
  const inPlay = idsInPlay(file.combatants);
  for (const sheet of file.combatants) sheet.id = inPlay(sheet.id);
  for (const [part, field] of Object.entries(setup.idLists))
    for (const entry of file[part] ?? []) entry[field] &&= entry[field].map(inPlay);
  return file;
}

/** A copy's name without its number. @param {string} name */
const unnumbered = (name) => name.replace(/ \d+$/, "");

/** "Guard" again is "Guard 2". The referee numbers those who enter as copies. @param {Editor} editor @param {Doc} sheet */
export function nameFor(editor, sheet) {
  if (editor.setup.entersAsCopies?.(sheet)) return sheet.name;
  const others = [...everyone(editor), ...(editor.characters ?? [])].filter(({ id }) => id !== sheet.id);
  const taken = new Set(others.map(({ name = "" }) => asItReads(name)));
  let { name } = sheet;
  for (let number = 2; taken.has(asItReads(name)); number++) name = `${unnumbered(sheet.name).slice(0, 76)} ${number}`;
  return name;
}

/** As the others on that side spell it. @param {Editor} editor @param {string} side @param {Doc} [self] */
export function sideSpelled(editor, side, self) {
  const known = everyone(editor).filter((each) => each !== self && (!each.hidden || self?.hidden));
  const ally = known.find((each) => asItReads(each.side ?? "") === asItReads(side));
  return ally?.side ?? side;
}

/** A character joins the side with the most players. A foe joins the GM's last combatant who is not their ally.
 * The hidden do not count, since the players will read this side.
 * @param {Editor} editor @param {boolean} foe @param {Doc[]} [coming] Those who are about to join too.
 * @returns {string} */
export function sideFor(editor, foe, coming = []) {
  const sided = [...everyone(editor), ...coming].filter(({ side, hidden }) => side && !hidden);
  const players = sided.filter(({ control }) => control !== "gm");
  const playersOn = (/** @type {Doc} */ { side }) => players.filter((each) => each.side === side).length;
  const most = Math.max(1, ...players.map(playersOn));
  if (!foe) return players.findLast((each) => playersOn(each) === most)?.side ?? "party";
  const opposing = sided.filter((each) => each.control === "gm" && playersOn(each) < most);
  return (opposing.findLast((each) => !playersOn(each)) ?? opposing.at(-1))?.side ?? "opposition";
}

/** The sheet without what ties it to the map or the combatants of another encounter. @param {Editor} editor @param {Doc} sheet */
export const unplaced = ({ setup }, sheet) =>
  Object.fromEntries(Object.entries(sheet).filter(([field]) => !setup.placement.includes(field)));

/** Adds a copy of `source`, as someone new. @param {Editor} editor @param {Doc} source @param {string} [side] @returns {Doc} */
export function addCombatant(editor, source, side = sideFor(editor, source.control === "gm")) {
  /** @type {Doc} */
  const sheet = { ...structuredClone(source), id: "", side: sideSpelled(editor, side) };
  sheet.name = nameFor(editor, sheet);
  sheet.id = idFor(editor, (sheet.name === source.name && source.id) || sheet.name, sheet);
  editor.plan.encounter.combatants.push(sheet);
  return sheet;
}

/** For the library: "Guard 2" is left out beside "Guard". @param {Editor} editor @param {Doc[]} sheets */
export function originalsOf({ library }, sheets) {
  const known = new Set([...sheets, ...library.all.map(({ sheet }) => sheet)].map(({ name }) => name));
  const originals = sheets.filter(({ name }) => name === unnumbered(name) || !known.has(unnumbered(name)));
  return originals.map((sheet) => ({ sheet, warnings: /** @type {string[]} */ ([]) }));
}

/** Gives the library those of these who are new to it. It keeps the rest as it has them, whatever was changed here.
 * Gives the server's reason if it would not.
 * @param {Editor} editor @param {Doc[]} sheets */
export async function keepPlayed(editor, sheets) {
  const { plan, library, characters = [] } = editor;
  const items = originalsOf(editor, sheets).filter(({ sheet }) => !characters.some(({ id }) => id === sheet.id));
  const typed = items.filter(({ sheet }) => plan.typed?.includes(sheet.id));
  const played = items
    .filter((item) => !typed.includes(item))
    .map((item) => library.sampleFoes.find(({ sheet }) => sheet.name === item.sheet.name) ?? item);
  return (await library.keep(played, "played")) || library.keep(typed, "typed");
}
