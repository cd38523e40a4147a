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

from tiltyard.clients.cli.console import BadInput, show, show_json
from tiltyard.domain.engine.core.commands import MAX_DICE
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.registry import d6_successes, narrative_odds

_D6 = re.compile(r"([BGW]) ?([0-9]{1,9})(\*?)")
_MAX_OB = 100


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("pool", nargs="+", metavar="POOL", help="as yygpp, 2y1g2p or B4")
    against = parser.add_mutually_exclusive_group()
    against.add_argument("--ob", type=int, metavar="N", help="the obstacle of a Burning Wheel test")
    against.add_argument("--versus", metavar="POOL", help="the other side of a versus test, as B3")
    parser.add_argument("--open", action="store_true", help="every 6 adds a die, as with a star")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(args: Namespace) -> None:
    text = " ".join(args.pool).strip()
    if not _D6.fullmatch(text.upper()) and args.ob is None and args.versus is None and not args.open:
        _narrative(text, args.json)
    elif args.versus is None:
        _standard(*_d6(text, args.open), args.ob, args.json)
    else:
        _versus(*_d6(text, args.open), *_d6(args.versus, False), args.json)


def _narrative(text: str, as_json: bool) -> None:
    try:
        pool, chances = narrative_odds(text)
    except Refusal as refusal:
        raise BadInput(f"{refusal.message} For Burning Wheel, write B4 --ob 2.") from None
    _tell({"pool": pool}, f"{pool}, the chance of at least one:", chances, as_json)


def _d6(text: str, open_ended: bool) -> tuple[str, tuple[float, ...]]:
    match = _D6.fullmatch(text.strip().upper())
    if not match:
        raise BadInput(
            f"{text[:40]!r} is not a shade (B, G or W) and an exponent, as B4. "
            "Narrative pools hold their own difficulty, and take no --ob, --versus or --open."
        )
    shade, dice, star = match[1], int(match[2]), "*" if open_ended else match[3]
    if not 1 <= dice <= MAX_DICE:
        raise BadInput(f"A pool holds 1 to {MAX_DICE} dice, and this one has {dice}.")
    return f"{shade}{dice}{star}", d6_successes(shade, dice, bool(star))


def _standard(pool: str, spread: tuple[float, ...], ob: int | None, as_json: bool) -> None:
    if ob is not None and not 0 <= ob <= _MAX_OB:
        raise BadInput(f"--ob takes a number from 0 to {_MAX_OB}.")
    reaches = [min(sum(spread[count:], 0.0), 1.0) for count in range(_MAX_OB + 1)]
    if ob is not None:
        _tell({"pool": pool, "ob": ob}, f"{pool} at Ob {ob}:", {"success": reaches[ob]}, as_json)
        return
    by_ob = {count: chance for count, chance in enumerate(reaches) if count and chance >= 0.0005}
    if as_json:
        show_json({"pool": pool, "ob": 1, "success": reaches[1], "by_ob": by_ob})
    else:
        _tell({}, f"{pool}, the chance to pass:", {f"Ob {count}": chance for count, chance in by_ob.items()}, False)


def _versus(pool: str, ours: tuple[float, ...], other: str, theirs: tuple[float, ...], as_json: bool) -> None:
    chances = {"success": 0.0, "tie": 0.0, "failure": 0.0}
    for own, p in enumerate(ours):
        for foe, q in enumerate(theirs):
            chances["success" if own > foe else "tie" if own == foe else "failure"] += p * q
    _tell({"pool": pool, "versus": other}, f"{pool} versus {other}, where a defender wins a tie:", chances, as_json)


def _tell(asked: dict[str, object], heading: str, chances: dict[str, float], as_json: bool) -> None:
    if as_json:
        show_json({**asked, **chances})
    else:
        show(heading, *(f"  {name:<10}{_percent(chance):>7}" for name, chance in chances.items()))


def _percent(chance: float) -> str:
    """Rounding never makes a thing certain or impossible."""
    return "<0.1%" if 0 < chance < 0.0005 else ">99.9%" if 0.9995 <= chance < 1 else f"{chance:.1%}"
