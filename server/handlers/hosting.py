"""Making, copying and removing whole encounters."""

import asyncio
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice

from tiltyard.domain.audit.verify import verified
from tiltyard.domain.engine.core import commands
from tiltyard.domain.engine.core.context import Sent
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.log.writing import Written
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.server.clock import now_ms
from tiltyard.server.handlers.campaign import holder_of_link
from tiltyard.server.handlers.reviewing import require_commit
from tiltyard.server.handlers.session import Visit
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Created
from tiltyard.server.rooms import forks
from tiltyard.server.rooms.creating import Pages, Request, at_hand, keep
from tiltyard.server.stores.chain import PAGE

MAX_LOG = 64 * 2**20


def shipped_examples() -> dict[str, object]:
    found = sorted((file for file in files("tiltyard.examples").iterdir() if file.name.endswith(".toml")), key=str)
    return {file.name.removesuffix(".toml"): document_of(file.read_bytes()) for file in found}


async def create(visit: Visit, message: messages.Create) -> Created:
    node, given, request = visit.node, message.encounter, Request.under_shared(message.key, message)

    def first_commits() -> Journal:
        rules, setup = read_encounter(document_of(given.encode()) if isinstance(given, str) else given)
        journal = Journal(rules)
        journal.play(creation(request.encounter, setup, message.seed), now_ms(), node.salt)
        for seat in message.bots:
            journal.play(Sent(GM, commands.SeatBot(seat)), now_ms(), node.salt)
        return journal

    journal = await asyncio.to_thread(first_commits)
    return await keep(node.store, request, journal.rules, at_hand(journal.written()))


async def examples(visit: Visit, message: messages.Examples) -> dict[str, object]:
    return {"examples": shipped_examples()}


async def list_encounters(visit: Visit, message: messages.ListEncounters) -> dict[str, object]:
    encounters = sorted(await visit.node.store.listings(), key=lambda listing: -listing.time)
    return {"encounters": encounters, "deleted": await visit.node.trash.contents()}


async def gm_link(visit: Visit, message: messages.GmLink) -> dict[str, str]:
    room = await holder_of_link(visit.node, await visit.node.room(message.encounter), GM)
    return {"token": (await room.submit(Sent(GM, commands.Reissue(GM)))).token}


async def delete(visit: Visit, message: messages.Delete) -> dict[str, object]:
    until = await visit.node.delete(message.encounter, for_good=message.for_good)
    return {"deleted": message.encounter, "until": until}


async def undelete(visit: Visit, message: messages.Undelete) -> dict[str, str]:
    await visit.node.trash.restore(message.encounter)
    return {"restored": message.encounter}


async def load(visit: Visit, message: messages.Load) -> Created | dict[str, int]:
    visit.upload += message.text.encode()
    if len(visit.upload) > MAX_LOG:
        visit.upload.clear()
        raise Refusal("too_big", f"A log may be {MAX_LOG // 2**20} MiB at most.")
    if message.more:
        return {"received": len(visit.upload)}
    data, visit.upload = bytes(visit.upload), bytearray()
    try:
        log = await asyncio.to_thread(verified, data)
    except LogError as error:
        raise Refusal("bad_log", f"That log cannot be loaded. {error}") from None
    if not log.table.house.open:
        raise Refusal("sealed", "Only an opened encounter can be loaded: this log still has secrets missing.")
    request = Request.under_shared(message.key, message)
    request.encounter = log.table.house.encounter
    created = await keep(visit.node.store, request, log.history.rules, _in_pages(log.history.written()))
    if not created.seats:
        raise Refusal("already_here", "This server has that encounter already.")
    return created


async def _in_pages(commits: Iterator[Written]) -> Pages:
    while page := await asyncio.to_thread(list, islice(commits, PAGE)):
        yield page


async def fork(visit: Visit, message: messages.Fork) -> Created:
    require_commit(visit, message.at)
    house = visit.room.table.house
    if visit.seat not in house.seats:
        raise Refusal("spectator", "You are watching: only a seat can fork the encounter.")
    if message.at >= house.opened:
        raise Refusal("sealed", "An encounter can be forked once the GM has opened it, from a commit before that.")
    name = message.name or f"What if: {house.name}"[:80]
    return await forks.fork(visit.node, visit.room, Request(visit.token, message), message.at, name)
