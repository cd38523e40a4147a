"""What belongs to one campaign in a store that is only read."""

from contextlib import suppress

import msgspec

from tiltyard.events.commit import LogError
from tiltyard.server.stores import campaigns, records
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.campaigns import CAMPAIGN, CampaignRecord
from tiltyard.server.stores.chains import chain_of


async def campaign_of(source: Store, encounter: str) -> list[str]:
    """The encounter, the live ones before and after it, and their records.

    Empty if the source neither has the encounter nor can restore it.
    """
    live = {listing.encounter for listing in await source.listings()}
    reachable = live | {deletion.encounter for deletion in await source.deletions() if deletion.until}
    if encounter not in reachable or records.is_record(encounter):
        return []
    members = await recorded_with(source, encounter) or await chain_of(source, encounter)
    wanted = [member for member in members if member in live or member == encounter]
    return [*wanted, *(record for record in campaigns.records_of(members[0]) if record in reachable)]


async def recorded_with(source: Store, encounter: str) -> list[str]:
    """The encounters of the record that lists this one, even if it is deleted. Empty if no record does."""
    with suppress(LogError):
        members = await members_of(source, records.record_id(CAMPAIGN, await campaigns.key_named_by(source, encounter)))
        if encounter in members:
            return members
    return []


def is_library(stored_id: str) -> bool:
    return stored_id.startswith(records.record_id("library", ""))


async def members_of(source: Store, record: str) -> list[str]:
    """The encounters that a campaign's record lists, even if it is deleted. Empty for any other record."""
    with suppress(msgspec.DecodeError):
        value = msgspec.json.decode(await source.setting(record, records.VALUE) or "", type=CampaignRecord)
        return [member.encounter for member in value.members]
    return []
