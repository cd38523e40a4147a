"""How one campaign stands in two stores. It is worked out before anything is written, so that a refusal is whole."""

from contextlib import suppress
from itertools import filterfalse

from msgspec import Struct

from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.stores import campaigns, deleting
from tiltyard.server.stores.base import Deletion, Listing, Store
from tiltyard.server.stores.campaigns import CAMPAIGN
from tiltyard.server.stores.chain import commit_with_hash, same_commit_in
from tiltyard.server.stores.chains import PREVIOUS
from tiltyard.server.stores.copying.campaign import campaign_of, is_library, members_of, recorded_with
from tiltyard.server.stores.records import is_record

TO_REPLACE = "To give up what the server has, delete the campaign on it for good, and try again."


class CannotMove(Exception):
    """Nothing was written."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Comparison(Struct):
    ahead: list[str] = []
    """The names of what has gone further in the source."""
    behind: list[str] = []
    """The names of what has gone further in the target."""
    deleted: list[Deletion] = []
    """The campaign's encounters that the source has deleted."""


def name_of(listing: Listing) -> str:
    return "the campaign's record" if is_record(listing.encounter) else f'"{listing.name}"'


async def compare(source: Store, target: Store, encounter: str) -> Comparison:
    """Raises `CannotMove` if each store has play that the other lacks, or the target has an id for something else.

    A log that is damaged on either side is passed over, since the copy names it and leaves it out. So is the
    library, which changes even when it is only opened, and can be merged.
    """
    parts, found = await campaign_of(source, encounter), Comparison()
    key, named = await _key_and_named_ids(source, encounter, parts)
    deleted_in_target = {each.encounter: each for each in await target.deletions()}
    shared = []
    for part in filterfalse(is_library, parts):
        with suppress(LogError):
            ours, deletion = await source.metadata(part), deleted_in_target.get(part)
            is_held = bool(deletion.until) if deletion else await target.listing(part) is not None
            if ours and is_held and (theirs := await target.metadata(part)):
                await _require_same_campaign(source, target, theirs.listing, key)
                await _compare_logs(source, target, ours.listing, theirs.listing, found)
                shared.append(part)
            elif ours and not deletion:
                found.ahead.append(name_of(ours.listing))
    await _require_no_stranger(target, named - set(parts), shared)
    found.deleted = [each for each in await source.deletions() if each.encounter in named - set(parts)]
    for deletion in found.deleted:
        with suppress(LogError):
            if (kept := await target.listing(deletion.encounter)) and await _was_played_on(source, deletion, kept):
                found.behind.append(name_of(kept))
    if found.ahead and found.behind:
        raise _diverged(f"{found.behind[0]} has gone further on the server, and {found.ahead[0]} in the copy")
    return found


async def carry_deletion(source: Store, target: Store, deletion: Deletion) -> bool:
    """Says whether the target had the encounter. It can then be brought back there, as after any delete."""
    encounter = deletion.encounter
    if await target.listing(encounter):
        await deleting.delete(target, encounter, now_ms(), now_ms() + deleting.KEPT_FOR)
        return True
    # The target remembers it, so as to tell the next store that the campaign moves to.
    if all(each.encounter != encounter for each in await target.deletions()):
        await target.discard(encounter, deletion.time, deletion.time)
        await deleting.save_last_state(target, encounter, await deleting.load_last_state(source, deletion))
    return False


async def _key_and_named_ids(source: Store, encounter: str, parts: list[str]) -> tuple[str, set[str]]:
    """The key, if the campaign has a record, and every encounter that its record or settings lead to."""
    members = await recorded_with(source, encounter)
    key, named = members[0] if members else "", set(members)
    for part in parts:
        with suppress(LogError):
            named.update(filter(None, [await source.setting(part, name) for name in (CAMPAIGN, PREVIOUS)]))
    return key, named


async def _require_same_campaign(source: Store, target: Store, theirs: Listing, key: str) -> None:
    stored_id = theirs.encounter
    if not is_record(stored_id):
        first, campaign = await target.read(stored_id, 0, 1), await campaigns.find(target, stored_id)
        starts_otherwise = first and not await same_commit_in(source, stored_id, first[0])
        if starts_otherwise or (key and campaign.is_stored and campaign.key != key):
            raise _collision(theirs)


async def _compare_logs(source: Store, target: Store, ours: Listing, theirs: Listing, found: Comparison) -> None:
    if ours.head == theirs.head:
        return
    if await commit_with_hash(source, ours.encounter, theirs.seq, theirs.head):
        found.ahead.append(name_of(ours))
    elif await commit_with_hash(target, ours.encounter, ours.seq, ours.head):
        found.behind.append(name_of(theirs))
    else:
        raise _diverged(f"{name_of(theirs)} has changed differently in each")


async def _require_no_stranger(target: Store, only_named: set[str], shared: list[str]) -> None:
    """A record that named another campaign's encounter would open it to this campaign's links."""
    relatives: set[str] = set()
    if only_named and shared:
        with suppress(LogError):
            relatives = {*await campaign_of(target, shared[0]), *await members_of(target, shared[-1])}
    for encounter in sorted(only_named - relatives):
        with suppress(LogError):
            if stranger := await target.listing(encounter):
                raise _collision(stranger)


async def _was_played_on(source: Store, deletion: Deletion, in_target: Listing) -> bool:
    last = await deleting.load_last_state(source, deletion)
    return in_target.time > deletion.time or (last is not None and in_target.seq > last.commits)


def _diverged(how: str) -> CannotMove:
    return CannotMove("diverged", f"The campaign has gone on in both places: {how}. Nothing was changed. {TO_REPLACE}")


def _collision(theirs: Listing) -> CannotMove:
    return CannotMove(
        "collides",
        f"The campaign uses the id {theirs.encounter}, which on the server is {name_of(theirs)} of another campaign. "
        "Nothing was changed. The server cannot have both.",
    )
