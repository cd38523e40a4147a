"""Prints a short recap of a fight in Markdown, for a forum post: who fought, what turned it, and how it ended.

It holds only what a spectator saw during play, whoever's log or link it is given.

examples:
  tiltyard recap duel.jsonl
  tiltyard recap 'http://127.0.0.1:8765/#TOKEN' > duel.md
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import show
from tiltyard.clients.cli.logs import refusing_untellable
from tiltyard.clients.cli.reviewing import sources
from tiltyard.domain.audit.history import History
from tiltyard.domain.sharing.public import spectator_in_play
from tiltyard.domain.sharing.recap import Recap
from tiltyard.events.export import Log
from tiltyard.events.packed import PackedRecords


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG", help=sources.HELP)


def run(args: Namespace) -> None:
    history, latest = sources.open_source(args.log)
    with refusing_untellable(sources.name_of(args.log)):
        reader, records = spectator_in_play(history.rules, latest), PackedRecords()
        records.extend(map(reader.exported, history.records))
        public = History(Log(reader.export_header(), records))
        recap = Recap(public)
        for folded in public.folded(records):
            recap.add(folded)
        show(*recap.markdown().splitlines())
