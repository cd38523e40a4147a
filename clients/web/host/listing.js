// The server's campaigns and their encounters, for the host to open, move, delete or bring back.
/** @import { SetupPanels } from "../types.js" */
/** @import { Listed, ListedDeletion } from "../wire.js" */
/** @import { Home } from "./home.js" */
/** @import { Tone } from "../kit/parts.js" */
import { Awaited } from "../kit/awaited.js";
import { h } from "../kit/dom.js";
import { bind, textField } from "../kit/fields.js";
import { icon } from "../kit/icons.js";
import { button, chip, fold, iconButton, plural, words } from "../kit/parts.js";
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

/** In the order in which each group first comes. @template T @param {T[]} items @param {(item: T) => string} keyOf */
function grouped(items, keyOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups.values()];
}

/** @param {string} status @param {boolean} partyHasLeft */
function statusChip(status, partyHasLeft) {
  if (partyHasLeft && ["waiting", "playing"].includes(status)) return chip("Unfinished");
  return chip(...(STATUS[status] ?? [words(status)]));
}

/** @param {Home} home @param {Record<string, SetupPanels>} setups */
export function listingCard(home, setups) {
  const listings = home.listings ?? [];
  if (!listings.length) return null;
  const searchable = listings.length > FIRST_SHOWN;
  const search = searchable ? shown.search : "";
  /** @param {Listed} listing */
  const isFound = ({ name }) => matches(name, search);
  const found = grouped(listings, ({ campaign }) => campaign)
    .map((campaign) => campaign.sort((one, other) => other.place - one.place))
    .filter((campaign) => campaign.some(isFound));

  /** @param {Listed} listing @param {Listed[]} campaign The present encounter first. */
  const encounterRow = (listing, campaign) =>
    h(
      "div.row",
      { key: listing.encounter },
      h(
        "button.menu-item",
        { onclick: () => open(home, listing, campaign) },
        h("span.laptop-only", icon("shield")),
        h(
          "span.grow",
          h("strong", listing.name || listing.encounter),
          h("span.hint", `${setups[listing.rules]?.title ?? listing.rules} · ${ago(listing.time)}`),
        ),
        statusChip(listing.status, listing !== campaign[0]),
      ),
      listing === campaign[0] &&
        listing.status !== "damaged" &&
        iconButton("download", `Move ${listing.name} to another server`, () => home.opening.run(save(home, campaign))),
      iconButton("trash", `Delete ${listing.name}`, () => remove(home, listing, campaign)),
    );

  /** @param {Listed[]} campaign */
  function campaignRow(campaign) {
    const [present, ...earlier] = campaign;
    const rows = earlier.filter(isFound).map((listing) => encounterRow(listing, campaign));
    const rest = search ? rows : fold(plural(earlier.length, "earlier encounter"), rows);
    return h(
      "li.campaign",
      { key: present.campaign },
      encounterRow(present, campaign),
      rows.length > 0 && h("div.earlier", rest),
    );
  }

  return h(
    "section.stack",
    h(
      "div.spread",
      h("h2", "On this server"),
      searchable &&
        textField("Find an encounter", bind(shown, "search"), { bare: true, type: "search", placeholder: "Find" }),
    ),
    found.length
      ? h("ul.card.list", found.slice(0, shown.rows).map(campaignRow))
      : h("p.muted", "No encounter has that name."),
    found.length > shown.rows &&
      button(`Show more (${found.length - shown.rows})`, () => (shown.rows += MAX_SHOWN), { kind: "quiet small" }),
  );
}

/** @param {Home} home */
export function deletedCard(home) {
  /** @param {ListedDeletion[]} together */
  const row = (together) => {
    const [{ encounter, until = 0 }] = together;
    const name = nameOf(together);
    return h(
      "li.row",
      { key: encounter },
      h("span.grow.deleted", h("strong", name), h("span.hint", `Kept until ${dated(until)}`)),
      button("Bring back", () => bringBack(home, together), { kind: "small", "aria-label": `Bring back ${name}` }),
      iconButton("trash", `Delete ${name} for good`, () => purge(home, together)),
    );
  };
  const deleted = grouped(home.deleted, ({ campaign, time }) => `${campaign} ${time}`);
  return deleted.length > 0 && fold(`Deleted (${deleted.length})`, h("ul.list", deleted.slice(0, MAX_SHOWN).map(row)));
}

/** @param {ListedDeletion[]} together Encounters that were deleted at once. */
function nameOf(together) {
  const { name, encounter } = together.find((each) => each.encounter === each.campaign) ?? together[0];
  return `${name || encounter}${together.length > 1 ? ` and ${together.length - 1} more` : ""}`;
}

