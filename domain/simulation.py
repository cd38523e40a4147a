"""Bots play an encounter many times under the real rules, to show how it tends to go."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import sqrt
from random import Random
from statistics import NormalDist, fmean, median
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.context import CommandEnvelope, Context
from tiltyard.domain.engine.core.prompts import open_asks, prompt_of
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules, Setup, Tally
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import creation
from tiltyard.domain.engine.log.referee import bot_answer, follow_up
from tiltyard.domain.engine.log.writing import write
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.base import GM

MAX_ROUNDS = 100
MAX_FIGHTS = 100_000
CAVEAT = (
    "Bots are not players: they follow plain tactics, and never plan, bargain or improvise. "
    "Read these figures as a guide to the balance, not as a forecast."
)

_Z = NormalDist().inv_cdf(0.975)
# Nobody reads these logs, so their seals need no real salt. The dice come from the seed alone.
_GIVEN = Context(0, lambda: "0" * 32)


class Result(Struct, frozen=True):
    """One fight."""

    winner: str | None
    """The side that won, or None for a draw."""
    rounds: int
    unfinished: bool
    """Stopped after `MAX_ROUNDS`."""
    round_name: str
    names: dict[str, str]
    tally: dict[str, Tally]
    """At the end. Only those who fell in this fight are `out`."""


class Share(Struct, frozen=True):
    """How often something happened, with its 95% Wilson interval."""

    count: int
    rate: float
    low: float
    high: float


class Length(Struct, frozen=True):
    unit: str
    mean: float
    median: float
    shortest: int
    longest: int


class SideSummary(Struct, frozen=True):
    side: str
    wins: Share
    loses_someone: Share
    """Fights in which at least one of the side fell. Whoever was out at the start does not count."""


class CombatantSummary(Struct, frozen=True):
    id: str
    name: str
    side: str
    wounds: float
    """The mean at the end of a fight, as is `strain`."""
    strain: float
    falls: Share


class Summary(Struct, frozen=True):
    fights: int
    sides: tuple[SideSummary, ...]
    draws: Share
    unfinished: int
    """The draws that were stopped after `MAX_ROUNDS`."""
    length: Length
    combatants: tuple[CombatantSummary, ...]
    caveat: str


def seeds_for(seed: int, fights: int) -> list[int]:
    """A seed for each fight. Neighbouring seeds share no fights, and a longer run starts as a shorter one."""
    rng = Random(f"simulate:{seed}")
    return [rng.getrandbits(63) for _ in range(fights)]


def play_fights(document: object, seeds: Iterable[int]) -> Iterator[Result]:
    """One fight for each seed, from an encounter document. Raises `Refusal` if it cannot be played."""
    rules, setup = read_encounter(document)
    setup = replace(setup, start=True, typed_dice=False, slow=False, deadline=0)
    return (_play(rules, set_up(rules, setup, seed), Random(seed)) for seed in seeds)


def set_up(rules: Rules, setup: Setup, seed: int) -> Table[Any]:
    """A table that nobody else will see. Raises `Refusal` for a setup that the rules do not allow."""
    return _after(rules, Table(rules.blank), creation("simulation", setup, seed))


def _play(rules: Rules, table: Table[Any], rng: Random) -> Result:
    if not table.scene.started:
        raise Refusal("one_side", "A simulation needs two sides in sight. Give the opposition another `side`.")
    out_already = {who for who, tally in rules.tally(table.game).items() if tally.out}
    # A scene may outlast everyone in it. Then nothing is owed, and it is a draw.
    while (asks := open_asks(rules, table)) and rules.round(table.game) <= MAX_ROUNDS:
        # Play never waits for someone hidden, so they would never act unless they were asked first.
        ask = min(asks, key=lambda ask: not ask.hidden)
        prompt = prompt_of(rules, table, ask)
        command = bot_answer(rules, rules.view(table.game, ask.seat == GM), prompt, rng)
        try:
            table = _after(rules, table, CommandEnvelope(ask.seat, command, ask.id, "bot"))
        except Refusal:
            table = _after(rules, table, CommandEnvelope(ask.seat, prompt.default, ask.id, "bot"))
    ending = table.scene.ending
    tally = {
        who: replace(end, out=False) if who in out_already else end for who, end in rules.tally(table.game).items()
    }
    return Result(
        winner=ending.winner if ending else None,
        rounds=min(rules.round(table.game), MAX_ROUNDS),
        unfinished=bool(asks),
        round_name=rules.round_name,
        names={who: table.house.names.get(who, who) for who in tally},
        tally=tally,
    )


def _after(rules: Rules, table: Table[Any], envelope: CommandEnvelope) -> Table[Any]:
    table = write(rules, table, envelope, _GIVEN).table
    later = follow_up(rules, table, _GIVEN)
    return later[-1].table if later else table


def summarise(results: Sequence[Result]) -> Summary:
    """Of one result or more. Their order does not matter."""
    fights = len(results)
    wins = Counter(result.winner for result in results)
    rounds = sorted(result.rounds for result in results)
    names = {who: name for result in results for who, name in result.names.items()}
    combatants = tuple(_combatant(results, who, name) for who, name in names.items())
    return Summary(
        fights=fights,
        sides=tuple(
            SideSummary(side, share(wins[side], fights), share(sum(_lost(one, side) for one in results), fights))
            for side in dict.fromkeys(combatant.side for combatant in combatants)
        ),
        draws=share(wins[None], fights),
        unfinished=sum(result.unfinished for result in results),
        length=Length(results[0].round_name, round(fmean(rounds), 2), median(rounds), rounds[0], rounds[-1]),
        combatants=combatants,
        caveat=CAVEAT,
    )


def _lost(result: Result, side: str) -> bool:
    return any(tally.out and tally.side == side for tally in result.tally.values())


def _combatant(results: Sequence[Result], who: str, name: str) -> CombatantSummary:
    tallies = [result.tally[who] for result in results if who in result.tally]
    return CombatantSummary(
        id=who,
        name=name,
        side=tallies[0].side,
        wounds=round(fmean(tally.wounds for tally in tallies), 2),
        strain=round(fmean(tally.strain for tally in tallies), 2),
        falls=share(sum(tally.out for tally in tallies), len(tallies)),
    )


def share(count: int, total: int) -> Share:
    """Wilson's interval stays honest at 0 and 100%, where the usual one shrinks to nothing."""
    rate, weight = count / total, _Z**2 / total
    centre = (rate + weight / 2) / (1 + weight)
    reach = _Z * sqrt(rate * (1 - rate) / total + weight / (4 * total)) / (1 + weight)
    return Share(count, round(rate, 4), round(max(centre - reach, 0), 4), round(min(centre + reach, 1), 4))
