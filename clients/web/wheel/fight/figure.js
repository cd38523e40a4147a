// A fighter drawn: the body in its stance and armor, and the rest as badges.
/** @import { Fighter, Scene } from "./types.js" */
import { chip, h, plural, spoken, words } from "../../kit.js";
import { signed } from "../dice.js";
import { CHAIN } from "./moves.js";

/** Each part's outline, and where its dice are written. The figure faces the reader.
 * @type {Record<string, [string, number, number]>} */
const BODY = {
  head: ["M36 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z", 36, 16],
  torso: ["M25 23h22l-2 29H27z", 36, 41],
  right_arm: ["M23 23q-7 1-8 8l-3 21h10l1-12z", 18, 44],
  left_arm: ["M49 23q7 1 8 8l3 21H50l-1-12z", 54, 44],
  right_leg: ["M26 54h9l-2 34H21z", 29, 74],
  left_leg: ["M46 54h-9l2 34h12z", 43, 74],
};

/** The weapon is raised, lowered or across the body. @type {Record<string, string>} */
const GUARDS = { aggressive: "165deg", neutral: "22deg", defensive: "-84deg" };
/** From the hand. @type {Record<string, string>} */
const BLADES = {
  shortest: "M0-2v17M-3 4h6",
  short: "M0-2v26M-4 4h8",
  long: "M0-3v38M-5 4h10",
  longer: "M0-32v68M0 24l-6 3v6l6-2",
  longest: "M0-42v80l-2-8h4z",
};

/** @param {Fighter} fighter */
function armorWords({ armor }) {
  const pieces = Object.entries(armor).flatMap(([place, { dice, left, lost }]) =>
    dice ? `${words(place)} ${left}D${lost ? `, ${lost} lost` : ""}` : [],
  );
  return pieces.length ? `Armor: ${pieces.join("; ")}` : "No armor";
}

/** Lines in the air behind one who runs. */
const WAKE = "M62 22h12M64 36h14M62 50h10";

/** In hesitation or in flight. @param {Fighter} fighter */
const isRunning = ({ out, down, fleeing, hesitation, reaction }) =>
  out === "fled" || (!out && !down && (fleeing || (hesitation > 0 && reaction === "run")));

/** @param {Scene} scene @param {string} who */
export function figure(scene, who) {
  const { profiles, fighters, reference } = scene.view.game;
  const [profile, fighter] = [profiles[who], fighters[who]];
  const fallen = fighter.down || ["incapacitated", "dying", "swooned"].includes(fighter.out);
  const running = isRunning(fighter);
  const posture = running ? "Running" : `${words(fighter.stance)} stance`;
  const parts = Object.entries(BODY).map(([place, [d, x, y]]) => {
    const piece = fighter.armor[place];
    const worn = piece && piece.left + piece.lost > 0;
    return h(
      "g",
      { class: [place, piece?.left > 0 && "clad", piece?.lost > 0 && "worn"] },
      h("path", { d }),
      worn && h("text", { x, y }, piece.left),
    );
  });
  return h(
    "svg.figure",
    { viewBox: "0 0 72 90", role: "img", "aria-label": `${posture}. ${armorWords(fighter)}` },
    running && h("path.wake", { d: WAKE }),
    h(
      "g.body",
      { class: [fallen && "fallen", running && "running"] },
      parts,
      profile.shield > 0 && h("path.shield", { d: "M55 49h15v8q0 7-7.5 10Q55 64 55 57z" }),
      fighter.weapon !== reference.unarmed &&
        h("path.blade", {
          d: BLADES[profile.weapons[fighter.weapon].length],
          style: { "--guard": GUARDS[fighter.stance] },
        }),
    ),
  );
}

/** All that bears on a fighter's dice and actions. @param {Scene} scene @param {string} who */
export function conditions(scene, who) {
  const { fighters, to_enter } = scene.view.game;
  const { out, toll, stance, down, locks, modifiers, hesitation, reaction, lost_actions, fleeing, enters } =
    fighters[who];
  /** @param {number} dice @param {number} ob */
  const shift = (dice, ob) => [dice && `${signed(dice)}D`, ob && `${signed(ob)} Ob`].filter(Boolean).join(" ");
  if (out) return [chip(words(out), "bad", "flag")];
  return [
    to_enter[who] && chip(to_enter[who] === "next" ? `Enters in exchange ${enters}` : "Held back", "", "clock"),
    toll.dice + toll.ob > 0 && chip([spoken("Wounds: "), shift(-toll.dice, toll.ob)], "bad", "drop"),
    stance !== "neutral" && chip(words(stance), "accent", stance === "defensive" ? "shield" : "sword"),
    down && chip("Down", "bad", "download"),
    Object.entries(locks).map(([holder, dice]) =>
      chip([spoken("Locked: "), `−${dice}D by ${scene.name(holder)}`], "bad", CHAIN),
    ),
    hesitation > 0 && chip(`Hesitates ${hesitation}${reaction === "run" ? ", running" : ""}`, "warn", "pause"),
    lost_actions > 0 && chip(`Loses ${plural(lost_actions, "action")}`, "warn", "close"),
    modifiers.map(({ name, dice, ob }) => chip(`${shift(dice, ob)} ${name}`, dice < 0 || ob > 0 ? "warn" : "good")),
    fleeing && chip("Fleeing", "warn", "skip"),
  ]
    .flat()
    .filter(Boolean);
}
