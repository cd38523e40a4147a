"""The exact odds of a pool of narrative dice, or of a Burning Wheel test.

Narrative dice go by colour: y proficiency, g ability, b boost, r challenge, p difficulty, k setback.
Six-sided dice are a shade and an exponent, with a star if they are open-ended.

examples:
  tiltyard odds yygpp
  tiltyard odds 2 proficiency 1 ability 2 difficulty
  tiltyard odds B4 --ob 2
  tiltyard odds 'B5*' --versus G4
"""

import re
from argparse import ArgumentParser, Namespace
from typing import NamedTuple

from msgspec.structs import asdict

from tiltyard.clients.cli.console import BadInput, show, show_json
from tiltyard.domain.engine.core.commands import MAX_DICE
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.wheel.dice.odds import successes
from tiltyard.events.wheel.options import Options

_D6 = re.compile(r"([BGW]) ?([0-9]{1,9})(\*?)")
_MAX_OB = 100


class _WheelPool(NamedTuple):
    name: str
    spread: tuple[float, ...]
    """The chance of each number of successes, from none."""


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pool", nargs="+", metavar="POOL", help="as yygpp, 2y1g2p or B4")
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--ob", type=int, metavar="N", help="the obstacle of a Burning Wheel test")
    against.add_argument("--versus", metavar="POOL", help="the other side of a versus test, as B3")
    parser.add_argument("--open", action="store_true", help="every 6 adds a die, as with a star")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    text = " ".join(args.pool).strip()
    has_wheel_flags = args.ob is not None or args.versus is not None or args.open
    if not (has_wheel_flags or _D6.fullmatch(text.upper())):
        _narrative(text, args.json)
    elif args.versus is None:
        _standard(_wheel_pool(text, args.open), args.ob, args.json)
    else:
        _versus(_wheel_pool(text, args.open), _wheel_pool(args.versus, open_ended=False), args.json)


def _narrative(text: str, as_json: bool) -> None:
    # Imported here, so that a Burning Wheel test does not wait for the other game.
    from tiltyard.domain.narrative.dice.faces import Pool
    from tiltyard.domain.narrative.dice.odds import odds_of, parse_pool

    try:
        letters = parse_pool(text)
    except Refusal as refusal:
        raise BadInput(f"{refusal.message} For Burning Wheel, write B4 --ob 2.") from None
    _tell({"pool": letters}, f"{letters}, the chance of at least one:", asdict(odds_of(Pool(letters))), as_json)


def _wheel_pool(text: str, open_ended: bool) -> _WheelPool:
    match = _D6.fullmatch(text.strip().upper())
    if not match:
        raise BadInput(
            f"{text[:40]!r} is not a shade (B, G or W) and an exponent, as B4. "
            "Narrative pools hold their own difficulty, and take no --ob, --versus or --open."
        )
    shade, dice, star = match[1], int(match[2]), "*" if open_ended else match[3]
    if not 1 <= dice <= MAX_DICE:
        raise BadInput(f"A pool holds 1 to {MAX_DICE} dice, and this one has {dice}.")
    needs = Options().success_on["BGW".index(shade)]
    return _WheelPool(f"{shade}{dice}{star}", successes(dice, needs, 6 if star else 0))


def _standard(pool: _WheelPool, ob: int | None, as_json: bool) -> None:
    if ob is not None and not 0 <= ob <= _MAX_OB:
        raise BadInput(f"--ob takes a number from 0 to {_MAX_OB}.")
    at_least = [min(sum(pool.spread[count:], 0.0), 1.0) for count in range(_MAX_OB + 1)]
    if ob is not None:
        _tell({"pool": pool.name, "ob": ob}, f"{pool.name} at Ob {ob}:", {"success": at_least[ob]}, as_json)
        return
    by_ob = {count: chance for count, chance in enumerate(at_least) if count and chance >= 0.0005}
    if as_json:
        show_json({"pool": pool.name, "ob": 1, "success": at_least[1], "by_ob": by_ob})
    else:
        _show(f"{pool.name}, the chance to pass:", {f"Ob {count}": chance for count, chance in by_ob.items()})


def _versus(ours: _WheelPool, theirs: _WheelPool, as_json: bool) -> None:
    chances = {"success": 0.0, "tie": 0.0, "failure": 0.0}
    for own, own_chance in enumerate(ours.spread):
        for foe, foe_chance in enumerate(theirs.spread):
            outcome = "success" if own > foe else "tie" if own == foe else "failure"
            chances[outcome] += own_chance * foe_chance
    heading = f"{ours.name} versus {theirs.name}, where a defender wins a tie:"
    _tell({"pool": ours.name, "versus": theirs.name}, heading, chances, as_json)


def _tell(asked: dict[str, object], heading: str, chances: dict[str, float], as_json: bool) -> None:
    if as_json:
        show_json({**asked, **chances})
    else:
        _show(heading, chances)


def _show(heading: str, chances: dict[str, float]) -> None:
    show(heading, *(f"  {name:<10}{_percent(chance):>7}" for name, chance in chances.items()))


def _percent(chance: float) -> str:
    """Rounding never makes a thing certain or impossible."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    return ">99.9%" if 0.9995 <= chance < 1 else f"{chance:.1%}"
