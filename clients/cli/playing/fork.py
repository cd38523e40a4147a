"""What if? Starts a new encounter from a commit of an opened one, with fresh dice, and prints its links.

From a commit by which it was over, it goes back to the last move before the deciding roll.

example:
  tiltyard fork 'http://127.0.0.1:8765/#TOKEN' --at 11
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput
from tiltyard.clients.cli.remote import ask_once, link_of, show_links
from tiltyard.server.protocol.messages import Fork


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK")
    parser.add_argument("--at", type=int, required=True, metavar="N", help="the last commit to keep")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    if not 1 <= args.at <= 2**31:
        raise BadInput(f"There is no commit {args.at}.")
    show_links(link_of(args.link).server, ask_once(args.link, Fork(args.at)), args.json)
