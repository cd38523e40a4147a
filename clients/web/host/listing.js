// The server's encounters, for the host to open, delete or bring back.
/** @import { SetupPanels } from "../types.js" */
/** @import { Deletion, Listing } from "../wire.js" */
/** @import { Home } from "./home.js" */
/** @import { Tone } from "../kit/parts.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { bind, textField } from "../kit/fields.js";
import { icon } from "../kit/icons.js";
import { button, chip, fold, iconButton, words } from "../kit/parts.js";
import { openSheet, toast } from "../kit/sheets.js";
import { ago, dated } from "../kit/time.js";
import { dropSeats, go, heldSeats } from "../links.js";
import { matches } from "./library.js";

const FIRST_SHOWN = 5;
const MAX_SHOWN = 50;

/** @type {Record<string, [string, Tone]>} */
const STATUS = {
  waiting: ["Not started", "warn"],
  party: ["The party's table", "good"],
  playing: ["In play", "good"],
  ended: ["Over", ""],
  opened: ["Opened", ""],
  damaged: ["Damaged", "bad"],
};

const shown = { search: "", rows: FIRST_SHOWN };

/** @param {Home} home @param {Record<string, SetupPanels>} setups */
export function listingCard(home, setups) {
  const all = home.listings ?? [];
  if (!all.length) return null;
  const searchable = all.length > FIRST_SHOWN;
  const found = all.filter(({ name }) => !searchable || matches(name, shown.search));
  /** @param {Listing} listing */
  const row = (listing) =>
    h(
      "li.row",
      { key: listing.encounter },
      h(
        "button.menu-item",
        { onclick: () => open(home, listing) },
        icon("shield"),
        h(
          "span.grow",
          h("strong", listing.name || listing.encounter),
          h("span.hint", `${setups[listing.rules]?.title ?? listing.rules} · ${ago(listing.time)}`),
        ),
        chip(...(STATUS[listing.status] ?? [words(listing.status)])),
      ),
      iconButton("trash", `Delete ${listing.name}`, () => remove(home, listing)),
    );
  return h(
    "section.stack",
    h(
      "div.spread",
      h("h2", "On this server"),
      searchable &&
        textField("Find an encounter", bind(shown, "search"), { bare: true, type: "search", placeholder: "Find" }),
    ),
    found.length ? h("ul.card.list", found.slice(0, shown.rows).map(row)) : h("p.muted", "No encounter has that name."),
    found.length > shown.rows &&
      button(`Show more (${found.length - shown.rows})`, () => (shown.rows += MAX_SHOWN), { kind: "quiet small" }),
  );
}

/** @param {Home} home */
export function deletedCard(home) {
  /** @param {Deletion} deletion */
  const row = (deletion) => {
    const name = deletion.name || deletion.encounter;
    return h(
      "li.row",
      { key: deletion.encounter },
      h("span.grow.deleted", h("strong", name), h("span.hint", `Kept until ${dated(deletion.until)}`)),
      button("Bring back", () => bringBack(home, deletion), { kind: "small", "aria-label": `Bring back ${name}` }),
      iconButton("trash", `Delete ${name} for good`, () => purge(home, deletion)),
    );
  };
  const { deleted } = home;
  return deleted.length > 0 && fold(`Deleted (${deleted.length})`, h("ul.list", deleted.slice(0, MAX_SHOWN).map(row)));
}

/** @param {string} title @param {string} warning @param {string} verb @param {string} kind @param {(close: () => void) => Promise<void>} act */
function confirm(title, warning, verb, kind, act) {
  const work = new Awaited();
  openSheet(title, (close) => [
    h("p", warning),
    work.problem(),
    button(verb, () => work.run(act(close)), { kind, disabled: work.busy }),
  ]);
}

/** @param {Home} home @param {Listing} listing */
function open(home, { encounter, name }) {
  const held = heldSeats().find((each) => each.encounter === encounter && each.seat === "gm");
  if (held) return go(`${held.token}&e=${encounter}`);
  const warning = "This browser does not hold the GM's link. A new one replaces the old, and the story says so.";
  confirm(name, warning, "Take the GM's seat", "primary", async () =>
    go(`${(await home.ask({ type: "gm_link", encounter })).token}&e=${encounter}`),
  );
}

/** @param {Home} home @param {Listing} listing */
function remove(home, { encounter, name }) {
  const warning =
    "Its links stop working. If it is the latest of a campaign, so does everyone's way into the earlier ones. " +
    "For 7 days you can bring it back, links and all, unless the server runs out of room.";
  confirm(`Delete ${name}?`, warning, "Delete it", "danger", async (close) => {
    const { until } = await home.ask({ type: "delete", encounter });
    if (!until) dropSeats((held) => held.encounter === encounter);
    await home.relist();
    close();
    toast(until ? "It has moved to Deleted." : "The server is full, so it is gone for good.");
  });
}

/** @param {Home} home @param {Deletion} deletion */
function purge(home, { encounter, name }) {
  confirm(
    `Delete ${name} for good?`,
    "Its log and its links cannot be brought back.",
    "Delete it",
    "danger",
    async (close) => {
      await home.ask({ type: "delete", encounter, for_good: true });
      dropSeats((held) => held.encounter === encounter);
      await home.relist();
      close();
    },
  );
}

/** @param {Home} home @param {Deletion} deletion */
function bringBack(home, { encounter, name }) {
  const work = async () => {
    await home.ask({ type: "undelete", encounter });
    await home.relist();
    toast(`${name} is back, and its links work again.`);
  };
  return home.opening.run(work());
}
