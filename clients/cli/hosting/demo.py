"""Serves the sample encounters, with bots in every seat but yours, and prints a link to play each.

It uses the same store as `tiltyard serve`. What you create or play is kept, and samples that nobody played are not.

example:
  tiltyard demo --host 0.0.0.0          try it from a phone on the same Wi-Fi
"""

import os
import socket
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import Any

from tiltyard.clients.cli.console import show
from tiltyard.clients.cli.hosting.serve import (
    how_phones_get_in,
    port_number,
    serve_until_stopped,
    store_name,
    usual_store,
)
from tiltyard.clients.host import Host
from tiltyard.clients.links import Link
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.events.table import EntropyAdded
from tiltyard.server.app import Running, Settings
from tiltyard.server.handlers.hosting import shipped_examples
from tiltyard.server.housekeeping import host_keys
from tiltyard.server.node.campaigns.deleting import delete
from tiltyard.server.node.node import Node
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.tokens import new_token

USUAL_PORT = 8765
FIRST = "duel"
_CLEARED = "The demo has stopped, and keeps no sample that nobody played. Its next start prints new links."


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
    parser.add_argument("--port", type=port_number, help=f"default: {USUAL_PORT}, or a free one if that is taken")


def run(args: Namespace) -> None:
    port = _usual_port_if_free(args.host) if args.port is None else args.port
    store = usual_store()
    # Its links are all that the demo prints, even into a pipe. There it prints a key that dies when it stops.
    key = os.environ.get(host_keys.VARIABLE, "") if sys.stdout.isatty() else new_token()
    serve_until_stopped(Settings(store=store, host=args.host, port=port, host_key=key), partial(_samples, store))


def _usual_port_if_free(host: str) -> int:
    try:
        with socket.create_server((host, USUAL_PORT)):
            return USUAL_PORT
    except OSError:
        return 0


@asynccontextmanager
async def _samples(store: str, server: Running) -> AsyncIterator[None]:
    host, address = Host(server.url, server.host_key), next(iter(server.node.addresses), server.url)
    examples: dict[str, Any] = shipped_examples()
    lines, seq_at_start, earlier = [], {}, len(await host.encounters())
    for name in sorted(examples, key=lambda name: (name != FIRST, examples[name]["rules"], name)):
        document = examples[name]
        you, *others = [each for each in document["combatants"] if each.get("control", "player") == "player"]
        created = await host.create(document, bots=["gm", *(each["id"] for each in others)])
        seq_at_start[created.encounter] = (await server.node.rooms.open(created.encounter)).seq
        lines += [f"  {document['name']}, as {you['name']}:", f"    {Link(address, created.seats[you['id']])}"]
    show("Open a link to play against bots:", "", *lines, "")
    show("Or be the GM, and create an encounter:", f"    {Link(address, host_key=server.host_key)}", "")
    if earlier:
        show(f"Games from before: {earlier}. That link lists them after the samples, and {address} has your seats.")
    show(f"What you create or play is kept in {store_name(store)}, where `tiltyard serve` finds it.")
    show(how_phones_get_in(server), "Ctrl-C stops the demo.")
    yield
    for encounter, seq in seq_at_start.items():
        with suppress(Refusal, Unavailable, LogError):
            if not await _was_played(server.node, encounter, seq):
                await delete(server.node, encounter, for_good=True, words=_CLEARED)


async def _was_played(node: Node, encounter: str, after: int) -> bool:
    """A page adds a random value as it opens, so that alone is only a look."""
    room = await node.rooms.open(encounter)
    async for entry in room.log.entries(room.projection(GM), after, room.seq):
        if any(type(event) is not EntropyAdded for event in entry.events):
            return True
    return False
