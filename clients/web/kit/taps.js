// The one guard against a tap that was meant for something else. A tap counts only if its control stood there, as it
// is now, long enough to be seen. That stops the second half of a double tap, and a tap that a new prompt slid under.
import { beforeEachDraw, topLayer } from "./dom.js";

/** In milliseconds. The halves of a double tap are up to 250 apart, and nobody reads and aims in less. */
const TIME_TO_SEE = 300;
/** A finger may rest this long before it lifts, and what changes under it meanwhile still counts. */
const LONGEST_PRESS = 2000;
const CONTROLS = "button, a, summary, label, .tappable";

/** @typedef {{ name: string, box: DOMRect }} Look How a control looked. */
/** @typedef {{ until: number, layer: Element, looks: Map<Element, Look> }} Frame The screen, until a draw replaced it. */

/** @type {Frame[]} */
let frames = [];
/** @type {{ time: number, control: Element, box: DOMRect, sent: boolean } | null} */
let lastTap = null;
let pressedAt = 0;

/** @param {Element} control @returns {Look} */
const lookOf = (control) => ({
  name: control.getAttribute("aria-label") ?? control.textContent ?? "",
  box: control.getBoundingClientRect(),
});

/** @param {DOMRect} box @param {MouseEvent} tap */
const holds = (box, { clientX: x, clientY: y }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;

function rememberFrame() {
  const until = performance.now();
  const layer = topLayer();
  const usable = [...layer.querySelectorAll(CONTROLS)].filter((control) => !control.matches(":disabled"));
  const looks = new Map(usable.map((control) => [control, lookOf(control)]));
  frames = [...frames.filter((frame) => until - frame.until < LONGEST_PRESS), { until, layer, looks }];
}

/** @param {Frame} frame @param {Element} control @param {MouseEvent} tap */
function stoodThere(frame, control, tap) {
  const then = frame.looks.get(control);
  const now = lookOf(control);
  if (then?.name !== now.name) return false;
  // A phone gives a near miss to the nearest control, so a tap may lie outside one that has not moved.
  const hasNotMoved = then.box.x === now.box.x && then.box.y === now.box.y;
  return hasNotMoved || holds(then.box, tap);
}

/** Whether the last tap's control has uncovered another, or would send its command twice.
 * @param {Element | null} control @param {MouseEvent} tap */
function echoesLastTap(control, tap) {
  if (!lastTap || pressedAt - lastTap.time > TIME_TO_SEE) return false;
  return control === lastTap.control ? lastTap.sent : holds(lastTap.box, tap);
}

/** @param {Element | null} control @param {MouseEvent} tap */
function wasMeant(control, tap) {
  const unseen = frames.filter(({ until }) => pressedAt - until < TIME_TO_SEE);
  const layer = topLayer();
  if (unseen.some((frame) => frame.layer !== layer)) return false;
  // A sheet that has shrunk leaves its backdrop under the finger, which is no control and yet closes it.
  if (echoesLastTap(control, tap)) return false;
  return !control || unseen.every((frame) => stoodThere(frame, control, tap));
}

/** @param {MouseEvent} tap */
function judge(tap) {
  const isFromKeyboardOrScript = tap.detail === 0;
  if (isFromKeyboardOrScript || !(tap.target instanceof Element)) return;
  const control = tap.target.closest(CONTROLS);
  if (!wasMeant(control, tap)) {
    tap.preventDefault();
    tap.stopImmediatePropagation();
  } else if (control && tap.type === "click") {
    lastTap = { time: tap.timeStamp, control, box: control.getBoundingClientRect(), sent: false };
  }
}

/** A stepper may be tapped as fast as anyone likes, but a control that has just sent a command may not. */
export function tapHasSent() {
  if (lastTap) lastTap.sent = true;
}

export function guardTaps() {
  beforeEachDraw(rememberFrame);
  addEventListener("pointerdown", ({ timeStamp }) => (pressedAt = timeStamp), { capture: true });
  // A press already opens a list, moves the focus, or closes a sheet from outside.
  addEventListener("mousedown", judge, { capture: true });
  addEventListener("click", judge, { capture: true });
}
