"""What two Fight! actions do against each other: each one's cell of the action matrix.

examples:
  tiltyard lookup strike avoid
  tiltyard lookup great_strike block --json
  tiltyard lookup charge nothing
"""

from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput, show, show_json
from tiltyard.domain.wheel.fight.rules import matrix

_ACTIONS = (*matrix.COLUMNS, *matrix.COUNTS_AS)
_OTHER_NAMES = {"tackle": "charge", "charge_tackle": "charge", "throw_person": "throw"}


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("you", metavar="YOU", help="your action")
    parser.add_argument("them", metavar="THEM", help="the foe's action, or nothing, hesitating or running")
    parser.add_argument("--published", action="store_true", help="use the two cells that other references swap")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    you, them = _action(args.you), _action(args.them)
    found = {"you": matrix.lookup(you, them, args.published), "them": matrix.lookup(them, you, args.published)}
    if args.json:
        show_json(found)
        return
    for side, cell in found.items():
        defence = f" Its defence reads {cell['defence']}." if "defence" in cell else ""
        show(f"{side.title()}, {cell['action'].replace('_', ' ')}: {cell['cell']} ({cell['meaning']}).{defence}")


def _action(text: str) -> str:
    word = "_".join(text.lower().replace("-", " ").replace("/", " ").replace("&", "and").split())
    word = _OTHER_NAMES.get(word, word)
    if word not in _ACTIONS:
        # Imported here, since a lookup that is spelled right should not wait for it.
        from tiltyard.domain.engine.core.refusal import suggest

        raise BadInput(f"{text[:40]!r} is not an action. {suggest(word, _ACTIONS)}")
    return word
