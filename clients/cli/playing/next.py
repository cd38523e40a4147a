"""Starts a campaign's next encounter. The players' characters join FILE's as they stand, and keep their links.

House rules carry on, except those that FILE states. For a character who is also in FILE, its sheet holds, and their
wounds, strain, critical injuries, artha and armor damage stay.

example:
  tiltyard next 'http://127.0.0.1:8765/#GM_TOKEN' ambush.toml
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput
from tiltyard.clients.cli.encounters import read_document
from tiltyard.clients.cli.remote import link_of, seat_at, show_links, talk
from tiltyard.server.protocol.messages import Next
from tiltyard.server.protocol.replies import Created


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the GM's")
    parser.add_argument("file", metavar="FILE", help="the next encounter: the opposition is enough")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    server = link_of(args.link).server
    # Sent as it was written. Only the server knows the party and the house rules that it builds on.
    document = read_document(args.file)
    if not isinstance(document, dict):
        raise BadInput(f"{args.file}: This is not an encounter, which has `rules` and `combatants`.")
    seat = seat_at(args.link)

    async def ask_for_next() -> Created:
        async with seat:
            created: Created = await seat.ask(Next(document))
            return created

    try:
        created = talk(ask_for_next())
    except BadInput as fault:
        raise BadInput(f"{args.file}: {fault}") from None
    show_links(server, created, args.json)
