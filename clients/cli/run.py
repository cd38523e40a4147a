"""Has bots play an encounter to the end through real websockets, and tells the story.

examples:
  tiltyard run examples/duel.toml
  tiltyard run examples/alley.toml --seed 7 --out alley.jsonl
"""

from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from tiltyard.clients.bots import play_table
from tiltyard.clients.cli.console import show, warn
from tiltyard.clients.cli.encounters import checked_encounter, seed_number
from tiltyard.clients.cli.logs import journal_in, require_writable, save, story_lines
from tiltyard.clients.cli.remote import host_at, server_argument, talk
from tiltyard.clients.client import Client
from tiltyard.clients.host import Host
from tiltyard.server.app import Settings, running
from tiltyard.server.limits import Limits
from tiltyard.server.tokens import new_token


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--seed", type=seed_number, metavar="N", help="one seed always gives the same story")
    parser.add_argument("--out", metavar="LOG", help="write the opened log here")
    server_argument(parser, default=None)


def run(args: Namespace) -> None:
    document = checked_encounter(args.file)
    if args.out:
        require_writable(args.out, args.file)
    log = talk(_play(document, args.seed, host_at(args) if args.server else None))
    if args.out:
        save(args.out, log)
    show(*story_lines(*journal_in(log.decode(), "the server's log")))
    if args.out:
        warn(f"The opened log is in {args.out}.")


async def _play(document: dict[str, Any], seed: int | None, host: Host | None) -> bytes:
    async with AsyncExitStack() as stack:
        if host is None:
            store = str(Path(stack.enter_context(TemporaryDirectory()), "run.db"))
            server = await stack.enter_async_context(
                running(Settings(store=store, port=0, host_key=new_token(), limits=Limits(rate=0)))
            )
            host = Host(server.url, server.host_key)
        tokens = (await host.create(document, seed)).seats
        seats = ["gm", *(seat for seat in tokens if seat not in ("gm", "spectator"))]
        gm, *players = [await stack.enter_async_context(Client(host.link_to(tokens[seat]))) for seat in seats]
        await play_table(gm, players, Random(seed))
        await gm.send({"type": "open"})
        return await gm.export()
