"""Deletes an encounter from a server. For 7 days it can be brought back, with all its links.

A store that is full gives up its deleted encounters early, the oldest first.

examples:
  tiltyard delete 3f9a1c0b7d2e4a68 --server 'http://127.0.0.1:8765/#host=KEY'      ids are in `tiltyard list`
  tiltyard delete 3f9a1c0b7d2e4a68 --undo
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import show
from tiltyard.clients.cli.remote import host_at, local_time, server_argument, talk


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("encounter", metavar="ENCOUNTER")
    server_argument(parser)
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--undo", action="store_true", help="bring a deleted encounter back")
    how.add_argument("--for-good", action="store_true", help="remove it from the disk now, with no way back")


def run(args: Namespace) -> None:
    host, encounter = host_at(args), args.encounter
    if args.undo:
        was_deleted = any(each.encounter == encounter for each in talk(host.deleted()))
        talk(host.undelete(encounter))
        show(f"{encounter} is back, and its links work again." if was_deleted else f"{encounter} is not deleted.")
    elif until := talk(host.delete(encounter, for_good=args.for_good)):
        show(f"Deleted {encounter}. Until {local_time(until)}, the same command with --undo brings it back.")
    else:
        show(f"Deleted {encounter} for good{'' if args.for_good else ', since the store is full'}.")
