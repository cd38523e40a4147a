"""Commands, and help with writing them."""

import asyncio

import msgspec

from tiltyard.domain.engine.core.commands import Erase, FreeSeat, Reissue
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.play import ONE_FIGHT
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.server.handlers.session import Session
from tiltyard.server.limits import TokenBucket
from tiltyard.server.node.campaigns.links import relink
from tiltyard.server.node.campaigns.settling import tell_present_of
from tiltyard.server.node.forks import erase_copies
from tiltyard.server.protocol import messages, results
from tiltyard.server.stores import kept_links


async def submit(session: Session, message: messages.Submit) -> None:
    node, room, seat = session.node, session.room, session.seat
    if seat not in room.rate_limits:
        room.rate_limits[seat] = TokenBucket(node.limits.rate)
    session.spend(room.rate_limits[seat])
    if not message.id:
        raise Refusal("id_needed", "A command needs an `id`, so that sending it twice plays it once.")
    command = room.read_command(message.command)
    envelope = CommandEnvelope(seat, command, message.prompt or "", message.id)
    # If the node dies before other encounters have followed, the sender has no answer yet and sends it again.
    if type(command) is Erase:
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
        await erase_copies(node, room, command.commit)
        session.peer.send(accepted)
    elif isinstance(command, Reissue | FreeSeat) and session.is_gm:
        await _replace_link(session, envelope, command.seat)
    elif room.place.next:
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
        await tell_present_of(node, room)
        session.peer.send(accepted)
    else:
        await room.submit(envelope, session.peer)


async def _replace_link(session: Session, envelope: CommandEnvelope, seat: str) -> None:
    """The links that the GM hands out are kept under the GM's own, so they follow when that is replaced."""
    node, room = session.node, session.room
    kept = await kept_links.recall(node.store, room.encounter, "gm", session.token)
    if seat == ONE_FIGHT:
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
    else:
        await session.campaign()
        accepted = await relink(node, room, envelope, session.peer)
    if seat == GM:
        session.token = accepted.token or session.token
    await kept_links.keep(node.store, room.encounter, session.token, kept | {seat: accepted.token})
    session.peer.send(accepted)


async def draft(session: Session, message: messages.Draft) -> results.Drafted:
    projection = session.projection
    prompt = projection.prompt(message.prompt)
    return results.Drafted(projection.draft(prompt, session.node.randomness), prompt)


async def weigh(session: Session, message: messages.Weigh) -> msgspec.Struct:
    command = session.room.read_command(message.command)
    return session.projection.weigh(message.prompt, command)


async def foresee(session: Session, message: messages.Foresee) -> results.Foreseen:
    return results.Foreseen(*session.projection.foresee(session.room.read_command(message.command)))


async def vet(session: Session, message: messages.Vet) -> results.Vetted:
    return results.Vetted(session.projection.vet(session.room.read_command(message.command)))


async def share(session: Session, message: messages.Share) -> results.Sharing:
    import segno

    rows = (await asyncio.to_thread(segno.make_qr, message.link)).matrix if message.link else ()
    return results.Sharing(session.node.addresses, ["".join(map(str, row)) for row in rows])
