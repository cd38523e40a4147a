"""One campaign as a file: the SQLite store that `tiltyard copy --only` writes."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

import msgspec

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError
from tiltyard.server.archive.libraries import merge_after_copy
from tiltyard.server.archive.reading import Archive
from tiltyard.server.stores import campaigns, records
from tiltyard.server.stores.base import Deletion, Metadata, Store, Unavailable
from tiltyard.server.stores.chain import ChainChecker, pages_of
from tiltyard.server.stores.copying import marks
from tiltyard.server.stores.copying.campaign import campaign_of, members_of
from tiltyard.server.stores.copying.moving import TO_REPLACE, CannotMove, compare, name_of
from tiltyard.server.stores.copying.store import Copied, copy_store, risk_of_return
from tiltyard.server.stores.sqlite.store import SqliteStore
from tiltyard.server.stores.sqlite.vetting import prepare_upload

_ID = re.compile(r"[^\s{}]{1,200}")
"""The empty id is the server's own, and braces would choose another's keys in Redis."""

OnStep = Callable[[], None]
"""Called after each encounter, to show that a long job is still alive."""


class Arrived(msgspec.Struct, frozen=True):
    present: str
    parts: list[str]
    """The campaign's encounters and records."""
    copies: list[Copied]


async def write_file(store: Store, encounter: str, path: Path, on_step: OnStep) -> None:
    """Raises `Refusal`, rather than leave anything out."""
    try:
        async with _closing(await SqliteStore.open(path, create=True)) as file:
            await _copy(store, file, encounter, on_step, "Delete that encounter, or restore it from a backup.")
    except Unavailable:
        words = "The file could not be made: the server's store is down, or it has no room for temporary files."
        raise Refusal("unfinished", words) from None


async def bring_in(store: Store, path: Path, on_step: OnStep) -> Arrived:
    """Raises `Refusal`. All of the file is checked, and compared with the store, before anything is written."""
    try:
        await asyncio.to_thread(prepare_upload, path)
        opened = await SqliteStore.open(path, create=False)
    except Unavailable as error:
        raise Refusal("bad_file", str(error)) from None
    async with _closing(opened) as file:
        present, parts = await _checked_campaign(file, on_step)
        try:
            await _require_welcome(file, store, present, parts)
            copies = await _copy(file, store, present, on_step, "The rest has arrived.")
            await merge_library(file, store, present)
        except CannotMove as refusal:
            raise Refusal(refusal.code, str(refusal)) from None
        except Unavailable:
            words = "The server's store is down or full, so only a part may have arrived. Bring the file again."
            raise Refusal("unfinished", words) from None
    return Arrived(present, parts, copies)


async def merge_library(source: Store, target: Store, encounter: str) -> None:
    try:
        await merge_after_copy(source, target, encounter)
    except Refusal as refusal:
        words = f"The campaign has arrived, but its library could not be merged with the server's. {refusal.message}"
        raise Refusal(refusal.code, words) from None


@asynccontextmanager
async def _closing(store: Store) -> AsyncIterator[Store]:
    try:
        yield store
    finally:
        await store.close()


async def _copy(source: Store, target: Store, encounter: str, on_step: OnStep, advice: str) -> list[Copied]:
    done = []
    async with aclosing(copy_store(source, target, only=encounter)) as copies:
        async for copied in copies:
            done.append(copied)
            on_step()
    for copied in done:
        if copied.reason:
            raise Refusal("left_out", f"{copied.encounter} could not be copied. {copied.reason} {advice}")
    return done


# The file by itself


