"""Prints the host link, which `serve` shows only on a terminal. Run it as the user who runs the server.

example:
  tiltyard link --server https://tiltyard.example.org
"""

import os
from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput, show
from tiltyard.clients.cli.local_servers import running_here
from tiltyard.clients.cli.remote import link_of
from tiltyard.clients.links import Link
from tiltyard.server.housekeeping.host_keys import VARIABLE, key_file, saved_key


def arguments(parser: ArgumentParser) -> None:
    server = running_here()
    parser.add_argument(
        "--server",
        metavar="URL",
        default=os.environ.get("TILTYARD_PUBLIC_URL") or server.public_url or server.url,
        help="the address to put in the link (default: that of the server that you are running)",
    )


def run(args: Namespace) -> None:
    if not (key := os.environ.get(VARIABLE) or saved_key()):
        raise BadInput(f"There is no host key in {key_file()} or {VARIABLE}. `tiltyard serve` makes one as it starts.")
    show(str(Link(link_of(args.server).server, host_key=key)))
