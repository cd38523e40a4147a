"""Says whose dice ran hot: how many rolls each combatant passed, against what their pools would lead one to expect.

It counts the rolls that a spectator saw, as they first fell, and none that were undone. A combatant is known by their
id in all the logs, and a roll that several logs share counts once.

examples:
  tiltyard luck duel.jsonl
  tiltyard luck logs/*.jsonl --json
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple
from unicodedata import combining, east_asian_width

from tiltyard.clients.cli.console import show, show_json
from tiltyard.clients.cli.logs import refusing_untellable
from tiltyard.clients.cli.reviewing import sources
from tiltyard.domain.sharing.luck import Luck, Roll, RollFinder, luck_table, usual

_WIDTH = 100


class _Fight(NamedTuple):
    head: str
    rolls: dict[str, list[Roll]]
    """By the hash of each commit."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("logs", metavar="LOG", nargs="+", help=sources.HELP)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    table = luck_table(_each_once([_read(source) for source in dict.fromkeys(args.logs)]))
    if args.json:
        show_json(table.combatants)
        return
    if table.combatants:
        show(*_rows(table.combatants), "")
    show(*(line for note in table.notes for line in wrap(note, _WIDTH)))


def _read(source: str) -> _Fight:
    history, latest = sources.open_source(source)
    finder = RollFinder(history.rules, latest)
    with refusing_untellable(sources.name_of(source)):
        rolls = {each.hash: list(finder.rolls_in(history.rules.codec.read(each))) for each in history.records}
    return _Fight(latest.head, rolls)


def _each_once(fights: Sequence[_Fight]) -> Iterator[Roll]:
    """A fork shares commits with its parent. An earlier export is dropped, since play in it may be undone by now."""
    by_commit: dict[str, list[Roll]] = {}
    for fight in fights:
        if not any(fight.head in other.rolls and fight.head != other.head for other in fights):
            by_commit |= {commit: rolls for commit, rolls in fight.rolls.items() if rolls}
    return (roll for rolls in by_commit.values() for roll in rolls)


def _rows(combatants: Mapping[str, Luck]) -> Iterator[str]:
    width = max(_columns(name) for name in ("Combatant", *(each.name for each in combatants.values())))
    yield f"{'Combatant':<{width}}  Rolls  Passed  Expected  Usual range"
    for each in combatants.values():
        name = each.name + " " * (width - _columns(each.name))
        yield f"{name}  {each.rolls:>5}  {each.actual:>6}  {each.expected:>8.1f}  {usual(each)}"


def _columns(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text if not combining(letter))
