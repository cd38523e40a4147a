"""What the commands that talk to a server share."""

import asyncio
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Coroutine
from datetime import datetime
from typing import Any, TypeVar

from websockets.exceptions import WebSocketException

from tiltyard.clients.cli.console import BadInput, Failure, show, show_json
from tiltyard.clients.cli.local_servers import running_here
from tiltyard.clients.client import Client
from tiltyard.clients.host import Host
from tiltyard.clients.links import Link
from tiltyard.clients.wire import Refused
from tiltyard.server.housekeeping.host_keys import VARIABLE, saved_key
from tiltyard.server.protocol.messages import Message
from tiltyard.server.protocol.replies import Created
from tiltyard.server.transport.addresses import unless_loopback

T = TypeVar("T")

_BAD_INPUT = ("bad_encounter", "bad_file", "bad_log", "one_side")


def talk(work: Coroutine[Any, Any, T]) -> T:
    try:
        return asyncio.run(work)
    except Refused as refusal:
        raise (BadInput if refusal.code in _BAD_INPUT else Failure)(str(refusal)) from None
    except BrokenPipeError:
        raise
    except (OSError, WebSocketException) as error:
        cause = str(error).rstrip(".")
        raise Failure(f"No answer from the server: {cause}. Is `tiltyard serve` running there?") from None


def link_of(text: str) -> Link:
    try:
        return Link.parse(text)
    except ValueError as error:
        raise BadInput(f"That is not a link: {error}.") from None


def seat_at(text: str, patience: float = 1, recent: int = 0) -> Client:
    link = link_of(text)
    if link.host_key and not link.token:
        raise BadInput("That is the host's link. This takes a seat's, such as `tiltyard new` prints.")
    if not link.token:
        raise BadInput("That link has no seat's token: it should end in #TOKEN. In a shell, put it in quotes.")
    return Client(text, patience=patience, recent=recent)


def ask_once(link: str, message: Message) -> Any:
    async def ask(client: Client) -> Any:
        async with client:
            return await client.ask(message)

    return talk(ask(seat_at(link)))


def server_argument(parser: ArgumentParser, *, is_optional: bool = False) -> None:
    """Unless the command can do without a server, the default is the one that this user is running."""
    parser.add_argument(
        "--server",
        metavar="URL",
        default=None if is_optional else running_here().url,
        help=f"the host link that `serve` prints, or the server's address. One on another machine needs {VARIABLE}",
    )


def host_at(args: Namespace) -> Host:
    link = link_of(args.server)
    key = link.host_key or os.environ.get(VARIABLE, "")
    is_on_this_machine = not unless_loopback(link.server)
    if not key and is_on_this_machine:
        key = saved_key()
    if not key:
        raise BadInput(f"This takes the host key: give --server the host link that `serve` prints, or set {VARIABLE}.")
    return Host(args.server, key)


def local_time(milliseconds: int) -> str:
    return f"{datetime.fromtimestamp(milliseconds / 1000):%Y-%m-%d %H:%M}"


def show_links(server: str, created: Created, as_json: bool) -> None:
    links = {seat: str(Link(server, token)) for seat, token in created.seats.items()}
    invitation = str(Link(server, created.invitation)) if created.invitation else None
    if as_json:
        show_json({"encounter": created.encounter, "seats": created.seats, "links": links, "invitation": invitation})
        return
    if invitation:
        links["invitation"] = invitation
    width = max(map(len, links), default=0)
    show(f"Encounter {created.encounter}", *(f"  {seat:<{width}}  {link}" for seat, link in links.items()))
    if invitation:
        show("Send players the invitation, from which each picks a character, or each their own link.")
    else:
        show("The links that everyone has already now open this encounter.")
