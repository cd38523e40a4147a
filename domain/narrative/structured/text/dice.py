"""The arithmetic of a check: what its symbols come to, and where each die of its pool came from."""

import re
from collections.abc import Sequence

from tiltyard.domain.engine.api import Figure, Reason, count
from tiltyard.domain.narrative.dice.faces import LETTERS, MOST_OF_A_KIND, WORTH
from tiltyard.domain.narrative.wording import net_advantages, net_successes
from tiltyard.events.narrative.checks import CheckRolled

KEY = (
    "On a die, S is a success, F a failure, A an advantage and T a threat. So SA is a success and an advantage, "
    "and FT a failure and a threat.",
    "In a pool, y is a yellow proficiency die, g a green ability die, b a blue boost die, r a red challenge die, "
    "p a purple difficulty die and k a black setback die.",
)
_TRAINING = re.compile(r"(?P<whose>.*: )?(.+) (\d+), (.+) (\d+)")
"""The note of a roller's or an opponent's own dice, which is the log's only record of the two figures behind them."""
_NEVER_FAIL = ("initiative", "recovery", "chase")


def check_lines(check: CheckRolled) -> list[str]:
    return [*_symbols(check), *_pool(check)]


def _of(check: CheckRolled, kind: str) -> list[Reason]:
    return [reason for reason in check.reasons if reason.of == kind]


def _net(check: CheckRolled, good: str, bad: str) -> Figure:
    """What the faces show of a symbol, less what they show of its opposite, and any that are added."""
    worth = [(face, WORTH[face].successes if good == "success" else WORTH[face].advantages) for face in check.faces]
    figure = Figure()
    for sign, name in ((1, good), (-1, bad)):
        if faces := [(face, amount) for face, amount in worth if amount * sign > 0]:
            figure.add(sum(amount for _, amount in faces), f"{name} on {', '.join(face for face, _ in faces)}")
    if not any(amount for _, amount in worth):
        figure.add(0, f"no die shows {good} or {bad}")
    for reason in _of(check, good):
        figure.add(reason.amount, reason.note)
    return figure


def _symbols(check: CheckRolled) -> list[str]:
    successes, says, verdict = _net(check, "success", "failure"), f"Net {net_successes(check.successes)}", ""
    if check.purpose not in _NEVER_FAIL:
        verdict = "passes" if check.successes > 0 else "fails"
        successes.look_up([(None, "fails"), (1, "passes")], "it needs 1 or more")
        says += f", so it {verdict}"
    dice = [(LETTERS[letter], face) for letter, face in zip(check.pool, check.faces, strict=True)]
    advantages = _net(check, "advantage", "threat")
    lines = [
        successes.gives(check.successes, says, verdict, dice),
        advantages.gives(check.advantages, f"Net {net_advantages(check.advantages)}"),
    ]
    for face, number in (("Triumph", check.triumphs), ("Despair", check.despairs)):
        if number:
            lines.append(Figure(check.faces.count(face), "on the dice").gives(number, f"It has {count(number, face)}"))
    return lines


def _pool(check: CheckRolled) -> list[str]:
    figures = {
        **_graded(check, "proficiency", "ability", "upgrade", "downgrade"),
        "boost": _removable(check, "boost"),
        **_graded(check, "challenge", "difficulty", "upgrade_difficulty", "downgrade_difficulty"),
        "setback": _removable(check, "setback"),
    }
    lines = []
    for letter, die in LETTERS.items():
        if (number := check.pool.count(letter)) or _of(check, die):
            says = f"The pool has {count(number, f'{die} die', f'{die} dice')} ({letter})"
            lines.append(figures[die].at_most(MOST_OF_A_KIND, "of one kind").gives(number, says))
    return lines


def _added(check: CheckRolled, die: str) -> Figure:
    figure = Figure()
    for place, reason in enumerate(_of(check, die)):
        own = _TRAINING.fullmatch(reason.note) if reason.rule in ("pool", "opposed") and not place else None
        if own is None:
            figure.add(reason.amount, reason.note or die)
            continue
        whose = own["whose"] or ""
        (lower, lesser), (higher, greater) = sorted([(int(own[5]), own[4]), (int(own[3]), own[2])])
        figure.add(higher, whose + greater)
        if die in ("proficiency", "challenge"):
            figure.at_most(lower, whose + lesser, always=True)
        else:
            figure.take(lower, whose + lesser)
    return figure


def _removable(check: CheckRolled, die: str) -> Figure:
    figure = _added(check, die)
    for reason in _of(check, f"remove_{die}"):
        figure.take(reason.amount, reason.note)
    return figure.at_least(0)


def _in_all(reasons: Sequence[Reason]) -> tuple[int, str]:
    return sum(reason.amount for reason in reasons), ", ".join(reason.note for reason in reasons)


def _graded(check: CheckRolled, better_die: str, plain_die: str, upgrade: str, downgrade: str) -> dict[str, Figure]:
    """The two kinds of dice that upgrades and downgrades turn into each other."""
    better, plain = _added(check, better_die), _added(check, plain_die).at_least(0)
    upgrades, source = _in_all(_of(check, upgrade))
    if upgrades > 0:
        better.upgrade_into(upgrades, plain.value, source)
        plain.upgrade_from(upgrades, source)
    downgrades, source = _in_all(_of(check, downgrade))
    if lowered := min(downgrades, better.value):
        better.take(lowered, f"downgraded: {source}")
        plain.add(lowered, f"downgraded: {source}")
    return {better_die: better.at_least(0), plain_die: plain.at_least(0)}
