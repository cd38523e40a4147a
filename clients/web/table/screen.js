// What a token opens: the invitation's choice of characters, or a seat at the table.
/** @import { Child } from "../types.js" */
/** @import { Route } from "../links.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { messagePage } from "../kit/layout.js";
import { button } from "../kit/parts.js";
import { closeSheets, toast } from "../kit/sheets.js";
import { go } from "../links.js";
import { Feed } from "../net/feed.js";
import { turnedAway } from "./joining/turned-away.js";
import { tablePage } from "./page.js";
import { loadPanels } from "./panels/loading.js";
import { loadForGm } from "./rulings/for-gm.js";
import { Session } from "./session.js";
import { resumeSheet } from "./upkeep/buttons.js";

/** @param {Route} route */
export function seatScreen(route) {
  const feed = new Feed(route.token, route.encounter, route.watch);
  /** @type {Awaited<Session>} */
  const seated = new Awaited();
  const picking = new Awaited();
  /** A seat's own link never needs it. @type {Awaited<typeof import("./joining/lobby.js")>} */
  const lobby = new Awaited();
  feed.onlobby = () => lobby.run(import("./joining/lobby.js"));
  feed.onjoined = () => seated.run(sit());

  async function sit() {
    const { seat } = feed.view.you;
    const [panels] = await Promise.all([loadPanels(feed.view.rules, seat), seat === "gm" && loadForGm()]);
    const session = new Session(feed, panels);
    // A reload in Replay opens it again.
    const { at, viewer } = history.state?.replay ?? route;
    if (history.state?.chronicle) await session.chronicle();
    else if (at) await session.replay(at, viewer);
    else resumeSheet(session);
    return session;
  }

  /** @param {string} why */
  function backToTheParty(why) {
    go(feed.link, { replace: true });
    toast(why);
  }

  /** @returns {Child} */
  function draw() {
    const { failure, down } = feed.connection;
    const campaignGoesOn = failure?.code === "deleted" && feed.campaign && (feed.view.previous || feed.view.next);
    if (campaignGoesOn) return h("div", { key: "deleted", mounted: () => backToTheParty(failure.message) });
    if (failure) return h("div", { key: "failed", mounted: closeSheets }, turnedAway(route, failure));
    if (seated.error || lobby.error)
      return messagePage(
        "The table did not load",
        seated.error || lobby.error,
        button("Try again", () => location.reload()),
      );
    if (seated.value) return seated.value.covered?.draw() ?? tablePage(seated.value);
    if (feed.lobby && lobby.value) return lobby.value.lobbyPage(feed, feed.lobby, picking);
    return messagePage("Tiltyard", down ? "The server cannot be reached. Still trying…" : "Finding your seat…");
  }

  function close() {
    feed.connection.close();
    seated.value?.close();
  }

  return { draw, close };
}
