"""Making, copying and removing whole encounters."""

import asyncio
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice

from tiltyard.domain.audit.verify import verified
from tiltyard.domain.engine.core import commands
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.domain.files.documents import document_of
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.server.archive.writing import Pages, Request, at_hand, keep
from tiltyard.server.clock import now_ms
from tiltyard.server.handlers.campaign import holder_of_link
from tiltyard.server.handlers.reviewing import require_commit
from tiltyard.server.handlers.session import Session
from tiltyard.server.node import forks
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.chain import PAGE

MAX_LOG = 64 * 2**20


def shipped_examples() -> dict[str, object]:
    found = sorted((file for file in files("tiltyard.examples").iterdir() if file.name.endswith(".toml")), key=str)
    return {file.name.removesuffix(".toml"): document_of(file.read_bytes()) for file in found}


async def create(session: Session, message: messages.Create) -> Created:
    node, given, request = session.node, message.encounter, Request.under_shared(message.key, message)

    def first_commits() -> Journal:
        rules, setup = read_encounter(document_of(given.encode()) if isinstance(given, str) else given)
        journal = Journal(rules)
        journal.play(creation(request.encounter, setup, message.seed), now_ms(), node.salt)
        for seat in message.bots:
            journal.play(CommandEnvelope(GM, commands.SeatBot(seat)), now_ms(), node.salt)
        return journal

    journal = await asyncio.to_thread(first_commits)
    return await keep(node.store, request, journal.rules, at_hand(journal.applied_commits()))


async def examples(session: Session, message: messages.Examples) -> results.Examples:
    return results.Examples(shipped_examples())


async def list_encounters(session: Session, message: messages.ListEncounters) -> results.Encounters:
    encounters = sorted(await session.node.store.listings(), key=lambda listing: -listing.time)
    return results.Encounters(encounters, await session.node.trash.contents())


async def gm_link(session: Session, message: messages.GmLink) -> results.Token:
    room = await holder_of_link(session.node, await session.node.room(message.encounter), GM)
    return results.Token((await room.submit(CommandEnvelope(GM, commands.Reissue(GM)))).token)


async def delete(session: Session, message: messages.Delete) -> results.Deleted:
    until = await session.node.delete(message.encounter, for_good=message.for_good)
    return results.Deleted(message.encounter, until)


async def undelete(session: Session, message: messages.Undelete) -> results.Restored:
    await session.node.trash.restore(message.encounter)
    return results.Restored(message.encounter)


async def load(session: Session, message: messages.Load) -> Created | results.Received:
    session.upload += message.text.encode()
    if len(session.upload) > MAX_LOG:
        session.upload.clear()
        raise Refusal("too_big", f"A log may be {MAX_LOG // 2**20} MiB at most.")
    if message.more:
        return results.Received(len(session.upload))
    data, session.upload = bytes(session.upload), bytearray()
    try:
        log = await asyncio.to_thread(verified, data)
    except LogError as error:
        raise Refusal("bad_log", f"That log cannot be loaded. {error}") from None
    if not log.table.house.open:
        raise Refusal("sealed", "Only an opened encounter can be loaded: this log still has secrets missing.")
    request = Request.under_shared(message.key, message)
    request.encounter = log.table.house.encounter
    created = await keep(session.node.store, request, log.history.rules, _in_pages(log.history.applied_commits()))
    if not created.seats:
        raise Refusal("already_here", "This server has that encounter already.")
    return created


async def _in_pages(commits: Iterator[AppliedCommit]) -> Pages:
    while page := await asyncio.to_thread(list, islice(commits, PAGE)):
        yield page


async def fork(session: Session, message: messages.Fork) -> Created:
    require_commit(session, message.at)
    house = session.room.table.house
    if session.seat not in house.seats:
        raise Refusal("spectator", "You are watching: only a seat can fork the encounter.")
    if message.at >= house.opened:
        raise Refusal("sealed", "An encounter can be forked once the GM has opened it, from a commit before that.")
    name = message.name or f"What if: {house.name}"[:80]
    return await forks.fork(session.node, session.room, Request(session.token, message), message.at, name)
