// Who faces whom, and how each of them stands.
/** @import { Child, Pair, Scene } from "./types.js" */
import { clippedName, h, icon, iconButton, spoken, words } from "../../kit.js";
import { woundTrack } from "../character.js";
import { checkCard, clashCard } from "./clash.js";
import { VOLLEYS } from "../volleys.js";
import { openFighter } from "./fighter.js";
import { conditions, figure } from "./figure.js";
import { comingOf, glyph, moveWords, tint } from "./moves.js";

/** Three small cards: blank, face down, or turned over. @param {Scene} scene @param {string} who */
function hand(scene, who) {
  const { tempos, volley, phase } = scene.view.game;
  const { ready, revealed } = tempos[who];
  const isScripting = phase === "script" && !scene.view.ending;
  const small = (/** @type {number} */ n) => {
    const shown = revealed[n - 1];
    const moves = shown ?? (ready ? comingOf(scene, who)[n]?.map(({ move }) => move) : undefined);
    const told = moves && `Volley ${n}: ${moves.map((move) => moveWords(scene, move)).join("; ") || "nothing"}`;
    return h(
      "span",
      {
        key: `${n}${Boolean(shown)}`,
        class: [shown ? "turned" : ready && "sealed", shown && n === volley && "now"],
        title: told,
      },
      moves?.map((move) => h("i", { class: tint(scene, move.action) }, glyph(move.action))),
      told && spoken(told),
    );
  };
  return h(
    "div.hand",
    VOLLEYS.map(small),
    isScripting && h("b", { class: ready && "good" }, ready ? "Ready" : "Scripting"),
  );
}

/** @param {Scene} scene @param {string} who */
function tile(scene, who) {
  const { profiles, fighters, exchange, reference, to_enter } = scene.view.game;
  const [profile, fighter, name] = [profiles[who], fighters[who], scene.name(who)];
  const gm = scene.live?.gm && scene.live;
  const artha = Object.entries(fighter.artha).flatMap(([kind, points]) =>
    points ? `${points}\u00a0${words(kind)}` : [],
  );
  return h(
    "article.fighter",
    {
      "data-fighter": who,
      "aria-label": name,
      class: [`side-${scene.side(who) % 4}`, (fighter.out || who in to_enter) && "out"],
    },
    h(
      "header.row",
      h(
        "button.row.grow",
        { type: "button", onclick: () => openFighter(scene, who) },
        scene.crest(who),
        clippedName(name),
      ),
      gm && iconButton("scales", `Rule on ${name}`, () => gm.manage(who), { kind: "small quiet" }),
    ),
    figure(scene, who),
    h(
      "p.gear",
      h("b", fighter.weapon),
      h("span.hint", `Reflexes ${fighter.toll.reflexes}`),
      h("span.hint", artha.join(", ")),
    ),
    woundTrack(reference, profile, fighter),
    h("div.wrap.conditions", conditions(scene, who)),
    !fighter.out && fighter.enters <= exchange && hand(scene, who),
  );
}

/** The marker slides to whoever holds the advantage. @param {Scene} scene @param {Pair} pair */
function advantageBar(scene, { combatant, foe, advantage }) {
  const [left, right] = [combatant, foe].sort((one, other) => scene.side(one) - scene.side(other));
  const marker = {
    class: advantage && `held side-${scene.side(advantage) % 4}`,
    style: { "--at": advantage ? Number(advantage === right) : 0.5 },
  };
  const told = advantage
    ? `${scene.name(advantage)} has the advantage over ${scene.name(advantage === left ? right : left)}`
    : `${scene.name(left)} and ${scene.name(right)} are even`;
  return h(
    "div.tug.row",
    { key: `${left}+${right}`, role: "img", "aria-label": told },
    scene.crest(left),
    h(
      "span.grow",
      h(
        "b",
        marker,
        advantage === left && icon("back"),
        advantage ? "Advantage" : "Even",
        advantage === right && icon("next"),
      ),
    ),
    scene.crest(right),
  );
}

/** Whether this is a player's own fighter. @param {Scene} scene @param {string} who */
const isOwn = ({ view, seat }, who) => seat !== "gm" && view.control[who] === seat;

/** Those who are engaged with each other, however indirectly. A player's own come first. @param {Scene} scene */
function bouts(scene) {
  const { game } = scene.view;
  const own = (/** @type {string} */ who) => Number(isOwn(scene, who));
  const everyone = Object.keys(game.fighters).sort((a, b) => own(b) - own(a));
  /** @type {string[][]} */
  let groups = [];
  for (const { combatant, foe } of Object.values(game.pairs)) {
    const joined = groups.filter((group) => group.includes(combatant) || group.includes(foe));
    const members = [combatant, foe, ...joined.flat()];
    groups = [...groups.filter((group) => !joined.includes(group)), everyone.filter((who) => members.includes(who))];
  }
  const out = (/** @type {string} */ who) => Number(Boolean(game.fighters[who].out));
  const rank = (/** @type {string[]} */ group) => everyone.indexOf(group[0]);
  return {
    groups: groups.sort((a, b) => rank(a) - rank(b)),
    rest: everyone.filter((who) => !groups.flat().includes(who)).sort((a, b) => own(b) - own(a) || out(a) - out(b)),
  };
}

/** @param {Scene} scene @returns {Child} */
export function board(scene) {
  const { groups, rest } = bouts(scene);
  const pairs = Object.values(scene.view.game.pairs);
  /** @param {string[]} group @param {Child} foot */
  function bout(group, foot) {
    const first = Math.min(...group.map((who) => scene.side(who)));
    const sides = [true, false].map((left) => group.filter((who) => (scene.side(who) === first) === left));
    const columns = sides[1].length ? sides : [0, 1].map((odd) => group.filter((_, n) => n % 2 === odd));
    return h(
      "div.card.bout",
      {
        key: group[0],
        class: group.length > 2 && "crowded",
        style: { "--shares": columns.map(({ length }) => `minmax(0, ${Math.min(length, 3)}fr)`).join(" ") },
      },
      columns.map((some) =>
        h(
          "div.stack",
          some.map((who) => h("div.stand", { key: who }, tile(scene, who))),
        ),
      ),
      foot,
    );
  }
  const unengaged = rest.length > 0 && bout(rest, groups.length > 0 && h("p.eyebrow", "Not engaged"));
  const isOwnUnengaged = rest.some((who) => isOwn(scene, who)) && !groups.flat().some((who) => isOwn(scene, who));
  const betweenExchanges = !scene.view.game.volley;
  return [
    checkCard(scene),
    !betweenExchanges && clashCard(scene),
    h(
      "div.bouts",
      isOwnUnengaged && unengaged,
      groups.map((group) =>
        bout(
          group,
          pairs.filter(({ foe }) => group.includes(foe)).map((pair) => advantageBar(scene, pair)),
        ),
      ),
      !isOwnUnengaged && unengaged,
    ),
    betweenExchanges && clashCard(scene),
  ];
}
