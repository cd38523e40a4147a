"""The library's connection, kept from taking more than its share of the loop or of memory."""

import asyncio
from typing import Any

from websockets.asyncio.server import ServerConnection
from websockets.frames import CloseCode, Frame
from websockets.protocol import Event

SLICE = 2048
"""Bytes parsed before other connections get their turn. One read can hold 40,000 tiny frames."""
MAX_FRAGMENTS = 4096
MAX_PINGS_UNREAD = 256


class FairConnection(ServerConnection):
    _unread = b""
    _fragments = 0
    _pings_unread = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.recv_messages.resume = self._read_on

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        # These lead back to the connection. Left so, it would wait for a full collection, which a busy node seldom has.
        self.recv_messages.resume = lambda: None
        self.protocol.parser.close()
        self.protocol.parser_exc = None

    async def handshake(self, *args: Any, **kwargs: Any) -> None:
        try:
            await super().handshake(*args, **kwargs)
        except asyncio.CancelledError:
            self.transport.abort()
            raise
        if self.request and self.response:
            self.request.headers.clear()
            self.response.headers.clear()

    def data_received(self, data: Any) -> None:
        if len(data) <= SLICE and not self._unread:
            super().data_received(data)
            return
        idle, self._unread = not self._unread, self._unread + data
        self.transport.pause_reading()
        if idle:
            self._parse_slice()

    def _read_on(self) -> None:
        if self._unread:
            self.loop.call_soon(self._parse_slice)
        elif not self.transport.is_closing():
            self.transport.resume_reading()

    def _parse_slice(self) -> None:
        if not self._unread or self.recv_messages.paused or self.transport.is_closing():
            return
        data, self._unread = self._unread[:SLICE], self._unread[SLICE:]
        super().data_received(data)
        if not self.recv_messages.paused:
            self._read_on()

    def process_event(self, event: Event) -> None:
        if type(event) is Frame:
            if event.opcode < 8:
                # Empty fragments count for nothing against the size of a message, yet each is kept.
                self._fragments = 0 if event.fin else self._fragments + 1
                if self._fragments > MAX_FRAGMENTS:
                    self.protocol.fail(CloseCode.MESSAGE_TOO_BIG, f"more than {MAX_FRAGMENTS} fragments")
                    self.send_data()
                    self.transport.close()
                    return
            else:
                # The library answers each ping at once, however much is waiting to be read already.
                self._pings_unread = self._pings_unread + 1 if self.paused else 0
                if self._pings_unread > MAX_PINGS_UNREAD:
                    self.transport.abort()
        super().process_event(event)
