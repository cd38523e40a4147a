"""A campaign's record: its encounters, its seats and their links, and its party.

The record is written when the party first goes on. Until then an encounter is a campaign of one, and holds the links.
"""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.campaign.party import Party
from tiltyard.domain.engine.core.play import ONE_FIGHT
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.events.campaign import CarriedSeat
from tiltyard.events.commit import LogError
from tiltyard.server.stores import records
from tiltyard.server.stores.base import WEBHOOK, WEBHOOK_TROUBLE, Listing, Store, Unavailable, damaged_listing
from tiltyard.server.stores.records import Version

CAMPAIGN = "campaign"
"""The setting with the key of an encounter's campaign. Its first encounter needs none, since the key is its id."""
KEPT_LINKS = "kept_links"
_CAMPAIGN_SETTINGS = (WEBHOOK, WEBHOOK_TROUBLE, KEPT_LINKS)
_READ_TOGETHER = 50
"""Reads that share their round trips to Redis. More would hold up the tables in play."""


class Retired(Struct, frozen=True):
    seat: CarriedSeat
    joined_in: str
    link: str
    """The hash of the link that no longer works."""
    sheet: Document | None


class Member(Struct, frozen=True, omit_defaults=True):
    encounter: str
    origin: str = ""
    left_origin_at: int = 0
    """The party came from that commit of the encounter `origin`."""
    retired: dict[str, Retired] = {}
    """Those who left the campaign as the party came here, in case that Next is undone."""


class CampaignRecord(Struct, frozen=True, omit_defaults=True):
    """A stored format, which only gains fields with defaults."""

    members: tuple[Member, ...]
    """Oldest first. A deleted one keeps its place, in case it is brought back."""
    party: Party = Party()
    seats: dict[str, CarriedSeat] = {}
    seats_mark: str = ""
    """Changes whenever `seats` are read anew from the present encounter."""
    joined_in: dict[str, str] = {}
    """By player's seat, the first encounter that its link opens."""
    disputed: tuple[str, ...] = ()
    """The encounters of which the present one has had news."""
    superseded: dict[str, str] = {}
    """Links that the first release left in an earlier encounter, each with the later link of the same seat.

    One opens that encounter alone, until the later link is replaced.
    """


class Campaign(Struct, frozen=True):
    key: str
    record: CampaignRecord
    version: Version = Version()

    @property
    def id(self) -> str:
        return records.record_id(CAMPAIGN, self.key)

    @property
    def is_stored(self) -> bool:
        return self.version.seq > 0

    @property
    def encounters(self) -> list[str]:
        """Oldest first, with the deleted ones."""
        return [member.encounter for member in self.record.members]

    def with_record(self, **changes: object) -> "Campaign":
        return replace(self, record=replace(self.record, **changes))


def records_of(key: str) -> list[str]:
    """The records that are copied and deleted with a campaign."""
    return [records.record_id("library", key), records.record_id(CAMPAIGN, key)]


async def key_named_by(store: Store, encounter: str) -> str:
    return await store.setting(encounter, CAMPAIGN) or encounter


async def read(store: Store, record_id: str) -> Campaign | None:
    stored = await records.read(store, record_id, CampaignRecord)
    return Campaign(stored.value.members[0].encounter, stored.value, stored.version) if stored else None


async def find(store: Store, encounter: str) -> Campaign:
    stored = await read(store, records.record_id(CAMPAIGN, await key_named_by(store, encounter)))
    if stored and encounter in stored.encounters:
        return stored
    return Campaign(encounter, CampaignRecord((Member(encounter),)))


async def settings_home(store: Store, encounter: str) -> str:
    """The stored id that holds the settings of the encounter's campaign."""
    campaign = await find(store, encounter)
    return campaign.id if campaign.is_stored else encounter


async def _listing_in(store: Store, campaign: Campaign, encounter: str) -> Listing | None:
    """One that was deleted for good and then loaded from its log is a campaign of its own."""
    try:
        listing = await store.listing(encounter)
        belongs = listing and (not campaign.is_stored or await key_named_by(store, encounter) == campaign.key)
    except LogError:
        return damaged_listing(encounter)
    return listing if belongs else None


