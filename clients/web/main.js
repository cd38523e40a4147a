// Chooses the screen from the address.
/** @import { Screen } from "./types.js" */
import { h, mount } from "./kit/dom.js";
import { setTitle } from "./kit/layout.js";
import { closeSheets, overlays } from "./kit/sheets.js";
import { heldSeats, routeOf } from "./links.js";
import { seatScreen } from "./table/screen.js";
import { welcomeScreen } from "./welcome.js";

/** @type {Screen | null} */
let screen = null;
let visits = 0;

async function follow() {
  const visit = ++visits;
  const route = routeOf(location.hash);
  const host = route.host ? await import("./host/home.js") : null;
  if (visit !== visits) return;
  screen?.close?.();
  closeSheets();
  setTitle("Tiltyard");
  route.token ||= heldSeats().find((held) => held.encounter === route.encounter)?.token ?? "";
  const shown = (screen = host ? new host.Home(route.host) : route.token ? seatScreen(route) : welcomeScreen(route));
  mount(() => [h("div", { key: visit }, shown.draw()), overlays()]);
}

addEventListener("hashchange", follow);
follow();
