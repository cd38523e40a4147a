"""Moving house: the host saves a campaign as one file, and brings it in at another server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.server.archive.campaign_file import OnStep
from tiltyard.server.handlers.session import Session
from tiltyard.server.node.campaigns import moving
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Progress
from tiltyard.server.transport.transfer import Transfer

MAX_FILE = 512 * 2**20
PART = 384 * 1024


async def save_campaign(session: Session, message: messages.SaveCampaign) -> results.FilePart:
    async with _transfer(session, message.at, saving=message.encounter) as transfer:
        if message.at == 0:
            await moving.save(session.node, message.encounter, transfer.path, _progress(session, message))
        size = transfer.path.stat().st_size
        _require_fits(size)
        part = await asyncio.to_thread(transfer.read, PART)
        session.transfer = transfer if transfer.at < size else None
        return results.FilePart(part, size)


async def bring_campaign(session: Session, message: messages.BringCampaign) -> results.Brought | results.Received:
    async with _transfer(session, message.at) as transfer:
        _require_fits(max(message.size, message.at + len(message.data)))
        await asyncio.to_thread(transfer.write, message.data)
        if transfer.at < message.size:
            session.transfer = transfer
            return results.Received(transfer.at)
        return await moving.bring(session.node, transfer.path, _progress(session, message))


@asynccontextmanager
async def _transfer(session: Session, at: int, saving: str = "") -> AsyncIterator[Transfer]:
    """A new one from byte 0, or else the connection's. Its file is removed unless the block hands it to the session."""
    transfer, session.transfer = session.transfer, None
    try:
        if at == 0:
            if transfer:
                await asyncio.to_thread(transfer.close)
            transfer = Transfer(saving)
        if transfer is None or (transfer.at, transfer.saving) != (at, saving):
            raise Refusal("out_of_order", "The file was interrupted on its way. Start again.")
        yield transfer
    except OSError as error:
        raise Refusal("no_room", f"The server cannot use its folder for temporary files: {error.strerror}.") from None
    finally:
        if transfer and session.transfer is None:
            await asyncio.to_thread(transfer.close)


def _require_fits(size: int) -> None:
    if size > MAX_FILE:
        words = f"A campaign's file may be {MAX_FILE // 2**20} MiB at most. `tiltyard copy --only` has no limit."
        raise Refusal("too_big", words)


def _progress(session: Session, message: messages.Message) -> OnStep:
    """It tells a client that waits for a long campaign that the server is still there. There is no total."""
    steps = count(1)
    return lambda: session.peer.send(Progress(message.id, next(steps), 0))
