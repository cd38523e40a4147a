"""Lists a server's encounters, the latest first.

examples:
  tiltyard list --server 'http://127.0.0.1:8765/#host=KEY'
  tiltyard list --server 'http://127.0.0.1:8765/#host=KEY' --gm-link ENCOUNTER      the GM lost their link
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import show, show_json
from tiltyard.clients.cli.remote import host_at, local_time, server_argument, talk


def arguments(parser: ArgumentParser) -> None:
    server_argument(parser)
    parser.add_argument("--gm-link", metavar="ENCOUNTER", help="print a new link for its GM; the old one dies")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    host = host_at(args)
    if args.gm_link:
        link = talk(host.gm_link(args.gm_link))
        if args.json:
            show_json({"link": link})
        else:
            show(link)
        return
    found, deleted = talk(host.encounters()), talk(host.deleted())
    if args.json:
        show_json({"encounters": found, "deleted": deleted})
        return
    for each in found:
        show(f"{each.encounter}  {local_time(each.time)}  {each.status:<10}  {each.seq:>5} commits  {each.name}")
    if not found:
        show("There are no encounters.")
    if deleted:
        show("", "Deleted, and `tiltyard delete --undo ENCOUNTER` brings one back:")
        show(*(f"{each.encounter}  until {local_time(each.until)}  {each.name}" for each in deleted))
