// Chooses the screen from the address.
/** @import { Screen } from "./types.js" */
import { h, mount } from "./kit/dom.js";
import { setTitle } from "./kit/layout.js";
import { closeSheets, overlays } from "./kit/sheets.js";
import { routeOf, seatsFor } from "./links.js";
import { seatScreen } from "./table/screen.js";
import { welcomeScreen } from "./welcome.js";

/** @type {Screen | null} */
let screen = null;
let navigations = 0;

async function showRoute() {
  const navigation = ++navigations;
  const route = routeOf(location.hash);
  const host = route.host ? await import("./host/home.js") : null;
  if (navigation !== navigations) return;
  screen?.close?.();
  closeSheets();
  setTitle("Tiltyard");
  const seats = seatsFor(route);
  if (seats.length === 1) route.token ||= seats[0].token;
  const shown = host ? new host.Home(route.host) : route.token ? seatScreen(route) : welcomeScreen(route);
  screen = shown;
  mount(() => [h("div", { key: navigation }, shown.draw()), overlays()]);
}

addEventListener("hashchange", showRoute);
showRoute();
