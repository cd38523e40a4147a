"""Forks: copies of an opened encounter that any seat may make. They are bounded, and an erasure reaches them."""

from collections.abc import AsyncIterator, Sequence
from functools import partial
from typing import Any

from tiltyard.domain.engine.core import commands
from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.referee import follow_up
from tiltyard.domain.engine.log.writing import AppliedCommit, write
from tiltyard.domain.engine.rulings.erasing import erased_by, without_words, wordless
from tiltyard.events.base import REFEREE
from tiltyard.events.commit import LogError, Record
from tiltyard.events.table import EncounterForked
from tiltyard.server.archive.reading import Archive
from tiltyard.server.archive.writing import Request, keep, made_by
from tiltyard.server.clock import now_ms
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.replies import Created
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import deleting
from tiltyard.server.stores.base import ROOT, Store

MAX_FORKS = 20
"""For one encounter, counting the forks of its forks and the encounters that follow any of them."""


async def fork(node: Node, room: Room, request: Request, at: int, name: str) -> Created:
    store, archive, began_at = node.store, room.archive, room.table.seq
    root = await store.setting(archive.encounter, ROOT) or archive.encounter
    admit = partial(require_room, store, root, request.encounter)
    async with room.creating:
        if made := await made_by(store, request):
            return made
        await admit()
        pages = _forked_log(node, archive, at, request.encounter, name)
        created = await keep(store, request, archive.rules, pages, settings={ROOT: root}, admit=admit)
    # An erasure that came during the copy passed over this fork, since it was unfinished.
    async for record in archive.records(began_at):
        for seq in erased_by(archive.rules.codec.read(record)):
            await erase_copies(node, archive, seq)
    return created


async def require_room(store: Store, root: str, newcomer: str) -> None:
    others = set(await store.family(root)) - {newcomer}
    if len(others) >= MAX_FORKS:
        others -= {deletion.encounter for deletion in await store.deletions()}
    if len(others) >= MAX_FORKS:
        raise Refusal(
            "too_many_forks",
            f"An encounter may have {MAX_FORKS} forks, counting those that follow them. Ask the host to delete some.",
        )


async def _forked_log(
    node: Node, parent: Archive, at: int, encounter: str, name: str
) -> AsyncIterator[Sequence[AppliedCommit]]:
    rules = parent.rules
    table: Table[Any] = Table(rules.blank)
    erased: list[int] = []
    async for page in parent.onward(table, at):
        erased += wordless(applied.commit for applied in page)
        table = page[-1].table
        yield page
    if table.seq != at:
        raise LogError(f"Commit {table.seq + 1} is missing.", table.seq + 1)
    context = Context(now_ms(), node.salt)
    first = write(rules, table, CommandEnvelope(REFEREE, commands.Fork(encounter, name, tuple(erased))), context)
    yield [first, *follow_up(rules, first.table, context)]


async def erase_copies(node: Node, parent: Archive, seq: int) -> None:
    """Takes the words of the parent's commit out of every fork that copied them. A deleted one is purged."""
    store = node.store
    root = await store.setting(parent.encounter, ROOT) or parent.encounter
    seen = {parent.encounter}
    original, birth = await parent.record(seq), None
    # While one fork waits for its erasure, another may be made from it.
    while unseen := set(await store.family(root)) - seen:
        seen |= unseen
        birth = birth or await _birth_of(parent, root)
        deleted = {deletion.encounter for deletion in await store.deletions()}
        for encounter in unseen:
            try:
                if not await _copied_words(Archive(store, encounter, parent.rules), birth, original):
                    continue
                if encounter in deleted:
                    await deleting.remember(store, encounter, None)
                    await store.purge(encounter)
                elif await store.listing(encounter):
                    await (await node.room(encounter)).submit(CommandEnvelope(REFEREE, commands.EraseCopy(seq)))
            except LogError as error:
                node.found_damage(encounter, error)


async def _birth_of(archive: Archive, root: str) -> Record:
    """The first commit that is this encounter's own. Every fork that descends from it has that commit too."""
    if archive.encounter != root:
        async for record in archive.records(0):
            events = archive.rules.codec.read(record).events if b'"EncounterForked"' in record.body else ()
            if any(type(event) is EncounterForked and event.encounter == archive.encounter for event in events):
                return record
    return await archive.record(1)


async def _copied_words(relative: Archive, birth: Record, original: Record) -> bool:
    if await _copy_of(relative, birth) is None or (copy := await _copy_of(relative, original)) is None:
        return False
    return len(without_words(relative.rules, copy).openings) < len(copy.openings)


async def _copy_of(relative: Archive, record: Record) -> Record | None:
    found = await relative.store.read(relative.encounter, record.seq - 1, 1)
    return found[0] if found and found[0].hash == record.hash else None
