"""A log from a file, or from a server by a seat's link."""

from typing import Any

from tiltyard.clients.cli.inputs import blaming
from tiltyard.clients.cli.logs import open_history
from tiltyard.clients.cli.remote import seat_at, talk
from tiltyard.clients.cli.reviewing.export import download
from tiltyard.clients.client import Client
from tiltyard.domain.audit.chain import latest_state
from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.state import Table
from tiltyard.events.export import Log

HELP = "an exported log, or a seat's link"


def is_link(source: str) -> bool:
    return source.startswith(("http://", "https://"))


def name_of(source: str) -> str:
    """For an error message, which must not repeat a link's token."""
    return "The server's log" if is_link(source) else source


def open_source(source: str) -> tuple[History, Table[Any]]:
    """The log, with its chain checked, and the state after its last commit."""
    if not is_link(source):
        return open_history(source)
    with blaming(name_of(source)):
        history = History(talk(_fetch(seat_at(source))))
        return history, latest_state(history)


async def _fetch(client: Client) -> Log:
    async with client:
        return await download(client)
