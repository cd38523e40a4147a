"""Saves the log as the link's seat may see it: JSON Lines, a header and then a commit a line.

It replaces an earlier export of the same encounter, if the new one holds all that the old one did.

example:
  tiltyard export 'http://127.0.0.1:8765/#TOKEN' --out duel.jsonl
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.logs import log_to_replace
from tiltyard.clients.cli.output import Output, force_argument
from tiltyard.clients.cli.remote import seat_at, talk
from tiltyard.clients.client import Client
from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.rulings.erasing import erased_by, seals_of_words
from tiltyard.events.base import GM, SPECTATOR
from tiltyard.events.codec import UNREADABLE, decode_openings
from tiltyard.events.commit import Record
from tiltyard.events.export import Header, Log, log_lines, read_line
from tiltyard.events.packed import PackedRecords


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("link", metavar="LINK")
    parser.add_argument("--out", metavar="LOG", required=True, help="the file to write")
    force_argument(parser)


def run(args: Namespace) -> None:
    output = Output(args.out, args.force)
    old = log_to_replace(output)
    log = talk(_fetch(seat_at(args.link), output, old))
    if old:
        _require_nothing_lost(output, old, log)
    header = log.header
    output.write(log_lines(header, log.records), private=header.seat != SPECTATOR)
    output.tell(f"Wrote {header.commits} commits to {args.out}. Receipt: {header.commits}:{header.head}")


async def download(client: Client) -> Log:
    records = PackedRecords()
    async for header, after, lines in client.export_pages():
        if after == 0:
            records = PackedRecords()
        records.extend(read_line(line.encode()) for line in lines)
        log = Log(header, records)
    return log


async def _fetch(client: Client, output: Output, old: Log | None) -> Log:
    async with client:
        if old:
            _require_same_game(output, old.header, client.state["encounter"], client.seat)
        return await download(client)


def _require_same_game(output: Output, old: Header, encounter: str, seat: str) -> None:
    if old.encounter != encounter:
        raise output.refusal("holds another encounter's log")
    if old.seat not in (seat, SPECTATOR) and seat != GM:
        raise output.refusal(f"holds {old.seat}'s log, and this link is {seat}'s")


def _require_nothing_lost(output: Output, old: Log, new: Log) -> None:
    """Words that have been erased since are the one thing that may go."""
    if len(old.records) > len(new.records):
        raise output.refusal(f"has {len(old.records)} commits, and the server has only {len(new.records)}")
    lost: dict[int, set[str]] = {}
    for was, now in zip(old.records, new.records, strict=False):
        if (was.body, was.hash) != (now.body, now.hash):
            raise output.refusal(f"differs from the server's log at commit {was.seq}: one of the two was changed")
        if was.openings != now.openings and (seals := _seals_opened(output, was) - _seals_opened(output, now)):
            lost[was.seq] = seals
    if not lost:
        return
    history = History(new)
    erased = {seq for commit in history.commits() for seq in erased_by(commit)}
    for seq, seals in lost.items():
        if seq not in erased or not seals <= seals_of_words(history.rules.codec.read(new.records[seq - 1])):
            raise output.refusal(f"holds a secret of commit {seq} that the new export lacks")


def _seals_opened(output: Output, record: Record) -> set[str]:
    try:
        return {opening.seal for opening in decode_openings(record.openings)}
    except UNREADABLE:
        raise output.refusal("holds a damaged log") from None
