"""Prints the host link, which `serve` shows only on a terminal. Run it as the user who runs the server.

example:
  tiltyard link --server https://tiltyard.example.org
"""

import os
from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput, show
from tiltyard.clients.cli.remote import USUAL_SERVER, link_of
from tiltyard.clients.links import Link
from tiltyard.server.housekeeping.host_keys import VARIABLE, key_file, saved_key


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        metavar="URL",
        default=os.environ.get("TILTYARD_PUBLIC_URL") or USUAL_SERVER,
        help="the address to put in the link (default: %(default)s)",
    )


def run(args: Namespace) -> None:
    if not (key := os.environ.get(VARIABLE) or saved_key()):
        raise BadInput(f"There is no host key in {key_file()} or {VARIABLE}. `tiltyard serve` makes one as it starts.")
    show(str(Link(link_of(args.server).server, host_key=key)))
