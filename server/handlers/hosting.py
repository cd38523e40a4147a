"""Making, copying and removing whole encounters."""

import asyncio
from importlib.resources import files

from msgspec.structs import replace

from tiltyard.domain.audit.verify import verify
from tiltyard.domain.sheets.encounter import read_encounter
from tiltyard.domain.sheets.files import document_of, text_of
from tiltyard.domain.table import commands
from tiltyard.domain.table.given import Sent
from tiltyard.domain.table.journal import Journal, creation, rules_of, wordless
from tiltyard.domain.table.refusal import Refusal
from tiltyard.events.base import GM, REFEREE
from tiltyard.events.commit import LogError
from tiltyard.events.export import read_log
from tiltyard.server.handlers.reviewing import require_commit
from tiltyard.server.node import new_encounter_id
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Created
from tiltyard.server.room import now_ms
from tiltyard.server.stores.base import Conflict, Listing, Repeated
from tiltyard.server.visit import Visit

MAX_LOG = 64 * 2**20
MAX_FORKS = 20


def shipped_examples() -> dict[str, object]:
    found = sorted((file for file in files("tiltyard.examples").iterdir() if file.name.endswith(".toml")), key=str)
    return {file.name.removesuffix(".toml"): document_of(file.read_bytes()) for file in found}


async def create(visit: Visit, message: messages.Create) -> Created:
    given = message.encounter
    rules, setup = read_encounter(document_of(given.encode()) if isinstance(given, str) else given)
    journal = Journal(rules)
    journal.play(creation(new_encounter_id(), setup, message.seed), now_ms(), visit.node.salt)
    for seat in message.bots:
        journal.play(Sent(GM, commands.SeatBot(seat)), now_ms(), visit.node.salt)
    return replace(await visit.node.keep(rules, journal.written()), id=message.id)


async def examples(visit: Visit, message: messages.Examples) -> dict[str, object]:
    return {"examples": shipped_examples()}


async def list_encounters(visit: Visit, message: messages.ListEncounters) -> dict[str, list[Listing]]:
    return {"encounters": sorted(await visit.node.store.listings(), key=lambda listing: -listing.time)}


async def gm_link(visit: Visit, message: messages.GmLink) -> dict[str, str]:
    room = await visit.node.room(message.encounter)
    return {"token": (await room.submit(Sent(GM, commands.Reissue(GM)))).token}


async def delete(visit: Visit, message: messages.Delete) -> dict[str, str]:
    if not await visit.node.delete(message.encounter):
        raise Refusal("unknown_encounter", f"There is no encounter {message.encounter!r} here.")
    return {"deleted": message.encounter}


async def load(visit: Visit, message: messages.Load) -> Created | dict[str, int]:
    visit.upload += message.text.encode()
    if len(visit.upload) > MAX_LOG:
        visit.upload.clear()
        raise Refusal("too_big", f"A log may be {MAX_LOG // 2**20} MiB at most.")
    if message.more:
        return {"received": len(visit.upload)}
    data, visit.upload = bytes(visit.upload), bytearray()
    journal = await asyncio.to_thread(_opened_journal, data)
    try:
        return replace(await visit.node.keep(journal.rules, journal.written()), id=message.id)
    except (Conflict, Repeated):
        raise Refusal("already_here", "This server has that encounter already.") from None


def _opened_journal(data: bytes) -> Journal:
    try:
        log = read_log(text_of(data))
        if (report := verify(log)).first_bad is not None:
            raise LogError(f"It fails verification at commit {report.first_bad}.")
        journal = Journal(rules_of(log.records[0]), log.records)
    except LogError as error:
        raise Refusal("bad_log", f"That log cannot be loaded. {error}") from None
    if not journal.table.house.open:
        raise Refusal("sealed", "Only an opened encounter can be loaded: this log still has secrets missing.")
    return journal


async def fork(visit: Visit, message: messages.Fork) -> Created:
    require_commit(visit, message.at)
    archive, house, store = visit.room.archive, visit.room.table.house, visit.node.store
    if visit.seat not in house.seats:
        raise Refusal("spectator", "You are watching: only a seat can fork the encounter.")
    if message.at >= house.opened:
        raise Refusal("sealed", "An encounter can be forked once the GM has opened it, from a commit before that.")
    # A fork takes no host key, so a family of forks shares one allowance.
    root = await store.setting(archive.encounter, "root") or archive.encounter
    if (made := int(await store.setting(root, "forks") or 0)) >= MAX_FORKS:
        raise Refusal("too_many_forks", f"An encounter can be forked {MAX_FORKS} times.")
    await store.set_setting(root, "forks", str(made + 1))
    records = [record async for record in archive.records(0, message.at)]
    journal = await asyncio.to_thread(Journal, archive.rules, records)
    name = message.name or f"What if: {house.name}"[:80]
    journal.play(
        Sent(REFEREE, commands.Fork(new_encounter_id(), name, wordless(journal.commits))), now_ms(), visit.node.salt
    )
    created = await visit.node.keep(archive.rules, journal.written())
    await store.set_setting(created.encounter, "root", root)
    return replace(created, id=message.id)
