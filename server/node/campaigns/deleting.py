"""Deleting an encounter, taking a Next back, and bringing an encounter back. The campaign closes over the gap."""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.server.archive.campaign import brought_up_to_date
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.campaigns.settling import present_room, settle
from tiltyard.server.node.directory import DELETED
from tiltyard.server.node.node import Node
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import campaigns, records
from tiltyard.server.stores.base import Conflict, Full
from tiltyard.server.stores.campaigns import Campaign

_TAKEN_BACK = "The GM has taken this encounter back. The party is at the one before it."


async def delete(
    node: Node,
    encounter: str,
    *,
    for_good: bool,
    words: str = DELETED,
    before_closing: Callable[[], None] = lambda: None,
) -> int:
    """Returns the time until which it can be restored, or 0. Raises `Refusal` if there is no such encounter.

    Its clients are turned away with `words`, unless they leave in `before_closing`.
    """
    campaign = await _campaign_before_change(node, encounter)
    key = campaign and await _key_of_records(node, campaign, encounter)
    until = await node.trash.delete(encounter, for_good=for_good)
    before_closing()
    node.rooms.close(encounter, "deleted", words)
    if campaign and await campaigns.present_of(node.store, campaign):
        await _settle_around(node, campaign, encounter)
    elif key:
        await _delete_records(node, key)
    return until


async def take_next_back(node: Node, room: Room, before_closing: Callable[[], None]) -> str:
    """Deletes the encounter that the last Next made, and returns the one that the party is back at."""
    campaign = await campaign_of(node, room)
    previous, _ = await campaigns.neighbours_of(node.store, campaign, room.encounter)
    if campaign.encounters[-1] != room.encounter or not previous:
        raise Refusal("not_newest", "Only the latest Next can be taken back. The host can delete any encounter.")
    await _undo_retirements(node, room)
    await delete(node, room.encounter, for_good=False, words=_TAKEN_BACK, before_closing=before_closing)
    return previous


async def _undo_retirements(node: Node, room: Room) -> None:
    """Those who left with the Next that is being taken back return, links and all, unless a newcomer has their id."""
    store = node.store
    while True:
        campaign = await campaigns.find(store, room.encounter)
        record = campaign.record
        back = {
            who: each
            for who, each in record.members[-1].retired.items()
            if who not in room.projection(GM).seats_to_carry()
        }
        if campaign.encounters[-1] != room.encounter or back.keys() <= record.seats.keys():
            return
        sheets = {who: each.sheet for who, each in back.items() if each.sheet}
        campaign = campaign.with_record(
            party=replace(record.party, characters=record.party.characters | sheets),
            seats=record.seats | {who: each.seat for who, each in back.items()},
            joined_in=record.joined_in | {who: each.joined_in for who, each in back.items()},
        )
        with suppress(Conflict):
            await campaigns.save(store, campaign, {who: each.link for who, each in back.items() if each.link})


async def undelete(node: Node, encounter: str) -> None:
    store = node.store
    if any(deletion.encounter == encounter for deletion in await node.trash.contents()):
        with suppress(LogError):
            for record in campaigns.records_of(await campaigns.key_named_by(store, encounter)):
                await store.restore(record)
    campaign = await _campaign_before_change(node, encounter, is_restored=True)
    await node.trash.restore(encounter)
    if campaign:
        await _settle_around(node, campaign, encounter)


async def _campaign_before_change(node: Node, encounter: str, *, is_restored: bool = False) -> Campaign | None:
    """If the present encounter is about to be another, the record first takes in the seats and links that it has.

    Deleting is the remedy for a damaged encounter and for a full store, so neither stands in its way.
    """
    store, campaign = node.store, None
    with suppress(LogError, Full):
        while not records.is_record(encounter):
            campaign = await campaigns.find(store, encounter)
            if not campaign.is_stored and await store.listing(encounter):
                campaign = await campaign_of(node, await node.rooms.open(encounter))
            present, order = await campaigns.present_of(store, campaign), campaign.encounters.index
            moves_the_party = present and (order(encounter) > order(present) if is_restored else encounter == present)
            if not campaign.is_stored or not moves_the_party:
                break
            with suppress(Conflict):
                return await _take_in_present(node, campaign)
    return campaign


async def _take_in_present(node: Node, campaign: Campaign) -> Campaign:
    room = await present_room(node, campaign)
    async with room.lock:
        await room.catch_up()
        latest = await brought_up_to_date(campaign, room.projection(GM), room.log, mark=node.salt())
        # Those who were in the party before this encounter are as the last Next found them.
        latest = latest.with_record(party=campaign.record.party.with_newcomers_of(latest.record.party))
        return await campaigns.save(node.store, latest, await campaigns.links_of(node.store, campaign))


async def _settle_around(node: Node, campaign: Campaign, encounter: str) -> None:
    """So that pages which are open there need not wait for someone to join."""
    previous, following = await campaigns.neighbours_of(node.store, campaign, encounter)
    for each in filter(None, (following, encounter, previous)):
        with suppress(LogError, Refusal):
            await settle(node, campaign, await node.rooms.open(each))


async def _key_of_records(node: Node, campaign: Campaign, encounter: str) -> str:
    """Once all of a campaign is deleted, only each encounter's setting still says where it belonged."""
    with suppress(LogError):
        named = await campaigns.key_named_by(node.store, encounter)
        if not any([await node.store.listing(each) for each in (named, *campaigns.records_of(named))]):
            return named
    return campaign.key


async def _delete_records(node: Node, key: str) -> None:
    """They go with the last encounter, and can be brought back for as long as any of the encounters can."""
    is_restorable = False
    for deletion in await node.trash.contents():
        with suppress(LogError):
            is_restorable |= await campaigns.key_named_by(node.store, deletion.encounter) == key
    for record in campaigns.records_of(key):
        with suppress(Refusal):
            await node.trash.delete(record, for_good=not is_restorable)
