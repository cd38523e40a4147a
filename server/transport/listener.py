"""The port that a node listens on."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, cast
from weakref import WeakSet

from websockets.asyncio.server import Server, ServerConnection, serve
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from tiltyard.server.tasks import stop_all
from tiltyard.server.transport.peer import CLOSE_WITHIN
from tiltyard.server.transport.sockets import Socket

# Below an error, the library logs every connection, and at its most verbose every frame with its tokens.
_log = logging.getLogger("tiltyard.sockets")
_log.setLevel(logging.ERROR)
# This error is a client that sent something other than HTTP, and it has had its answer.
_log.addFilter(lambda record: record.msg != "opening handshake failed")


class Listener:
    _server: Server

    def __init__(
        self, route: Callable[[Request], Awaitable[Response | None]], converse: Callable[[Socket], Awaitable[None]]
    ) -> None:
        """`route` answers a request. If it gives None, a websocket opens, and `converse` has it until that returns."""
        self._route, self._converse = route, converse
        self._sockets: set[Socket] = set()
        self._tasks: WeakSet[asyncio.Task[Any]] = WeakSet()
        """The library gives each connection one task, in which both of those functions run."""

    async def open(self, host: str, port: int, *, max_message: int) -> int:
        """Returns the port. The library also refuses a message of more than 4,096 fragments."""
        self._server = await serve(
            self._on_websocket,
            host,
            port,
            process_request=self._on_request,
            create_connection=cast(type[Socket], partial(Socket, all_sockets=self._sockets)),
            compression=None,
            max_size=max_message,
            max_queue=4,
            close_timeout=CLOSE_WITHIN,
            server_header=None,
            logger=_log,
            backlog=1024,
        )
        return int(self._server.sockets[0].getsockname()[1])

    def stop_accepting(self) -> None:
        self._server.close(close_connections=False)

    async def close(self, code: CloseCode, reason: str) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_WITHIN):
                await asyncio.gather(*(each.close(code, reason) for each in self._server.connections))
        # What is left is a client that does not read, or a browser's spare socket that never asked for anything.
        for socket in list(self._sockets):
            socket.abort()
        await stop_all(self._tasks)
        await self._server.wait_closed()

    async def _on_request(self, socket: ServerConnection, request: Request) -> Response | None:
        if task := asyncio.current_task():
            self._tasks.add(task)
        return await self._route(request)

    async def _on_websocket(self, socket: ServerConnection) -> None:
        # The headers would otherwise stay in memory for as long as the connection.
        if socket.request and socket.response:
            socket.request.headers.clear()
            socket.response.headers.clear()
        await self._converse(cast(Socket, socket))
