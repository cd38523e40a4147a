"""Paying with a roll's symbols, and the purchases that any roll offers."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Reason, Refusal, count, suggest
from tiltyard.domain.narrative import harm
from tiltyard.domain.narrative.effects import on_next_check, start_effect
from tiltyard.domain.narrative.grammar import named_after, the
from tiltyard.domain.narrative.scene import S
from tiltyard.events.narrative.checks import Half, SymbolsSpent
from tiltyard.events.narrative.sheets import Modifier
from tiltyard.events.narrative.standing import Combatant, Effect, Roll

MOST_TIMES = 200
ONLY_SPECIAL = 0
"""The cost of a line that only a Triumph or Despair buys."""
SPECIAL: dict[Half, Literal["triumph", "despair"]] = {"advantage": "triumph", "threat": "despair"}


class Line(Struct, frozen=True):
    option: str
    cost: int
    """In advantage or threat. One Triumph or Despair pays for any line."""
    label: str
    target: str = ""
    most: int = 1
    rule: str = "spending"

    def times_for(self, symbols: int) -> int:
        """How often so much advantage or threat would pay for it."""
        return symbols // self.cost if self.cost else 0


def symbols_left(roll: Roll, half: Half) -> tuple[int, int]:
    """The ordinary symbols left, and the special ones."""
    return (roll.advantage, roll.triumph) if half == "advantage" else (roll.threat, roll.despair)


def affordable(lines: Iterable[Line], roll: Roll, half: Half) -> list[Line]:
    """The lines that can be paid for, each with the most times that it can."""
    left, special = symbols_left(roll, half)
    return [replace(line, most=min(line.most, most)) for line in lines if (most := line.times_for(left) + special)]


def in_words(symbols: int, special: bool) -> Line:
    return Line("words", ONLY_SPECIAL if special else symbols, "something in words", rule="spending_words")


def line_named(offered: Sequence[Line], option: str, target: str, times: int) -> Line:
    named = [line for line in offered if line.option == option]
    if not named:
        hint = suggest(option, dict.fromkeys([*[line.option for line in offered], "words", "done"]))
        raise Refusal("not_on_menu", f"This roll cannot buy {option!r}. {hint}")
    line = next((line for line in named if target in ("", line.target)), None)
    if line is None:
        hint = suggest(target, [line.target for line in named if line.target])
        raise Refusal("not_on_menu", f"{option} is not for {target!r}. {hint}")
    if times > line.most:
        raise Refusal("too_many_times", f"That can be bought {count(line.most, 'time')} at most: {line.label}.")
    return line


def payments(
    roll: Roll, half: Half, line: Line, times: int, special_first: bool, kind: type[SymbolsSpent] = SymbolsSpent
) -> Iterator[SymbolsSpent]:
    (left, special), rare = symbols_left(roll, half), SPECIAL[half]
    by_special = max(times - line.times_for(left), int(special_first))
    by_ordinary = times - by_special
    if by_special > special:
        price = f"{line.cost * times} {half}" if line.cost and not special_first else f"a {rare.capitalize()}"
        has = f"{left} {half} and {special} {rare.capitalize()}"
        raise Refusal("cannot_afford", f"That costs {price}, and the roll has {has} left.")
    # The log counts purchases, and however many triggers go into a critical, it is one.
    bought, bought_by_special = by_ordinary, by_special
    if line.option == "critical":
        bought, bought_by_special = (1, 0) if by_ordinary else (0, 1)
    if paid := by_ordinary * line.cost:
        yield kind(roll.combatant, half, paid, line.option, line.label, line.rule, bought)
    if by_special:
        yield kind(roll.combatant, rare, by_special, line.option, line.label, line.rule, bought_by_special)


# What any roll can buy. `side` is the roller, followed by their allies.


def healing(who: Combatant) -> list[Line]:
    return [Line("heal_strain", 1, "heal 1 strain", most=who.strain)] if who.strain else []


def boosts(side: Sequence[Combatant]) -> list[Line]:
    return [Line("boost_ally", 2, f"a boost for {ally.profile.name}", ally.profile.id, 10) for ally in side]


def upgrades(side: Sequence[Combatant]) -> list[Line]:
    return [
        Line("upgrade_ally", ONLY_SPECIAL, f"upgrade {the(ally.profile):'s} next check", ally.profile.id, 10)
        for ally in side
    ]


def straining(who: Combatant) -> list[Line]:
    return [Line("strain", 1, f"1 strain for {the(who.profile)}", most=MOST_TIMES)]


def setbacks(side: Sequence[Combatant]) -> list[Line]:
    return [
        Line("setback_ally", 2, f"a setback on {the(ally.profile):'s} next check", ally.profile.id, 10) for ally in side
    ]


def difficulty_upgrades(side: Sequence[Combatant]) -> list[Line]:
    return [
        Line(
            "upgrade_side",
            ONLY_SPECIAL,
            f"upgrade the difficulty of {the(ally.profile):'s} next check",
            ally.profile.id,
            10,
        )
        for ally in side
    ]


COMMON = ("heal_strain", "boost_ally", "upgrade_ally", "strain", "setback_ally", "upgrade_side")


def take_effect(play: Play[S], who: Combatant, line: Line, times: int) -> None:
    """For a line whose option is among the `COMMON` ones."""
    own, rule = who.profile.id, "spending"
    match line.option:
        case "heal_strain":
            harm.heal(play, own, "strain", times, rule)
        case "boost_ally":
            boost = Modifier(name=named_after(who.profile, "advantage"), boost=times)
            start_effect(play, line.target, on_next_check(play.game.who(line.target), rule, boost))
        case "upgrade_ally":
            start_effect(play, line.target, Effect(rule, Modifier(name="Triumph", upgrade=times), once=True))
        case "strain":
            harm.suffer(play, own, "strain", [Reason(rule, times, note="threat")])
        case "setback_ally":
            setback = Modifier(name=named_after(who.profile, "threat"), setback=times)
            start_effect(play, line.target, Effect(rule, setback, once=True))
        case "upgrade_side":
            start_effect(play, line.target, Effect(rule, Modifier(name="Despair", upgrade_difficulty=times), once=True))
