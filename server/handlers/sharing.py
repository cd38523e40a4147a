"""Things to pass on. They are the same whichever seat asks, so that a GM cannot post a secret by accident."""

import asyncio

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.sharing.luck import LuckCounter, LuckTable
from tiltyard.events.commit import LogError
from tiltyard.server.archive.sharing import SharedLog
from tiltyard.server.handlers.session import Download, Session
from tiltyard.server.protocol import messages, results

PART_BYTES = 384 * 1024
"""A part is sent once it is this long, which keeps its frame under 1 MiB."""


async def _this_encounter(session: Session) -> SharedLog:
    return await SharedLog.open(session.node.store, session.room.encounter, session.room.seq)


async def recap(session: Session, message: messages.Recap) -> results.Recap:
    return results.Recap(await (await _this_encounter(session)).recap())


async def luck(session: Session, message: messages.Luck) -> LuckTable:
    counter = LuckCounter()
    if not message.campaign:
        await (await _this_encounter(session)).count_rolls(counter, gm_as_one=False)
        return counter.table()
    unread = []
    for listing in await session.encounters():
        try:
            log = await SharedLog.open(session.node.store, listing.encounter, listing.seq)
            await log.count_rolls(counter, gm_as_one=True)
        except LogError as error:
            session.node.supervisor.found_damage(listing.encounter, error)
            unread.append(listing.name)
        await asyncio.sleep(0)
    return counter.table(unread)


async def viewer(session: Session, message: messages.Viewer) -> results.ViewerPart:
    """The file is made as its parts are asked for, so the connection holds its place in it."""
    download, session.download = session.download, None
    if message.part == 0:
        download = Download(0, (await _this_encounter(session)).viewer(message.every_seat))
    elif download is None or download.next_part != message.part:
        raise Refusal("out_of_order", "The download was interrupted. Start it again.")
    part = bytearray()
    async for piece in download.pieces:
        part += piece
        if len(part) >= PART_BYTES:
            session.download = Download(message.part + 1, download.pieces)
            break
    return results.ViewerPart(part.decode(), more=session.download is not None)
