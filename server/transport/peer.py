"""One client's socket, as the rest of the server writes to it."""

import asyncio
from contextlib import suppress
from struct import pack

from websockets.asyncio.server import ServerConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode
from websockets.protocol import State

from tiltyard.events.codec import encode
from tiltyard.server.protocol.replies import Error, Reply

CLOSE_WITHIN = 2.0
STALLED_AFTER = 30.0

_WHOLE_TEXT = 0x81


def framed(payload: bytes) -> bytes:
    """A text frame. The server neither masks nor compresses, so one frame serves every client."""
    # RFC 6455, section 5.2. The library's serializer took a twentieth of a chat line's time.
    if (size := len(payload)) < 126:
        return pack("!BB", _WHOLE_TEXT, size) + payload
    return (pack("!BBH", _WHOLE_TEXT, 126, size) if size < 2**16 else pack("!BBQ", _WHOLE_TEXT, 127, size)) + payload


class Peer:
    __slots__ = ("_backlog", "_closing", "_watching", "fell_behind", "socket", "token_hash", "wants_presence")

    def __init__(self, socket: ServerConnection, backlog: int) -> None:
        self.socket = socket
        self.token_hash = ""
        """Of the token by which it holds its seat."""
        self.wants_presence = False
        self.fell_behind = False
        self._backlog = backlog
        self._closing: asyncio.Task[None] | None = None
        self._watching: asyncio.Task[None] | None = None

    @property
    def open(self) -> bool:
        return self._closing is None and self.socket.protocol.state is State.OPEN

    @property
    def dismissed(self) -> bool:
        return self._closing is not None

    async def gone(self) -> None:
        """Lets a close that the server began go out with its own code."""
        if self._closing:
            await self._closing

    def write(self, frames: bytes) -> None:
        """Never waits. The library would buffer without limit, so a client that falls too far behind is dropped."""
        transport = self.socket.transport
        if self._closing or self.socket.protocol.state is not State.OPEN or transport.is_closing():
            return
        if transport.get_write_buffer_size() > self._backlog:
            self._drop()
            return
        transport.write(frames)
        # At a quiet table the backlog would never fill, and the library's pings wait behind it for ever.
        if self.socket.paused and (self._watching is None or self._watching.done()):
            self._watching = asyncio.create_task(self.drain())

    def send(self, reply: Reply) -> None:
        self.write(framed(encode(reply)))

    async def drain(self) -> None:
        """Waits until the client has read most of what was written."""
        if self.socket.paused:
            try:
                async with asyncio.timeout(STALLED_AFTER):
                    await self.socket.drain()
            except OSError:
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
        self.socket.transport.abort()
