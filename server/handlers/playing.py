"""Commands, and help with writing them."""

import asyncio

import msgspec

from tiltyard.domain.engine.core.commands import Command, Erase, FreeSeat, Reissue
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Rules
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.files.near_misses import refuse_first
from tiltyard.server.handlers.campaign import holder_of_link
from tiltyard.server.handlers.session import Session
from tiltyard.server.limits import Allowance
from tiltyard.server.node.forks import erase_copies
from tiltyard.server.protocol import messages, results


class Drafted(msgspec.Struct):
    command: Command
    prompt: AnyPrompt


async def submit(session: Session, message: messages.Submit) -> None:
    room, seat = session.room, session.seat
    if seat not in room.allowances:
        room.allowances[seat] = Allowance(session.node.limits.rate)
    session.spend(room.allowances[seat])
    if not message.id:
        raise Refusal("id_needed", "A command needs an `id`, so that sending it twice plays it once.")
    command = _read_command(room.archive.rules, message.command)
    refuse_first(room.archive.rules.sheets.near_misses_in_command(command), "bad_command")
    if isinstance(command, Reissue | FreeSeat) and await holder_of_link(session.node, room, command.seat) is not room:
        raise Refusal("carried_on", "That link has gone on with the party. Replace it in their latest encounter.")
    envelope = CommandEnvelope(seat, command, message.prompt or "", message.id)
    if type(command) is Erase:
        # If the node dies before the forks have followed, the sender has no answer yet and sends it again.
        accepted = await room.submit(envelope, session.peer, acknowledge=False)
        await erase_copies(session.node, room.archive, command.commit)
        session.peer.send(accepted)
    else:
        await room.submit(envelope, session.peer)


def _read_command(rules: Rules, raw: msgspec.Raw) -> Command:
    try:
        return rules.decode_command(raw)
    except (msgspec.DecodeError, UnicodeDecodeError):
        return _read_slowly(rules, raw)


def _read_slowly(rules: Rules, raw: msgspec.Raw) -> Command:
    """Reads a command as people type it, or names the field at fault and the nearest spelling."""
    try:
        document = msgspec.json.decode(raw)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refusal("bad_command", f"That is not a valid command: {error}") from None
    if not isinstance(document, dict):
        raise Refusal("bad_command", "A command is an object with a `type`.")
    command: Command = convert(document, rules.seat_command_type, code="bad_command")
    return command


async def draft(session: Session, message: messages.Draft) -> Drafted:
    projection = session.room.projection(session.seat)
    prompt = projection.prompt(message.prompt)
    return Drafted(projection.draft(prompt, session.node.randomness), prompt)


async def weigh(session: Session, message: messages.Weigh) -> msgspec.Struct:
    command = _read_command(session.room.archive.rules, message.command)
    return session.room.projection(session.seat).weigh(message.prompt, command)


async def share(session: Session, message: messages.Share) -> results.Sharing:
    import segno

    rows = (await asyncio.to_thread(segno.make_qr, message.link)).matrix if message.link else ()
    return results.Sharing(session.node.addresses, ["".join(map(str, row)) for row in rows])
