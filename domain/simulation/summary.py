"""What many fights come to: who wins how often, how long they last, and who falls."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, median

from msgspec import Struct

from tiltyard.domain.simulation.fights import Result

CAVEAT = (
    "Bots are not players: they follow plain tactics, and never plan, bargain or improvise. "
    "Read these figures as a guide to the balance, not as a forecast."
)

_Z = NormalDist().inv_cdf(0.975)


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


def summarise(results: Sequence[Result]) -> Summary:
    """Needs at least one result. Their order does not matter."""
    fights = len(results)
    rounds = sorted(result.rounds for result in results)
    names = {who: name for result in results for who, name in result.names.items()}
    combatants = tuple(_combatant(results, who, name) for who, name in names.items())
    return Summary(
        fights=fights,
        sides=tuple(_side(results, side) for side in dict.fromkeys(combatant.side for combatant in combatants)),
        draws=share(sum(result.winner is None for result in results), fights),
        unfinished=sum(result.unfinished for result in results),
        length=Length(results[0].round_name, round(fmean(rounds), 2), median(rounds), rounds[0], rounds[-1]),
        combatants=combatants,
        caveat=CAVEAT,
    )


def _side(results: Sequence[Result], side: str) -> SideSummary:
    wins = sum(result.winner == side for result in results)
    losses = sum(any(tally.out and tally.side == side for tally in result.tally.values()) for result in results)
    return SideSummary(side, share(wins, len(results)), share(losses, len(results)))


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
