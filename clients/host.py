"""What the holder of the host key can do."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from tiltyard.clients.links import Link
from tiltyard.clients.wire import Refused, encode, open_socket, receive
from tiltyard.server.protocol import messages
from tiltyard.server.protocol.replies import Answer, AnyReply, Created, Deletion, Error, Listing

_UPLOAD_PART = 256 * 1024
_ATTEMPTS = 3


class Host:
    """Each call raises `Refused`, or OSError if the server cannot be reached."""

    def __init__(self, server: str, key: str = "") -> None:
        self.link = Link.parse(server)
        self.key = key or self.link.host_key

    def link_to(self, token: str) -> str:
        return str(Link(self.link.server, token))

    async def create(self, encounter: dict[str, Any], seed: int | None = None, bots: Sequence[str] = ()) -> Created:
        """`encounter` is a document like those in `examples/`. The server itself plays the seats in `bots`."""
        return await self._ask_for_encounter(messages.Create(encounter, seed, tuple(bots), key=self.key))

    async def load(self, log: str) -> Created:
        """Makes an opened export an encounter of this server."""
        starts = range(0, len(log) or 1, _UPLOAD_PART)
        parts = [messages.Load(log[at : at + _UPLOAD_PART], more=at != starts[-1], key=self.key) for at in starts]
        return await self._ask_for_encounter(*parts)

    async def encounters(self) -> list[Listing]:
        return msgspec.convert((await self._ask(messages.ListEncounters(key=self.key)))["encounters"], list[Listing])

    async def gm_link(self, encounter: str) -> str:
        """A new link for the GM. The old one dies."""
        return self.link_to((await self._ask(messages.GmLink(encounter, key=self.key)))["token"])

    async def delete(self, encounter: str, *, for_good: bool = False) -> int:
        """Returns when `undelete` stops working for it, in milliseconds since 1970, or 0 if it is gone for good."""
        until: int = (await self._ask(messages.Delete(encounter, for_good, key=self.key)))["until"]
        return until

    async def undelete(self, encounter: str) -> None:
        """Brings a deleted encounter back, with all its links."""
        await self._ask(messages.Undelete(encounter, key=self.key))

    async def deleted(self) -> list[Deletion]:
        """The encounters that `undelete` can bring back."""
        return msgspec.convert((await self._ask(messages.ListEncounters(key=self.key)))["deleted"], list[Deletion])

    async def _ask_for_encounter(self, *parts: messages.Message) -> Created:
        """If the connection fails, it sends the same again under the same id, which makes one encounter."""
        sent, failures = (*parts[:-1], replace(parts[-1], id=secrets.token_hex(16))), 0
        while True:
            try:
                reply = await self._exchange(*sent)
            except ConnectionClosed as closed:
                failures += 1
                is_too_big = closed.rcvd is not None and closed.rcvd.code == CloseCode.MESSAGE_TOO_BIG
                if is_too_big or failures == _ATTEMPTS:
                    raise
            else:
                assert isinstance(reply, Created)
                return reply

    async def _ask(self, message: messages.Message) -> Any:
        reply = await self._exchange(message)
        assert isinstance(reply, Answer)
        return reply.result

    async def _exchange(self, *sent: messages.Message) -> AnyReply:
        async with await open_socket(self.link) as socket:
            for message in sent:
                while True:
                    await socket.send(encode(message), text=True)
                    reply = await receive(socket)
                    if not isinstance(reply, Error):
                        break
                    if reply.code != "rate_limited":
                        raise Refused(reply.code, reply.message)
                    await asyncio.sleep(reply.retry)
        return reply
