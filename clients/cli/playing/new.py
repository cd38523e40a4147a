"""Creates an encounter from a TOML or JSON file, and prints a link for each seat.

examples:
  tiltyard new examples/duel.toml --server 'http://127.0.0.1:8765/#host=KEY'
  tiltyard new examples/duel.toml --server 'http://127.0.0.1:8765/#host=KEY' --bot bren
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.encounters import checked_encounter, seed_number
from tiltyard.clients.cli.remote import host_at, server_argument, show_links, talk


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    server_argument(parser)
    parser.add_argument("--seed", type=seed_number, metavar="N", help="dice that repeat; every seat is told so")
    parser.add_argument("--bot", action="append", default=[], metavar="SEAT", help="a seat for the server to play")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    document = checked_encounter(args.file)
    host = host_at(args)
    show_links(host.link.server, talk(host.create(document, args.seed, args.bot)), args.json)
