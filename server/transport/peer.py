"""One client's socket, as the rest of the server writes to it."""

import asyncio
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from tiltyard.events.codec import encode
from tiltyard.server.protocol.replies import Error, Reply
from tiltyard.server.transport.sockets import Socket, framed

CLOSE_WITHIN = 2.0
STALLED_AFTER = 30.0
"""Seconds after which a client that is not reading is dropped."""


class Peer:
    __slots__ = (
        "_backlog",
        "_closing",
        "_stall_watch",
        "fell_behind",
        "link",
        "socket",
        "token_hash",
        "wants_presence",
    )

    def __init__(self, socket: Socket, backlog: int) -> None:
        self.socket = socket
        self.link = ""
        """The seat that its token is stored for."""
        self.token_hash = ""
        """The hash of the token by which it holds its seat."""
        self.wants_presence = False
        self.fell_behind = False
        self._backlog = backlog
        self._closing: asyncio.Task[None] | None = None
        self._stall_watch: asyncio.Task[None] | None = None

    @property
    def open(self) -> bool:
        return self._closing is None and self.socket.state is State.OPEN

    @property
    def dismissed(self) -> bool:
        return self._closing is not None

    async def finish_closing(self) -> None:
        """Lets a close that the server began go out with its own code."""
        if self._closing:
            await self._closing

    def write(self, frames: bytes) -> None:
        """Never waits. The library would buffer without limit, so a client that falls too far behind is dropped."""
        if self._closing:
            return
        if not self.socket.write(frames, self._backlog):
            self._drop()
        # At a quiet table the backlog would never fill, and the library's pings wait behind it for ever.
        elif self.socket.congestion and (self._stall_watch is None or self._stall_watch.done()):
            self._stall_watch = asyncio.create_task(self.drain())

    def send(self, reply: Reply) -> None:
        self.write(framed(encode(reply)))

    async def drain(self) -> None:
        """Waits until the client has read most of what was written."""
        if congestion := self.socket.congestion:
            try:
                async with asyncio.timeout(STALLED_AFTER):
                    await congestion.wait()
            except TimeoutError:
                self._drop()

    def turn_away(self, code: str, message: str) -> None:
        self.send(Error(code, message))
        self.close(CloseCode.POLICY_VIOLATION, code)

    def close(self, code: CloseCode, reason: str) -> None:
        self._closing = self._closing or asyncio.create_task(self._close(code, reason))

    def _drop(self) -> None:
        self.fell_behind = self.open
        self.close(CloseCode.TRY_AGAIN_LATER, "too far behind: join again to resume")

    async def _close(self, code: CloseCode, reason: str) -> None:
        with suppress(TimeoutError, ConnectionClosed):
            async with asyncio.timeout(CLOSE_WITHIN):
                await self.socket.close(code, reason)
        self.socket.abort()
