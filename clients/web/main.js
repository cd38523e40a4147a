// Chooses the screen from the address.
/** @import { Screen } from "./types.js" */
/** @import { Route } from "./links.js" */
import { h, mount } from "./kit/dom.js";
import { setTitle } from "./kit/layout.js";
import { keepMainBarInSight } from "./kit/main-bar.js";
import { closeSheets, overlays, withdrawUndo } from "./kit/sheets.js";
import { guardTaps } from "./kit/taps.js";
import { routeOf, seatsFor } from "./links.js";
import { welcomeScreen } from "./welcome.js";

/** @type {Screen | null} */
let screen = null;
let navigations = 0;

/** The host's page and the table are each fetched only by those who open them.
 * @param {Route} route @returns {Promise<() => Screen>} */
async function openerOf(route) {
  if (route.host) {
    const { Home } = await import("./host/home.js");
    return () => new Home(route.host);
  }
  if (route.token) {
    const { seatScreen } = await import("./table/screen.js");
    return () => seatScreen(route);
  }
  return () => welcomeScreen(route);
}

async function showRoute() {
  const navigation = ++navigations;
  const route = routeOf(location.hash);
  const seats = seatsFor(route);
  if (seats.length === 1) route.token ||= seats[0].token;
  const open = await openerOf(route);
  if (navigation !== navigations) return;
  screen?.close?.();
  closeSheets();
  withdrawUndo();
  setTitle("Tiltyard");
  const shown = open();
  screen = shown;
  mount(() => [h("div", { key: navigation }, shown.draw()), overlays()]);
}

guardTaps();
keepMainBarInSight();
addEventListener("hashchange", showRoute);
showRoute();
