"""Tells a log's story, or shows the state after one commit. It needs no server.

The viewer is made for sharing. It holds a spectator's eyes, unless the encounter is opened and over or --seat is given.
Eyes other than the log's own seat's reach as far as the last opening. What follows is told as a spectator saw it.

examples:
  tiltyard replay duel.jsonl
  tiltyard replay duel.jsonl --at 12 --seat aldo      what Aldo saw after commit 12
  tiltyard replay duel.jsonl --html duel.html         a viewer in one file, which works offline
"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec

from tiltyard.clients.cli.console import BadInput, show, show_json, warn
from tiltyard.clients.cli.inputs import blaming
from tiltyard.clients.cli.logs import open_history, refusing_untellable, require_commit, run_mark, story_lines
from tiltyard.clients.cli.output import Output, force_argument
from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.refusal import suggest
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.history import disputes_of
from tiltyard.domain.engine.projection.secrecy import ALL_SEEING
from tiltyard.domain.engine.projection.shown import View
from tiltyard.domain.engine.projection.summary import summary
from tiltyard.events.base import SPECTATOR
from tiltyard.events.codec import encode
from tiltyard.server.archive.viewer_data import every_viewer, replay_data
from tiltyard.server.transport.viewer_page import Label, label_in, viewer_page


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("log", metavar="LOG")
    parser.add_argument("--at", type=int, metavar="N", help="the state after commit N, as the seat saw it then")
    parser.add_argument("--seat", help="the log's own seat or spectator; once it is opened, any, or '*' for everything")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the view at N, or else every entry and the last view")
    form.add_argument("--html", metavar="FILE", help="write the browser's viewer; with --seat, for those eyes alone")
    force_argument(parser)


def run(args: Namespace) -> None:
    with refusing_untellable(args.log):
        if args.html is None:
            _show(args)
        else:
            _write_viewer(args)


def _show(args: Namespace) -> None:
    history, latest = open_history(args.log)
    at = latest.seq if args.at is None else args.at
    require_commit(latest, at)
    seat = args.seat or history.header.seat
    _require_viewable(history, latest, seat, 1 if args.at is None else at)
    if not _is_viewable(history, latest, seat, at):
        # The story holds every secret from before the opening, whoever reads it.
        warn(_sealed_after(latest.house.opened))
        seat = SPECTATOR
    view = Projection(history.rules, latest if at == latest.seq else history.state_at(at), seat).view()
    if args.at is not None and args.json:
        show_json(view)
    elif args.at is not None:
        show(f"After commit {at} of {latest.seq}:", *summary(history.rules, view), *disputes_of(latest, at))
    elif args.json:
        _show_entries(history, latest, seat, view)
    else:
        for line in story_lines(history, latest, seat):
            show(line)


def _show_entries(history: History, latest: Table[Any], seat: str, view: View[Any]) -> None:
    """One JSON object, with its `entries` printed one by one."""
    start = _as_json({"seq": latest.seq, "head": latest.head, "view": view})
    print(start.removesuffix("\n}") + ',\n  "entries": [')
    for commit in history.commits():
        entry = _as_json(Projection(history.rules, latest, seat).entry(commit))
        print(indent(entry, "    ") + ("," if commit.seq < latest.seq else ""))
    print("  ]\n}")


def _as_json(value: object) -> str:
    return json.dumps(msgspec.json.decode(encode(value)), indent=2)


def _write_viewer(args: Namespace) -> None:
    output = Output(args.html, args.force, source=args.log)
    old = _label_of(args.html) if output.is_taken else None
    if output.is_taken and old is None:
        raise output.refusal("holds something other than a viewer that this Tiltyard wrote")
    history, latest = open_history(args.log)
    at, owner, house = 1 if args.at is None else args.at, history.header.seat, latest.house
    require_commit(latest, at)
    if old:
        _require_nothing_lost(output, old, history, latest)
    everyone = every_viewer(latest)
    private = args.seat == owner != SPECTATOR and latest.seq > house.opened
    if args.seat:
        _require_viewable(history, latest, args.seat, 1)
        viewers = {args.seat: latest.seq if private or args.seat == SPECTATOR else house.opened}
    else:
        viewers = everyone or {SPECTATOR: latest.seq}
    label = Label(latest.seq, latest.head, owner if private else "", run_mark(history))
    with blaming(args.log):
        output.write(viewer_page(house.name, house.rules, label, replay_data(history, latest, viewers, at)), private)
    output.tell(f"Wrote {args.html}. Open it in a browser.")
    if private:
        output.tell(f"It holds {owner}'s secrets. For one to share, leave out --seat.")
    elif min(viewers.values()) < latest.seq:
        output.tell(_sealed_after(house.opened))
    elif not (args.seat or everyone or owner == SPECTATOR):
        output.tell(f"It holds only what a spectator saw. For your own eyes, add --seat {owner}.")


def _label_of(path: str) -> Label | None:
    with Path(path).open("rb") as file:
        return label_in(file.read(2048))


def _require_nothing_lost(output: Output, old: Label, history: History, latest: Table[Any]) -> None:
    """A viewer may go if this log could make it again, or if the same `tiltyard run` has played its game anew."""
    if old.run and old.run == run_mark(history):
        return
    if not 1 <= old.commits <= latest.seq or history.records[old.commits - 1].hash != old.head:
        raise output.refusal("shows another encounter, or commits that this log lacks")
    if old.secrets_of not in ("", history.header.seat) and old.commits > latest.house.opened:
        raise output.refusal(f"holds {old.secrets_of}'s secrets, which this log lacks")


def _sealed_after(opened: int) -> str:
    return f"The secrets after commit {opened} are still sealed, so from there on it shows what a spectator saw."


def _is_viewable(history: History, latest: Table[Any], seat: str, at: int) -> bool:
    return seat in (history.header.seat, SPECTATOR) or at <= latest.house.opened


def _require_viewable(history: History, latest: Table[Any], seat: str, at: int) -> None:
    owner = history.header.seat
    if seat not in (known := [*latest.house.seats, SPECTATOR, ALL_SEEING]):
        raise BadInput(f"There is no seat {seat!r}. {suggest(seat, known)}")
    if not _is_viewable(history, latest, seat, at):
        raise BadInput(f"The log holds only {owner}'s secrets: the GM had not opened the encounter by then.")