async def _checked_campaign(file: Store, on_step: OnStep) -> tuple[str, list[str]]:
    """Its present encounter, and all its parts."""
    try:
        if await marks.state_of(file) in (marks.UNFINISHED, marks.CAMPAIGN_UNFINISHED):
            raise Refusal("bad_file", "The copy that made that file was never finished. Make it again.")
        msgspec.convert(msgspec.to_builtins(await file.deletions()), list[Deletion])
        stored_ids = [listing.encounter for listing in await file.listings()]
        for stored_id in stored_ids:
            await _require_sound(file, stored_id)
            on_step()
        return await _only_campaign(file, [each for each in stored_ids if not records.is_record(each)])
    except (LogError, Unavailable, msgspec.ValidationError) as error:
        raise Refusal("bad_file", f"The file is damaged, or was changed by hand. {str(error)[:200]}") from None


async def _require_sound(file: Store, stored_id: str) -> None:
    # SQLite lets any column hold any kind of value.
    metadata = msgspec.convert(msgspec.to_builtins(await file.metadata(stored_id)), Metadata)
    listing, chain, commands = metadata.listing, ChainChecker(), list[tuple[str, str]]()
    if not _ID.fullmatch(stored_id) or listing.seq < 1:
        raise LogError(f"No encounter can be stored as {stored_id[:60]!r}.")
    async for page in pages_of(file, stored_id):
        commands += [(heading.seat, heading.id) for heading in map(chain.add, page) if heading.id]
    chain.require_end(listing)
    if len(set(commands)) < len(commands):
        raise LogError("One of its logs has the same command twice.")
    if records.is_record(stored_id):
        await records.read(file, stored_id, object)
        if stored_id.startswith(records.record_id(campaigns.CAMPAIGN, "")) and not await members_of(file, stored_id):
            raise LogError("Its campaign's record cannot be read.")
        return
    table = await (await Archive.open(file, stored_id)).latest_state(listing)
    if (table.house.encounter, table.time) != (stored_id, listing.time):
        raise LogError(f"The log that it lists as {name_of(listing)} is another's.")


async def _only_campaign(file: Store, encounters: list[str]) -> tuple[str, list[str]]:
    if not encounters:
        raise Refusal("bad_file", "That file holds no campaign.")
    campaign, parts = await campaigns.find(file, encounters[0]), await campaign_of(file, encounters[0])
    if set(encounters) - set(parts):
        raise Refusal(
            "bad_file",
            "That file holds more than one campaign. Take one out with `tiltyard copy FILE NEW --only ENCOUNTER`.",
        )
    members, deleted = campaign.encounters, {each.encounter for each in await file.deletions()}
    is_whole = all(each in encounters or (each in deleted and _ID.fullmatch(each)) for each in members)
    if not is_whole or len(set(members)) < len(members) or set(campaign.record.joined_in.values()) - set(members):
        raise LogError("Its campaign's record does not match its encounters.")
    return [each for each in parts if not records.is_record(each)][-1], parts


# The file beside the store


async def _require_welcome(file: Store, store: Store, present: str, parts: list[str]) -> None:
    if behind := (await compare(file, store, present)).behind:
        raise CannotMove(
            "older",
            f"The file is older than what the server has: {behind[0]} has gone further here. "
            f"Nothing was changed. {TO_REPLACE}",
        )
    deletions = {each.encounter: each for each in await store.deletions()}
    own = {*parts, *(await campaigns.find(file, present)).encounters}
    for part in parts:
        metadata, deletion = await file.metadata(part), deletions.get(part)
        if metadata is None or (deletion and deletion.until):
            continue
        await _require_free_links(store, metadata, own)
        try:
            is_new = await store.listing(part) is None
        except LogError:
            words = f"The server's copy of {name_of(metadata.listing)} is damaged. Delete that for good, and try again."
            raise CannotMove("damaged", words) from None
        if is_new and (risk := await risk_of_return(file, store, metadata.listing, deletion)):
            raise CannotMove("older", f"The file is out of date. {risk} Nothing was changed.")


async def _require_free_links(store: Store, metadata: Metadata, own: set[str]) -> None:
    for link in metadata.tokens.values():
        with suppress(LogError):
            holder = await store.holder(link)
            if holder and holder[0] not in own:
                raise CannotMove("collides", "A link in the file opens another campaign here. Nothing was changed.")
