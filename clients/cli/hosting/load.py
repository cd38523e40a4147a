"""Puts an opened log on a server, where it can be replayed, forked or reopened. The server verifies it first.

example:
  tiltyard load duel.jsonl --server 'http://127.0.0.1:8765/#host=KEY'
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.inputs import input_file
from tiltyard.clients.cli.remote import host_at, server_argument, show_links, talk
from tiltyard.events.export import read_log_file, write_log


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG")
    server_argument(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    with input_file(args.log) as file:
        log = read_log_file(file)
    text, host = write_log(log.header, log.records).decode(), host_at(args)
    show_links(host.link.server, talk(host.load(text)), args.json)
