"""Saves the players' characters as they stand, with their wounds, gear, artha and vehicles, as an encounter file.

Add opposition to the file and it is the next encounter. To keep everyone's links too, use `tiltyard next`.
It replaces a file that holds the same party as it stood earlier in the campaign, unless that has been edited.

example:
  tiltyard party 'http://127.0.0.1:8765/#GM_TOKEN' --out party.json
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tiltyard.clients.cli.console import show_json
from tiltyard.clients.cli.output import Output, force_argument
from tiltyard.clients.cli.remote import ask_once, link_of, seat_at, talk
from tiltyard.clients.cli.reviewing.export import download
from tiltyard.clients.links import Link
from tiltyard.clients.wire import Refused
from tiltyard.domain.audit.history import History
from tiltyard.domain.campaign.party import party_file
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.core.words import count
from tiltyard.domain.engine.journal import setup_of
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.files.documents import MAX_FILE_BYTES
from tiltyard.events.base import GM
from tiltyard.events.codec import UNREADABLE
from tiltyard.server.protocol.messages import Party


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK", help="the GM's")
    parser.add_argument("--out", metavar="FILE", help="write the JSON here, and not to standard output")
    force_argument(parser)


def run(args: Namespace) -> None:
    if not args.out:
        show_json(ask_once(args.link, Party()))
        return
    output = Output(args.out, args.force)
    old = _party_to_replace(output)
    party = ask_once(args.link, Party())
    if old is not None and old != party and not talk(_stood_earlier(old, party, link_of(args.link))):
        raise output.refusal("has been edited, or holds another party")
    output.write([msgspec.json.format(msgspec.json.encode(party)), b"\n"], private=True)
    output.tell(f"Wrote {count(len(party['combatants']), 'character')} to {args.out}.")


def _party_to_replace(output: Output) -> Document | None:
    if not output.is_taken:
        return None
    with Path(output.path).open("rb") as file:
        try:
            return msgspec.json.decode(file.read(MAX_FILE_BYTES), type=Document)
        except UNREADABLE:
            raise output.refusal("has been edited, or holds something that is not a party") from None


async def _stood_earlier(old: Document, party: Document, link: Link) -> bool:
    """Whether the campaign's logs hold the old file's party at some commit, so that replacing it loses nothing."""
    if old.get("rules") != party["rules"]:
        return False
    while True:
        try:
            async with seat_at(str(link)) as client:
                log, previous = await download(client), client.state["previous"]
        except Refused:
            return False  # An earlier encounter has been deleted, so the file may be all that is left of it.
        if _ever_held(History(log), old):
            return True
        if not previous:
            return False
        link = replace(link, encounter=previous)


def _ever_held(history: History, party: Document) -> bool:
    created = setup_of(history.rules, history.records[0])
    for step in history.folded(history.records):
        if step.after.game is not step.before.game:
            gm = Projection(history.rules, step.after, GM)
            if party_file(gm.encounter_file(created), gm.players()) == party:
                return True
    return False
