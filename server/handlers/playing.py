"""Commands, and help with writing them."""

import asyncio

import msgspec

from tiltyard.domain.engine.core.commands import Erase, FreeSeat, Reissue
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.server.handlers.session import Session
from tiltyard.server.limits import TokenBucket
from tiltyard.server.node.campaign import latest_room_of_link
from tiltyard.server.node.disputes import tell_latest_encounter
from tiltyard.server.node.forks import erase_copies
from tiltyard.server.protocol import messages, results


async def submit(session: Session, message: messages.Submit) -> None:
    node, room, seat = session.node, session.room, session.seat
    if seat not in room.rate_limits:
        room.rate_limits[seat] = TokenBucket(node.limits.rate)
    session.spend(room.rate_limits[seat])
    if not message.id:
        raise Refusal("id_needed", "A command needs an `id`, so that sending it twice plays it once.")
    command = room.read_command(message.command)
    if isinstance(command, Reissue | FreeSeat) and await latest_room_of_link(node, room, command.seat) is not room:
        raise Refusal("carried_on", "That link has gone on with the party. Replace it in their latest encounter.")
    envelope = CommandEnvelope(seat, command, message.prompt or "", message.id)
    # If the node dies before other encounters have followed, the sender has no answer yet and sends it again.
    if type(command) is Erase:
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
        await erase_copies(node, room, command.commit)
        session.peer.send(accepted)
    elif room.next_encounter:
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
        await tell_latest_encounter(node, room)
        session.peer.send(accepted)
    else:
        await room.submit(envelope, session.peer)


async def draft(session: Session, message: messages.Draft) -> results.Drafted:
    projection = session.projection
    prompt = projection.prompt(message.prompt)
    return results.Drafted(projection.draft(prompt, session.node.randomness), prompt)


async def weigh(session: Session, message: messages.Weigh) -> msgspec.Struct:
    command = session.room.read_command(message.command)
    return session.projection.weigh(message.prompt, command)


async def foresee(session: Session, message: messages.Foresee) -> results.Foreseen:
    return results.Foreseen(*session.projection.foresee(session.room.read_command(message.command)))


async def share(session: Session, message: messages.Share) -> results.Sharing:
    import segno

    rows = (await asyncio.to_thread(segno.make_qr, message.link)).matrix if message.link else ()
    return results.Sharing(session.node.addresses, ["".join(map(str, row)) for row in rows])
