"""Making, copying and removing whole encounters."""

from importlib.resources import files

from tiltyard.domain.engine.core import commands
from tiltyard.domain.engine.core.context import CommandEnvelope
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.documents import document_of
from tiltyard.events.base import GM
from tiltyard.server.archive import creating, libraries
from tiltyard.server.archive.requests import Request
from tiltyard.server.handlers.session import Session
from tiltyard.server.node import forks, rematches
from tiltyard.server.node.campaigns import deleting, moving
from tiltyard.server.node.campaigns.links import relink
from tiltyard.server.node.campaigns.listing import host_list
from tiltyard.server.protocol import messages, results
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores import kept_links

MAX_LOG = 64 * 2**20


def shipped_examples() -> dict[str, object]:
    found = sorted((file for file in files("tiltyard.examples").iterdir() if file.name.endswith(".toml")), key=str)
    return {file.name.removesuffix(".toml"): document_of(file.read_bytes()) for file in found}


async def create(session: Session, message: messages.Create) -> Created:
    node, request = session.node, Request.with_shared_credential(message.key, message)
    created = await creating.create(
        node.store, request, message.encounter, node.salt, seed=message.seed, bots=message.bots
    )
    if message.library:
        room = await node.rooms.open(created.encounter)
        file = await room.log.first_file(room.projection(GM))
        await libraries.hand_to_campaign(node.store, created.encounter, file["rules"], file.get("options", {}))
    return created


async def examples(session: Session, message: messages.Examples) -> results.Examples:
    return results.Examples(shipped_examples())


async def list_encounters(session: Session, message: messages.ListEncounters) -> results.Encounters:
    return await host_list(session.node)


async def gm_link(session: Session, message: messages.GmLink) -> results.Token:
    node, encounter = session.node, message.encounter
    accepted = await relink(node, await node.rooms.open(encounter), CommandEnvelope(GM, commands.Reissue(GM)))
    kept = await kept_links.recall(node.store, encounter, "host", message.key)
    await kept_links.keep(node.store, encounter, accepted.token, kept)
    return results.Token(accepted.token)


async def delete(session: Session, message: messages.Delete) -> results.Deleted:
    remove = moving.delete_whole if message.campaign else deleting.delete
    until = await remove(session.node, message.encounter, for_good=message.for_good)
    return results.Deleted(message.encounter, until)


async def undelete(session: Session, message: messages.Undelete) -> results.Restored:
    restore = moving.undelete_whole if message.campaign else deleting.undelete
    await restore(session.node, message.encounter)
    return results.Restored(message.encounter)


async def load(session: Session, message: messages.Load) -> Created | results.Received:
    session.upload += message.text.encode()
    if len(session.upload) > MAX_LOG:
        session.upload.clear()
        raise Refusal("too_big", f"A log may be {MAX_LOG // 2**20} MiB at most.")
    if message.more:
        return results.Received(len(session.upload))
    data, session.upload = bytes(session.upload), bytearray()
    return await creating.load(
        session.node.store, Request.with_shared_credential(message.key, message), data, session.node.salt
    )


async def fork(session: Session, message: messages.Fork) -> Created:
    session.room.require_commit(message.at)
    projection = session.projection
    if session.seat not in projection.shared_view().seats:
        raise Refusal("spectator", "You are watching: only a seat can fork the encounter.")
    if message.at >= projection.opened:
        raise Refusal("sealed", "An encounter can be forked once the GM has opened it, from a commit before that.")
    return await forks.fork(session.node, session.room, Request(session.token, message), message.at, message.name)


async def rematch(session: Session, message: messages.Rematch) -> results.Token:
    # A link to one encounter alone leads nowhere else.
    await session.campaign()
    return results.Token(
        await rematches.begin_or_follow(session.node, session.room, session.seat, session.token, message)
    )
