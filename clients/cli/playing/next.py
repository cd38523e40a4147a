"""Starts a campaign's next encounter. The players' characters join FILE's as they stand, and keep their links.

House rules carry on, except those that FILE states. For a character who is also in FILE, its sheet holds, and their
wounds, strain, critical injuries, artha and the wear of their gear stay. An entry with an id and no name sets only
the fields that it has. The party's vehicles and story points carry on too.

example:
  tiltyard next 'http://127.0.0.1:8765/#GM_TOKEN' ambush.toml
"""

import json
from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput, show
from tiltyard.clients.cli.encounters import read_document
from tiltyard.clients.cli.remote import link_of, seat_at, show_links, talk
from tiltyard.server.protocol.messages import Next, TakeBackNext
from tiltyard.server.protocol.replies import Created

_WHO_COMES = {
    "--sit-out": "a character or vehicle that stays away, and stays in the campaign",
    "--bring": "a character or vehicle that was away, and comes back",
    "--retire": "a character or vehicle that leaves the campaign for good. Their link stops working",
}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the GM's")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("file", metavar="FILE", nargs="?", help="the next encounter: the opposition is enough")
    where.add_argument(
        "--take-back", action="store_true", help="delete the latest encounter, and return to the one before"
    )
    for flag, words in _WHO_COMES.items():
        parser.add_argument(flag, metavar="ID", action="append", default=[], help=f"{words}. May be repeated")
    parser.add_argument("--new-session", action="store_true", help="start the story points afresh")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    if args.take_back:
        _take_back(args)
    else:
        _go_on(args)


def _take_back(args: Namespace) -> None:
    seat = seat_at(args.link)

    async def ask() -> tuple[str, dict[str, str]]:
        async with seat:
            return seat.state["name"], await seat.ask(TakeBackNext())

    name, back_at = talk(ask())
    show(json.dumps(back_at) if args.json else f"{name} is deleted, and the party is back at the encounter before it.")


def _go_on(args: Namespace) -> None:
    server = link_of(args.link).server
    # Sent as it was written. Only the server knows the party and the house rules that it builds on.
    document = read_document(args.file)
    if not isinstance(document, dict):
        raise BadInput(f"{args.file}: This is not an encounter, which has `rules` and `combatants`.")
    message = Next(
        document,
        sit_out=tuple(args.sit_out),
        bring=tuple(args.bring),
        retire=tuple(args.retire),
        new_session=args.new_session,
    )
    seat = seat_at(args.link)

    async def ask_for_next() -> Created:
        async with seat:
            created: Created = await seat.ask(message)
            return created

    try:
        created = talk(ask_for_next())
    except BadInput as fault:
        raise BadInput(f"{args.file}: {fault}") from None
    show_links(server, created, args.json)
