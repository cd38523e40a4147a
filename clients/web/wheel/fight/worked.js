// What the referee makes of a file while it is being typed, so that the forms need no rules.
/** @import { Doc } from "../../types.js" */
/** @import { Ask, Game } from "./types.js" */
import { Awaited } from "../../kit.js";

const PAUSE = 250;

/** @type {WeakMap<Doc, { asked: string, timer: number, game: Awaited<Game> }>} */
const known = new WeakMap();

/** The last good answer stays while the next is awaited, and beside a refusal.
 * @param {Doc} owner What the answer is kept with. @param {Doc} file @param {Ask} ask */
export function workedOut(owner, file, ask) {
  const work = known.get(owner) ?? { asked: "", timer: 0, game: new Awaited() };
  known.set(owner, work);
  const text = JSON.stringify({ name: "Draft", rules: "fight", ...file });
  if (text !== work.asked) {
    const run = () => work.game.run(ask({ type: "work_out", encounter: JSON.parse(text) }).then(({ game }) => game));
    clearTimeout(work.timer);
    work.timer = setTimeout(run, work.asked ? PAUSE : 0);
    work.asked = text;
  }
  return work.game;
}

/** A refusal without the place in the file, which the form makes plain. @param {Awaited<Game>} game */
export const faultOf = (game) => game.error.replace(/^combatants\[0\]\./, "");
