"""The Incidental, Mark and Superb damage of a Fight! weapon in a fighter's hands.

examples:
  tiltyard ims 4 3
  tiltyard ims G4 3 --json          gray Power adds 2, and white 3
"""

import re
from argparse import ArgumentParser, Namespace

from tiltyard.clients.cli.console import BadInput, show, show_json
from tiltyard.domain.wheel.character.ratings import ims
from tiltyard.events.wheel.options import Options


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("power", metavar="POWER", help="the fighter's Power, as 4 or G4")
    parser.add_argument("weapon_power", metavar="WEAPON_POWER", help="the weapon's power, as 3")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    power, weapon = args.power.strip(), args.weapon_power.strip()
    if not re.fullmatch(r"[BGWbgw]?[1-9][0-9]?", power):
        raise BadInput(f"POWER is an exponent from 1 to 99, with or without a shade, and not {power[:40]!r}.")
    if not re.fullmatch(r"\+?[0-9]{1,2}", weapon):
        raise BadInput(f"WEAPON_POWER is a whole number from 0 to 99, and not {weapon[:40]!r}.")
    damage = dict(zip(("incidental", "mark", "superb"), ims(Options(), power, int(weapon)), strict=True))
    if args.json:
        show_json(damage)
    else:
        show(", ".join(f"{level.title()} {points}" for level, points in damage.items()))
