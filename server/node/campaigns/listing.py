"""The host's list: every encounter, with the campaign that it belongs to."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import asdict

from tiltyard.events.commit import LogError
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.results import Encounters, Listed, ListedDeletion
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.campaigns import CAMPAIGN
from tiltyard.server.stores.chains import PREVIOUS
from tiltyard.server.stores.copying.campaign import members_of
from tiltyard.server.stores.records import is_record, record_id

_READ_TOGETHER = 100


async def host_list(node: Node) -> Encounters:
    """A record is listed only if it is damaged, so that the host can delete it."""
    listings = sorted(await node.store.listings(), key=lambda listing: -listing.time)
    live = [each for each in listings if not is_record(each.encounter) or each.status == "damaged"]
    deleted = [each for each in await node.trash.contents() if not is_record(each.encounter)]
    places = await _places(node.store, [each.encounter for each in live] + [each.encounter for each in deleted])
    return Encounters(
        [Listed(**asdict(each), campaign=places[each.encounter][0], place=places[each.encounter][1]) for each in live],
        [
            ListedDeletion(**asdict(each), campaign=places[each.encounter][0], place=places[each.encounter][1])
            for each in deleted
        ],
    )


async def _places(store: Store, encounters: Sequence[str]) -> dict[str, tuple[str, int]]:
    """For each, its campaign's key and its place there, from 1."""
    keys, previous = await _settings(store, encounters, CAMPAIGN), await _settings(store, encounters, PREVIOUS)
    places = {}
    for key in set(keys.values()):
        with suppress(LogError):
            for place, member in enumerate(await members_of(store, record_id(CAMPAIGN, key)), 1):
                if keys.get(member, member) == key:
                    places[member] = key, place
    # A chain of the first release has no record until someone opens it.
    for encounter in encounters:
        chain = [encounter]
        while chain[-1] not in places and (before := previous.get(chain[-1])) and before not in chain:
            chain.append(before)
        key, first_place = places.get(chain[-1], (chain[-1], 1))
        places |= {member: (key, place) for place, member in enumerate(reversed(chain), first_place)}
    return places


async def _settings(store: Store, encounters: Sequence[str], name: str) -> dict[str, str]:
    """By encounter, of those that have the setting."""
    found = {}

    async def read(encounter: str) -> None:
        with suppress(LogError):
            if value := await store.setting(encounter, name):
                found[encounter] = value

    for start in range(0, len(encounters), _READ_TOGETHER):
        await asyncio.gather(*map(read, encounters[start : start + _READ_TOGETHER]))
    return found
