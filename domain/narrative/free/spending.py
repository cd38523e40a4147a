"""Spending the symbols of a free roll. They wait until the roller's next one, or the end of the round."""

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Refusal, require_own
from tiltyard.domain.narrative.dice import symbols
from tiltyard.domain.narrative.dice.symbols import SPECIAL, Line, symbols_left
from tiltyard.domain.narrative.free.commands import SpendSymbols
from tiltyard.domain.narrative.free.company import C, Company
from tiltyard.events.base import GM
from tiltyard.events.narrative.checks import FreeSymbolsLeft, FreeSymbolsSpent, Half
from tiltyard.events.narrative.standing import Roll

_BY_STANDING_ORDERS: dict[Half, tuple[str, str]] = {
    "advantage": ("spend", "heal_strain"),
    "threat": ("threat", "strain"),
}
"""The kind of prompt that a seat can leave to standing orders, and what they then buy."""


class Purse(Struct, frozen=True):
    """One half of a free roll's symbols, with what they can buy."""

    half: Half
    left: int
    special: int
    """Triumphs or Despairs."""
    lines: list[Line]
    """Each with the most times that it can be paid for."""


class Unspent(Struct, frozen=True):
    """A free roll with symbols left, as a view shows it."""

    number: int
    purses: list[Purse]


def unspent(game: Company) -> dict[str, Unspent]:
    """By roller."""
    return {
        roller: Unspent(left.number, purses)
        for roller, left in _standing(game).items()
        if (purses := [_purse(game, left.roll, half) for half in SPECIAL if any(symbols_left(left.roll, half))])
    }


def leave(play: Play[C], roll: Roll) -> None:
    """Lays a new roll's symbols on the table, less those that standing orders spend."""
    number = max([each.number for each in play.game.free_rolls.values()], default=0) + 1
    play.emit(FreeSymbolsLeft(roll, number, play.game.round))
    for half, (kind, option) in _BY_STANDING_ORDERS.items():
        if any(symbols_left(roll, half)) and not play.keeps(roll.combatant if half == "advantage" else "", kind):
            _spend_by_orders(play, roll.combatant, half, option)


def spend_symbols(play: Play[C], command: SpendSymbols) -> None:
    if command.half == "threat" and play.seat != GM:
        raise Refusal("gm_only", "The GM spends threat and Despair.")
    roller = _roller_meant(play, command)
    if command.half == "advantage":
        require_own(play, roller, "their advantage")
    _spend(play, roller, command)


def _standing(game: Company) -> dict[str, FreeSymbolsLeft]:
    return {who: left for who, left in game.free_rolls.items() if who in game.people and left.round == game.round}


def _lines(game: Company, roller: str, half: Half) -> list[Line]:
    who = game.people[roller]
    others = (other for other in game.people.values() if other is not who and not other.out)
    side = [who, *(other for other in others if other.profile.side == who.profile.side)]
    if half == "advantage":
        return [*symbols.healing(who), *symbols.boosts(side), *symbols.upgrades(side)]
    return [*symbols.straining(who), *symbols.setbacks(side), *symbols.difficulty_upgrades(side)]


def _purse(game: Company, roll: Roll, half: Half) -> Purse:
    return Purse(half, *symbols_left(roll, half), symbols.affordable(_lines(game, roll.combatant, half), roll, half))


def _roller_meant(play: Play[C], command: SpendSymbols) -> str:
    for roller, left in sorted(_standing(play.game).items(), key=lambda each: -each[1].number):
        is_own = command.half == "threat" or play.table.seat_of(roller) == play.seat
        is_meant = left.number == command.roll if command.roll else is_own
        if is_meant and any(symbols_left(left.roll, command.half)):
            return roller
    raise Refusal("roll_stands", f"That roll has no {command.half} left to spend.")


def _spend_by_orders(play: Play[C], roller: str, half: Half, option: str) -> None:
    purse = _purse(play.game, play.game.free_rolls[roller].roll, half)
    for line in purse.lines:
        if line.option == option and purse.left:
            _spend(play, roller, SpendSymbols(option, half, times=min(line.most, purse.left)))
    _spend(play, roller, SpendSymbols("done", half))


def _spend(play: Play[C], roller: str, command: SpendSymbols) -> None:
    left, half = play.game.free_rolls[roller], command.half
    if command.option == "done":
        play.emit(replace(left, roll=replace(left.roll, **dict.fromkeys((half, SPECIAL[half]), 0))))
        return
    if command.option == "words":
        line, times = symbols.in_words(command.times, command.special), 1
    else:
        offered = _lines(play.game, roller, half)
        line, times = symbols.line_named(offered, command.option, command.target, command.times), command.times
    paid = list(symbols.payments(left.roll, half, line, times, command.special, FreeSymbolsSpent))
    rest = {each.symbol: getattr(left.roll, each.symbol) - each.amount for each in paid}
    play.emit(*paid, replace(left, roll=replace(left.roll, **rest)))
    symbols.take_effect(play, play.game.people[roller], line, times)