async def live_among(store: Store, campaign: Campaign, encounters: Sequence[str]) -> list[Listing]:
    found: list[Listing | None] = []
    for start in range(0, len(encounters), _READ_TOGETHER):
        page = encounters[start : start + _READ_TOGETHER]
        found += await asyncio.gather(*(_listing_in(store, campaign, encounter) for encounter in page))
    return [listing for listing in found if listing]


async def first_live(store: Store, campaign: Campaign, encounters: Iterable[str]) -> str:
    """Empty if there is none."""
    for encounter in encounters:
        if await _listing_in(store, campaign, encounter):
            return encounter
    return ""


async def present_of(store: Store, campaign: Campaign) -> str:
    """Where the party is: the latest encounter that is not deleted."""
    return await first_live(store, campaign, reversed(campaign.encounters))


async def neighbours_of(store: Store, campaign: Campaign, encounter: str) -> tuple[str, str]:
    encounters = campaign.encounters
    place = encounters.index(encounter)
    before, after = reversed(encounters[:place]), encounters[place + 1 :]
    return await first_live(store, campaign, before), await first_live(store, campaign, after)


async def links_held_by(store: Store, campaign: Campaign, encounter: str) -> dict[str, str]:
    held = await store.tokens(encounter)
    return {seat: link for seat, link in held.items() if seat != ONE_FIGHT and link not in campaign.record.superseded}


async def links_of(store: Store, campaign: Campaign) -> dict[str, str]:
    """By seat, the hash of the one link that works.

    A new link is stored with the commit that tells of it, in the present encounter, and moves to the record afterwards.
    So it takes the old one's place in that first write. It is read first here, so that it is not missed as it moves.
    """
    if not campaign.is_stored:
        found: dict[str, str] = {}
        for encounter in campaign.encounters:
            found |= await links_held_by(store, campaign, encounter)
        return found
    newer: dict[str, str] = {}
    with suppress(LogError):
        if present := await present_of(store, campaign):
            newer = await links_held_by(store, campaign, present)
    return await store.tokens(campaign.id) | newer


async def holder_of(store: Store, link: str) -> tuple[str, str] | None:
    """As `Store.holder`, but a link that has been replaced has none, even if the record has yet to hear of that."""
    found = await store.holder(link)
    if found is None:
        return None
    holder, seat = found
    is_in_record = records.is_record(holder)
    campaign = await (read(store, holder) if is_in_record else find(store, holder))
    if campaign is None:
        return None
    if is_in_record or link in campaign.record.superseded:
        working = (await links_of(store, campaign)).get(seat)
        return found if working == campaign.record.superseded.get(link, link) else None
    return found


async def save(
    store: Store, campaign: Campaign, links: Mapping[str, str], *, unlinked: Collection[str] = ()
) -> Campaign:
    """One write, which also moves these links to the record. Raises `Conflict` if it has changed since it was read."""
    held = await store.tokens(campaign.id) if campaign.is_stored else {}
    version = await records.write(
        store,
        campaign.id,
        campaign.record,
        campaign.version,
        tokens={seat: link for seat, link in links.items() if held.get(seat) != link and seat not in unlinked},
        unlinked=list(unlinked),
        settings={} if campaign.is_stored else await _gather_members(store, campaign),
    )
    if not campaign.is_stored:
        await _drop_copies_of_settings(store, campaign)
    return replace(campaign, version=version)


async def _gather_members(store: Store, campaign: Campaign) -> dict[str, str]:
    """Points each to the record that is about to be written, and returns the settings that move there."""
    settings: dict[str, str] = {}
    for listing in await live_among(store, campaign, campaign.encounters):
        with suppress(LogError):
            if await key_named_by(store, listing.encounter) != campaign.key:
                await store.set_setting(listing.encounter, CAMPAIGN, campaign.key)
            settings = {n: value for n in _CAMPAIGN_SETTINGS if (value := await store.setting(listing.encounter, n))}
    return settings


async def _drop_copies_of_settings(store: Store, campaign: Campaign) -> None:
    """A webhook that the GM later removes must not linger in an encounter."""
    for encounter in campaign.encounters:
        with suppress(Unavailable, LogError):
            for name in _CAMPAIGN_SETTINGS:
                if await store.setting(encounter, name):
                    await store.set_setting(encounter, name, None)
