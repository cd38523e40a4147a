"""The library's connection, with what its public API lacks: cheap writes, a measured backlog and fair reading.

Only this file uses members that websockets does not document, and they are why its major version is pinned.
"""

import asyncio
from struct import pack
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.protocol import State

SLICE = 2048
"""Bytes parsed before other connections get their turn. One read can hold 40,000 tiny frames."""
MAX_UNREAD_PONGS = 2048
"""Bytes. The library answers each ping at once, however much the client has still to read."""

_WHOLE_TEXT = 0x81


def framed(payload: bytes) -> bytes:
    """A text frame, as in section 5.2 of RFC 6455. The server neither masks nor compresses, so it serves any client.

    The library's `broadcast` frames a message anew for each client, and cannot put two messages in one write. With it,
    sending a chat line to a table of five takes 32 µs in place of 22, which adds a twentieth to the whole command.
    """
    if (size := len(payload)) < 126:
        return pack("!BB", _WHOLE_TEXT, size) + payload
    return (pack("!BBH", _WHOLE_TEXT, 126, size) if size < 2**16 else pack("!BBQ", _WHOLE_TEXT, 127, size)) + payload


class Socket(ServerConnection):
    congestion: asyncio.Event | None = None
    """While the client is slow to read, an event that is set once it has caught up or is gone."""
    _unparsed = b""
    _unread_pongs = 0

    def __init__(self, *args: Any, all_sockets: "set[Socket]", **kwargs: Any) -> None:
        """It is in `all_sockets` for as long as it is connected, even before it has sent a request."""
        super().__init__(*args, **kwargs)
        self._all_sockets = all_sockets

    def write(self, frames: bytes, backlog: int) -> bool:
        """Never waits. Returns False, and writes nothing, if more than `backlog` bytes are waiting already."""
        transport = self.transport
        if self.protocol.state is State.OPEN and not transport.is_closing():
            if transport.get_write_buffer_size() > backlog:
                return False
            transport.write(frames)
        return True

    def abort(self) -> None:
        self.transport.abort()

    # asyncio calls these.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self._all_sockets.add(self)
        # The library calls this when its queue of messages has space again.
        self.recv_messages.resume = self._read_on

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._all_sockets.discard(self)
        self._end_congestion()
        # These lead back to the connection. Left so, it would wait for a full collection, which a busy node seldom has.
        self.recv_messages.resume = lambda: None
        self.protocol.parser.close()
        self.protocol.parser_exc = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self.congestion = asyncio.Event()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._end_congestion()

    def data_received(self, data: Any) -> None:
        if len(data) <= SLICE and not self._unparsed:
            self._parse(data)
            return
        was_idle, self._unparsed = not self._unparsed, self._unparsed + data
        self.transport.pause_reading()
        if was_idle:
            self._parse_slice()

    def _end_congestion(self) -> None:
        if self.congestion:
            self.congestion.set()
        self.congestion, self._unread_pongs = None, 0

    def _read_on(self) -> None:
        if self._unparsed:
            asyncio.get_running_loop().call_soon(self._parse_slice)
        elif not self.transport.is_closing():
            self.transport.resume_reading()

    def _parse_slice(self) -> None:
        if not self._unparsed or self.recv_messages.paused or self.transport.is_closing():
            return
        data, self._unparsed = self._unparsed[:SLICE], self._unparsed[SLICE:]
        self._parse(data)
        if not self.recv_messages.paused:
            self._read_on()

    def _parse(self, data: bytes) -> None:
        if not self.congestion:
            super().data_received(data)
            return
        backlog = self.transport.get_write_buffer_size()
        super().data_received(data)
        self._unread_pongs += self.transport.get_write_buffer_size() - backlog
        if self._unread_pongs > MAX_UNREAD_PONGS:
            self.abort()
