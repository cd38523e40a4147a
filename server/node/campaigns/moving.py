"""A whole campaign leaves this server or comes to it.

Deleting one and bringing it back write to none of its logs, so that it still matches a file that was saved from it.
"""

from contextlib import suppress
from pathlib import Path

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import SPECTATOR
from tiltyard.events.commit import LogError
from tiltyard.server.archive import campaign_file
from tiltyard.server.archive.campaign_file import OnStep
from tiltyard.server.clock import now_ms
from tiltyard.server.node.campaigns.finding import campaign_of
from tiltyard.server.node.campaigns.settling import present_room
from tiltyard.server.node.directory import DELETED
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.results import Brought
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.records import is_record


async def save(node: Node, encounter: str, path: Path, on_step: OnStep) -> None:
    if is_record(encounter):
        raise Refusal("unknown_encounter", f"There is no encounter {encounter!r} here.")
    # This finishes whatever a node that died has left half done.
    present = await present_room(node, await campaign_of(node, await node.rooms.open(encounter)))
    await campaign_file.write_file(node.store, present.encounter, path, on_step)


async def bring(node: Node, path: Path, on_step: OnStep) -> Brought:
    arrived = await campaign_file.bring_in(node.store, path, on_step)
    for copied in arrived.copies:
        if copied.outcome == "deleted":
            node.rooms.close(copied.encounter, "deleted", DELETED)
    encounters = [part for part in arrived.parts if not is_record(part)]
    for encounter in encounters:
        if room := node.rooms.in_memory.get(encounter):
            await room.refresh()
            await room.turn_away_dead_links()
    present = await node.rooms.open(arrived.present)
    return Brought(
        present.encounter,
        present.projection(SPECTATOR).name,
        len(encounters),
        commits=sum(copied.commits for copied in arrived.copies),
        restored=sum(copied.outcome == "restored" for copied in arrived.copies),
        deleted=sum(copied.outcome == "deleted" for copied in arrived.copies),
    )


async def delete_whole(node: Node, encounter: str, *, for_good: bool) -> int:
    """Returns the time until which all of it can be restored, or 0. The present encounter goes last but for records."""
    store, time = node.store, now_ms()
    campaign = await campaigns.find(store, encounter)
    with suppress(LogError):
        campaign = await campaign_of(node, await node.rooms.open(encounter))
    untils = []
    for listing in await campaigns.live_among(store, campaign, campaign.encounters):
        untils.append(await node.trash.delete(listing.encounter, for_good=for_good, time=time))
        node.rooms.close(listing.encounter, "deleted", DELETED)
    for record in campaigns.records_of(campaign.key):
        with suppress(Refusal):
            await node.trash.delete(record, for_good=for_good, time=time)
    return min(untils, default=0)


async def undelete_whole(node: Node, encounter: str) -> None:
    """Brings back all that was deleted together with the encounter, the present one first."""
    store = node.store
    deleted_at = {each.encounter: each.time for each in await node.trash.contents()}
    if encounter in deleted_at:
        for record in campaigns.records_of(await campaigns.key_named_by(store, encounter)):
            await store.restore(record)
        for member in reversed((await campaigns.find(store, encounter)).encounters):
            if deleted_at.get(member) == deleted_at[encounter]:
                await node.trash.restore(member)
    await node.trash.restore(encounter)
