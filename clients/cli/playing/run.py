"""Has bots play an encounter to the end through real websockets, and tells the story.

examples:
  tiltyard run examples/duel.toml
  tiltyard run examples/alley.toml --seed 7 --out alley.jsonl
"""

import json
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack, suppress
from hashlib import sha256
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from tiltyard.clients.bots import play_table
from tiltyard.clients.cli.console import show, warn
from tiltyard.clients.cli.encounters import checked_encounter, seed_number
from tiltyard.clients.cli.logs import RUN_MARK, log_to_replace, run_mark, story_lines
from tiltyard.clients.cli.output import Output, force_argument
from tiltyard.clients.cli.remote import host_at, server_argument, talk
from tiltyard.clients.client import Client
from tiltyard.clients.host import Host
from tiltyard.domain.audit.chain import latest_state
from tiltyard.domain.audit.history import History
from tiltyard.events.base import GM
from tiltyard.events.commit import LogError
from tiltyard.events.export import read_log
from tiltyard.server.app import Settings, running
from tiltyard.server.limits import Limits
from tiltyard.server.tokens import new_token


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--seed", type=seed_number, metavar="N", help="one seed always gives the same story")
    parser.add_argument("--out", metavar="LOG", help="write the opened log here")
    force_argument(parser)
    server_argument(parser, is_optional=True)


def run(args: Namespace) -> None:
    document, mark = checked_encounter(args.file), _mark_of(args)
    output = Output(args.out, args.force, source=args.file) if args.out else None
    if output:
        _require_made_by(mark, output)
    log = talk(_play(document, args.seed, host_at(args) if args.server else None, mark))
    history = History(read_log(log))
    story = story_lines(history, latest_state(history), GM)
    if output:
        output.write([log], private=True)
        output.tell(*story)
        warn(f"The opened log is in {args.out}.")
    else:
        show(*story)


def _mark_of(args: Namespace) -> str:
    """Each run is a new encounter, so it marks its log: the same command then knows the file as its own."""
    command = [Path(args.file).name, args.seed, Path(args.out or "").name]
    return RUN_MARK + sha256(json.dumps(command).encode()).hexdigest()[:16]


def _require_made_by(mark: str, output: Output) -> None:
    if old := log_to_replace(output):
        with suppress(LogError):
            if run_mark(History(old)) == mark:
                return
        raise output.refusal("holds another game's log")


async def _play(document: dict[str, Any], seed: int | None, host: Host | None, mark: str) -> bytes:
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
        await gm.send({"type": "open"}, id=mark)
        return await gm.export()