/** @typedef {[verb: string, kind: string, act: (close: () => void) => Promise<void>]} Choice */

/** @param {string} title @param {string[]} warnings @param {...Choice} choices */
function confirm(title, warnings, ...choices) {
  const work = new Awaited();
  openSheet(title, (close) => [
    warnings.map((warning) => h("p", warning)),
    work.problem(),
    choices.map(([verb, kind, act]) => button(verb, () => work.run(act(close)), { kind, disabled: work.busy })),
  ]);
}

/** @param {Home} home @param {Listed} listing @param {Listed[]} campaign */
function open(home, { encounter, name }, campaign) {
  const held = heldSeats().find(
    (each) => each.seat === "gm" && campaign.some((one) => one.encounter === each.encounter),
  );
  if (held) return go(`${held.token}&e=${encounter}`);
  const warning = "This browser does not hold the GM's link. A new one replaces the old, and the story says so.";
  const takeSeat = async () => go(`${(await home.ask({ type: "gm_link", encounter })).token}&e=${encounter}`);
  confirm(name, [warning], ["Take the GM's seat", "primary", takeSeat]);
}

/** @param {Home} home @param {Listed[]} campaign */
async function save(home, campaign) {
  (await import("./moving.js")).openSaving(home, campaign[0], campaign.length);
}

/** @param {Listed} listing @param {Listed[]} campaign */
function whatDeletingDoes(listing, campaign) {
  if (campaign.length === 1) return "Its links stop working, and its library goes with it.";
  const party =
    listing === campaign[0] ? `The party goes back to ${campaign[1].name}.` : "The campaign closes over the gap.";
  return `${party} Everyone's link keeps working while any of its encounters is left. A link to this fight alone stops.`;
}

/** @param {Home} home @param {Listed} listing @param {Listed[]} campaign */
function remove(home, listing, campaign) {
  /** @param {boolean} whole @returns {Choice[2]} */
  const deleting = (whole) => async (close) => {
    const { until } = await home.ask({ type: "delete", encounter: listing.encounter, campaign: whole });
    await home.relist();
    if (!until) forgetIfGone(home, listing.campaign, whole ? campaign : [listing]);
    close();
    toast(until ? "It has moved to Deleted." : "The server is full, so it is gone for good.");
  };
  /** @type {Choice[]} */
  const choices = [["Delete it", "danger", deleting(false)]];
  const warnings = [whatDeletingDoes(listing, campaign)];
  if (campaign.length > 1 && listing === campaign[0]) {
    warnings.push(`The whole campaign is ${campaign.length} encounters. Deleting that stops every link.`);
    choices.push(["Delete the whole campaign", "", deleting(true)]);
  }
  warnings.push("For 7 days you can bring it back, links and all, unless the server runs out of room.");
  confirm(`Delete ${listing.name}?`, warnings, ...choices);
}

/** This browser's links are kept while they can still open anything of the campaign.
 * @param {Home} home @param {string | undefined} key @param {{ encounter: string }[]} gone */
function forgetIfGone(home, key, gone) {
  if ([...(home.listings ?? []), ...home.deleted].some(({ campaign }) => campaign === key)) return;
  dropSeats((held) => gone.some(({ encounter }) => encounter === held.encounter));
}

/** @param {Home} home @param {ListedDeletion[]} together */
function purge(home, together) {
  /** @type {Choice[2]} */
  const forGood = async (close) => {
    for (const { encounter } of together) await home.ask({ type: "delete", encounter, for_good: true });
    await home.relist();
    forgetIfGone(home, together[0].campaign, together);
    close();
  };
  const warning = "Only a backup or a saved file can bring it back after this.";
  confirm(`Delete ${nameOf(together)} for good?`, [warning], ["Delete it", "danger", forGood]);
}

/** @param {Home} home @param {ListedDeletion[]} together */
function bringBack(home, together) {
  const work = async () => {
    await home.ask({ type: "undelete", encounter: together[0].encounter, campaign: together.length > 1 });
    await home.relist();
    toast(`${together.length > 1 ? "The campaign" : nameOf(together)} is back, and its links work again.`);
  };
  const [{ campaign, place = 0, name }] = together;
  const live = (home.listings ?? []).filter((each) => each.campaign === campaign);
  if (!live.length || live.some((each) => each.place > place)) return home.opening.run(work());
  const warning =
    `${name} is later than the party's present encounter, so everyone goes there, as they were in it. ` +
    "The GM is offered the harm that they have taken since.";
  confirm(`Bring back ${name}?`, [warning], ["Bring it back", "primary", (close) => work().then(close)]);
}
