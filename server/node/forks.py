"""Forks an encounter that is in play, and carries its erasures on to the forks that copied the words."""

from tiltyard.domain.engine.core.commands import EraseCopy
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.events.base import REFEREE
from tiltyard.events.commit import LogError
from tiltyard.server.archive.requests import Request
from tiltyard.server.node.node import Node
from tiltyard.server.protocol.replies import Created
from tiltyard.server.rooms.room import Room
from tiltyard.server.stores import deleting


async def fork(node: Node, room: Room, request: Request, at: int, name: str | None) -> Created:
    began_at = room.seq
    async with room.creation_lock:
        if earlier := await request.earlier_reply(node.store):
            return earlier
        created = await room.forks.create(request, at, name, node.salt)
    # An erasure that came during the copy passed over this fork, since it was unfinished.
    async for seq in room.forks.erased_since(began_at):
        await erase_copies(node, room, seq)
    return created


async def erase_copies(node: Node, parent: Room, seq: int) -> None:
    """Takes the words of the parent's commit out of every fork that copied them. A deleted one is purged."""
    store, forks = node.store, parent.forks
    root, seen = await forks.root(), {parent.encounter}
    # While one fork waits for its erasure, another may be made from it.
    while unseen := set(await store.family(root)) - seen:
        seen |= unseen
        has_words = await forks.test_for_words_of(seq)
        deleted = {deletion.encounter for deletion in await store.deletions()}
        for encounter in unseen:
            try:
                if not await has_words(encounter):
                    continue
                if encounter in deleted:
                    await deleting.save_last_state(store, encounter, None)
                    await store.purge(encounter)
                elif await store.listing(encounter):
                    room = await node.rooms.open(encounter)
                    await room.submit(CommandEnvelope(REFEREE, EraseCopy(seq)))
            except LogError as error:
                node.supervisor.found_damage(encounter, error)
