"""Puts a new encounter in the store: whole or not at all, and once however often it is asked for."""

import hmac
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from msgspec.structs import replace

from tiltyard.domain.engine.core.play import INVITATION
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.log.writing import AppliedCommit
from tiltyard.events.base import SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.events.commit import LogError
from tiltyard.server.archive import snapshots
from tiltyard.server.archive.reading import batch_of
from tiltyard.server.protocol.messages import Message
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import Conflict, Full, Repeated, Store, Unavailable
from tiltyard.server.tokens import new_token, token_hash

log = logging.getLogger("tiltyard")

RANDOM_ID = 16
"""Characters from which a message's id is taken to be random."""

Pages = AsyncIterator[Sequence[AppliedCommit]]


class Request:
    """One asking for a new encounter, or for a seat.

    Its id and tokens follow from the message and the sender's credential. So a message that is sent again finds the
    encounter that it made, and gets the same links, though the store holds only their hashes.
    """

    def __init__(self, credential: str, message: Message) -> None:
        self.message_id = message.id
        can_come_again = bool(message.id and credential)
        self._secret = hmac.digest((credential if can_come_again else new_token()).encode(), encode(message), "sha256")
        self.encounter = self._derived("encounter")[:16]

    @classmethod
    def under_shared(cls, credential: str, message: Message) -> Self:
        """Many hold the host key or an invitation, and so share its ids. Only one that can be random marks a repeat."""
        return cls(credential if len(message.id) >= RANDOM_ID else "", message)

    def token(self, seat: str) -> str:
        return self._derived(f"seat:{seat}")[:32]

    def _derived(self, purpose: str) -> str:
        return hmac.digest(self._secret, purpose.encode(), "sha256").hex()


async def made_by(store: Store, request: Request) -> Created | None:
    """The reply to a request that has been carried out, with those of its links that still work."""
    if await store.listing(request.encounter) is None:
        return None
    hashes = await store.tokens(request.encounter)
    seats = [seat for seat, hashed in hashes.items() if hashed == token_hash(request.token(seat))]
    return _reply(request, seats)


def _reply(request: Request, seats: Sequence[str]) -> Created:
    tokens = {seat: request.token(seat) for seat in seats}
    invitation = tokens.pop(INVITATION, "")
    return Created(request.encounter, tokens, invitation, request.message_id)


async def at_hand(applied: Sequence[AppliedCommit]) -> Pages:
    yield applied


async def keep(
    store: Store,
    request: Request,
    rules: Rules,
    pages: Pages,
    *,
    carried: Mapping[str, str] = {},
    settings: Mapping[str, str] = {},
    admit: Callable[[], Awaitable[None]] | None = None,
) -> Created:
    """Stores a whole log as it comes. Nobody can reach the encounter until its last batch, which has the links.

    `carried` are the hashes, by seat, of tokens that move here from another encounter. `admit` may raise `Refusal`. It
    is asked once other nodes can count this encounter, so that two of them cannot both take the last place.
    """
    encounter = request.encounter
    before: Table[Any] = Table(rules.blank)
    part: list[AppliedCommit] = []
    try:
        async for page in pages:
            for applied in page:
                is_first = before.seq == 0
                if part and (snapshots.is_due(before, part[-1].table) or (is_first and admit)):
                    batch = batch_of(rules, encounter, before, part)
                    await store.append(replace(batch, unfinished=True, settings=settings if is_first else {}))
                    if is_first and admit:
                        await admit()
                    before, part = part[-1].table, []
                part.append(applied)
        seats = [seat for seat in (*part[-1].table.house.seats, SPECTATOR, INVITATION) if seat not in carried]
        hashes = {**carried, **{seat: token_hash(request.token(seat)) for seat in seats}}
        await store.append(replace(batch_of(rules, encounter, before, part), tokens=hashes, settings=settings))
    except (Conflict, Repeated):
        if made := await made_by(store, request):
            return made
        raise Unavailable("another connection is storing the same encounter") from None
    except (Refusal, LogError, Full):
        if before.seq or admit:
            with suppress(Unavailable):
                await store.purge(encounter)
        raise
    log.info("an encounter was created", extra={"encounter": encounter, "rules": rules.name})
    return _reply(request, seats)
