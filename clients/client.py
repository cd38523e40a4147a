"""A seat at a table, from Python."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from random import random
from time import monotonic
from typing import Any, Self

from msgspec import Raw
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import WebSocketException

from tiltyard.clients.links import Link
from tiltyard.clients.wire import Refused, encode, open_socket, receive
from tiltyard.server.protocol import messages, replies
from tiltyard.server.protocol.changes import patch
from tiltyard.server.protocol.reading import (
    AnyPrompt,
    Command,
    Entry,
    Header,
    View,
    read_entries,
    read_header,
    read_prompts,
    read_view,
)

__all__ = ["Client", "Refused"]

log = logging.getLogger("tiltyard.client")

FIRST_PAUSE, LONGEST_PAUSE = 0.02, 2.0
"""Seconds between attempts to connect."""


class Client:
    """Keeps one seat's view, prompts and entries current. It reconnects and resends by itself.

        async with Client(link) as seat:
            for prompt in seat.prompts:
                await seat.send(prompt.default, prompt.id)

    A wait ends with `Refused` if the link dies, and with ConnectionError after `patience` seconds without a server.
    Give several links to one seat, through different nodes, and it tries each in turn.
    """

    def __init__(self, *links: str, patience: float = 60, recent: int = messages.RECENT) -> None:
        self.seq = 0
        self.head = ""
        self.state: dict[str, Any] = {}
        """The view as plain JSON values."""
        self.prompts: list[AnyPrompt] = []
        self.entries: list[Entry] = []
        self.receipts: dict[int, str] = {}
        """Every head that the server has announced, by commit."""
        self.broken_receipts: dict[int, str] = {}
        """Receipts that the server no longer honours: proof that its past has changed."""
        self.connected = False
        self._links = [Link.parse(link) for link in links]
        self.patience, self._recent = patience, recent
        self._socket: ClientConnection | None = None
        self._unanswered: dict[str, tuple[bytes, asyncio.Future[Any]]] = {}
        self._changed = asyncio.Event()
        self._failure: Exception | None = None
        self._task: asyncio.Task[None] | None = None

    @property
    def view(self) -> View[Any]:
        return read_view(self.state)

    @property
    def seat(self) -> str:
        return str(self.state["you"]["seat"])

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        try:
            await self.until(lambda: self.connected)
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    async def until(self, condition: Callable[[], object]) -> None:
        """Waits until the condition holds. It is tried after each message."""
        while not condition():
            if self._failure:
                raise self._failure
            await self._changed.wait()

    async def send(
        self, command: Command | Mapping[str, Any], prompt: str | None = None, id: str = ""
    ) -> replies.Accepted:
        """Plays the command exactly once, and returns when the view holds its result. Raises `Refused`."""
        accepted: replies.Accepted = await self.ask(messages.Submit(Raw(encode(command)), prompt, id=id))
        return accepted

    async def ask(self, message: messages.Message) -> Any:
        """Sends a message until it is answered, and returns the result. Raises `Refused`."""
        message = replace(message, id=message.id or secrets.token_hex(8))
        frame = encode(message)
        while True:
            if self._failure:
                raise self._failure
            answered: asyncio.Future[Any] = asyncio.get_running_loop().create_future()
            self._unanswered[message.id] = frame, answered
            try:
                if self.connected and self._socket:
                    with suppress(WebSocketException):
                        await self._socket.send(frame, text=True)
                reply = await answered
            finally:
                self._unanswered.pop(message.id, None)
            if not isinstance(reply, replies.Rejected | replies.Error):
                return reply.result if isinstance(reply, replies.Answer) else reply
            if not reply.retry:
                raise Refused(reply.code, reply.message)
            await asyncio.sleep(reply.retry)

    async def export(self) -> bytes:
        """The log as this seat may see it."""
        lines: list[str] = []
        async for header, after, page in self.export_pages():
            lines[after:] = page
            first_line = encode(header).decode()
        return "\n".join([first_line, *lines, ""]).encode()

    async def export_pages(self) -> AsyncIterator[tuple[Header, int, list[str]]]:
        """The log a page at a time: the latest header, how many commits come before the page, and its lines.

        It starts again from 0 if an erasure or an opening changes what earlier lines hold.
        """
        after = entries_seen = 0
        while True:
            page = await self.ask(messages.Export(after))
            if after and any(_changes_the_past(entry) for entry in self.entries[entries_seen:]):
                after = 0
                continue
            entries_seen, header = len(self.entries), read_header(page["header"])
            yield header, after, page["lines"]
            after += len(page["lines"])
            if after >= header.commits:
                return

    async def _stay_connected(self) -> None:
        pause, attempt, last_seen = FIRST_PAUSE, 0, monotonic()
        try:
            while True:
                try:
                    await self._connect_and_listen(self._links[attempt % len(self._links)])
                except (OSError, WebSocketException) as error:
                    if self.connected:
                        pause, last_seen = FIRST_PAUSE, monotonic()
                    elif monotonic() - last_seen >= self.patience:
                        raise ConnectionError(f"{self._links[0].server} cannot be reached: {error}") from error
                self.connected = False
                self._wake_waiters()
                await asyncio.sleep(pause * (1 + random()))
                pause, attempt = min(pause * 2, LONGEST_PAUSE / 2), attempt + 1
        except Exception as failure:
            self._failure, self.connected = failure, False
            for _, answered in self._unanswered.values():
                if not answered.done():
                    answered.set_exception(failure)
            self._wake_waiters()

    async def _connect_and_listen(self, link: Link) -> None:
        async with await open_socket(link) as self._socket:
            join = messages.Join(
                link.token,
                self.seq or None,
                self.head or None,
                self._recent,
                encounter=self.state.get("encounter", link.encounter),
            )
            await self._socket.send(encode(join), text=True)
            while True:
                reply = await receive(self._socket)
                self._on_reply(reply)
                is_up_to_date = isinstance(reply, replies.State | replies.Update) and not reply.behind
                if is_up_to_date and not self.connected:
                    self.connected = True
                    for frame, _ in list(self._unanswered.values()):
                        await self._socket.send(frame, text=True)
                self._wake_waiters()

    def _on_reply(self, reply: replies.AnyReply) -> None:
        if isinstance(reply, replies.State | replies.Update):
            self._on_view(reply)
        elif isinstance(reply, replies.Lobby):
            raise Refused("invitation", "That is the invitation: open it in a browser to pick a character.")
        elif isinstance(reply, replies.Error) and not reply.id:
            raise ConnectionError(reply.message) if reply.retry else Refused(reply.code, reply.message)
        elif not isinstance(reply, replies.Presence | replies.Progress) and reply.id in self._unanswered:
            answered = self._unanswered[reply.id][1]
            if not answered.done():
                answered.set_result(reply)

    def _on_view(self, reply: replies.State | replies.Update) -> None:
        if isinstance(reply, replies.Update):
            patch(self.state, reply.changes)
        else:
            self.state = reply.view
            if reply.diverged:
                log.warning("The past has changed: the server no longer has commit %d:%s.", self.seq, self.head)
                self.broken_receipts[self.seq] = self.head
                self.entries.clear()
        self.seq, self.head = reply.seq, reply.head
        self.receipts[reply.seq] = reply.head
        self.prompts = read_prompts(self.state["rules"], reply.prompts)
        self.entries += read_entries(reply.entries)

    def _wake_waiters(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


def _changes_the_past(entry: Entry) -> bool:
    """Whether the commit changes which secrets of earlier ones an export holds."""
    return any(event["type"] in ("Erased", "EncounterOpened", "SealsShown") for event in entry.events)
