// What the referee makes of a file while it is being typed, so that the forms need no rules.
/** @import { Ask, Doc } from "../types.js" */
import { Awaited } from "../../kit.js";

const TYPING_PAUSE_MS = 250;

/** @type {WeakMap<Doc, { asked: string, timer: number, game: Awaited<any> }>} */
const known = new WeakMap();

/**
 * The `game` of the file's view. The last good answer stays while the next is awaited, and beside a refusal.
 * @param {Doc} owner What the answer is kept with.
 * @param {Doc} file
 * @param {Ask} ask
 */
export function workedOut(owner, file, ask) {
  const work = known.get(owner) ?? { asked: "", timer: 0, game: new Awaited() };
  known.set(owner, work);
  const text = JSON.stringify({ name: "Draft", ...file });
  if (text !== work.asked) {
    const answer = () => ask({ type: "work_out", encounter: JSON.parse(text), alone: true }).then(({ game }) => game);
    clearTimeout(work.timer);
    work.timer = setTimeout(() => work.game.run(answer()), work.asked ? TYPING_PAUSE_MS : 0);
    work.asked = text;
  }
  return work.game;
}
