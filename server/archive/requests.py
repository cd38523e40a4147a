"""Makes a request for an encounter or a seat safe to send twice."""

import hmac
from collections.abc import Sequence
from typing import Self

from tiltyard.domain.engine.core.play import INVITATION
from tiltyard.events.base import GM, SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.server.protocol.messages import HostMessage, Message
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import Store
from tiltyard.server.stores.kept_links import Keeper, first_setting
from tiltyard.server.tokens import new_token, token_hash

RANDOM_ID = 16
"""A message's id of this many characters or more is taken to be random."""


class Request:
    """One request for a new encounter, or for a seat.

    Its id and tokens follow from the message and the sender's credential. So a message that is sent again finds the
    encounter that it made, and gets the same links, though the store holds only their hashes.
    """

    def __init__(self, credential: str, message: Message) -> None:
        self.message_id = message.id
        self._host_key = message.key if isinstance(message, HostMessage) else ""
        is_repeatable = bool(message.id and credential)
        self._secret = hmac.digest((credential if is_repeatable else new_token()).encode(), encode(message), "sha256")
        self.encounter = self._derive("encounter")[:16]

    @classmethod
    def with_shared_credential(cls, credential: str, message: Message) -> Self:
        """Many hold the host key or an invitation, and two may pick the same id. Only a random id marks a repeat."""
        return cls(credential if len(message.id) >= RANDOM_ID else "", message)

    def token(self, seat: str) -> str:
        return self._derive(f"seat:{seat}")[:32]

    def kept_links(self) -> dict[str, str]:
        """The setting from which the GM, or the host who asked, can have the invitation again."""
        credentials: dict[Keeper, str] = {"gm": self.token(GM)}
        if self._host_key:
            credentials["host"] = self._host_key
        return first_setting(credentials, {seat: self.token(seat) for seat in (INVITATION, SPECTATOR)})

    def reply(self, seats: Sequence[str]) -> Created:
        tokens = {seat: self.token(seat) for seat in seats}
        invitation = tokens.pop(INVITATION, "")
        return Created(self.encounter, tokens, invitation, self.message_id)

    async def earlier_reply(self, store: Store) -> Created | None:
        """If the request has been carried out already, its reply, with those of its links that still work."""
        if await store.listing(self.encounter) is None:
            return None
        hashes = await store.tokens(self.encounter)
        return self.reply([seat for seat, hashed in hashes.items() if hashed == token_hash(self.token(seat))])

    def _derive(self, purpose: str) -> str:
        return hmac.digest(self._secret, purpose.encode(), "sha256").hex()
