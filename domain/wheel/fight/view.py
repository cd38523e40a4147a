"""What a client is given to draw, so that it needs no rules of its own."""

from collections.abc import Mapping
from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Tally
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.notes import profiles_shown
from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, STANCE_COUNTS_AS, Action
from tiltyard.domain.wheel.fight.rules.cells import cell_at
from tiltyard.domain.wheel.fight.state import Fight, Pair, Phase
from tiltyard.events.codec import encode
from tiltyard.events.wheel.characters import Fighter, Profile
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Volley
from tiltyard.events.wheel.options import Options


class Reference(Struct, frozen=True):
    """It never changes in an encounter."""

    actions: dict[str, Action]
    matrix: dict[str, dict[str, str]]
    """By your action, and then the column of the foe's."""
    counts_as: dict[str, str]
    """The column of each action that has none of its own, and of a change to each stance."""
    legend: dict[str, str]
    options: Options
    """With all known gear."""


class Progress(Struct, frozen=True):
    """What the table has seen of a fighter's scripts."""

    ready: bool
    revealed: tuple[Volley, ...]
    last: tuple[Volley, ...]
    """What the exchange before revealed."""


class FightView(Struct, frozen=True):
    phase: Phase
    exchange: int
    volley: int
    slot: int
    profiles: dict[str, Profile]
    fighters: dict[str, Fighter]
    tempos: dict[str, Progress]
    pairs: dict[str, Pair]
    apart: tuple[str, ...]
    acts: dict[str, Act]
    """Of the latest slot."""
    reference: Reference


class Secrets(Struct, frozen=True):
    volleys: dict[int, Volley]
    """Those not revealed yet, by number. After an unlock they are the draft."""
    standing: tuple[Volley, ...]


def view(fight: Fight, screen: bool) -> FightView:
    return FightView(
        fight.phase,
        fight.exchange,
        fight.volley,
        fight.slot,
        profiles_shown(fight, screen),
        fight.fighters,
        {who: Progress(tempo.ready, tempo.revealed, tempo.last) for who, tempo in fight.tempos.items()},
        fight.pairs,
        fight.apart,
        fight.acts,
        _reference(encode(fight.options)),
    )


@lru_cache(maxsize=64)
def _reference(stored: bytes) -> Reference:
    options = msgspec.json.decode(stored, type=Options)
    cells = {row: {column: cell_at(options, row, column).text for column in matrix.COLUMNS} for row in matrix.ROWS}
    return Reference(
        {name: replace(action, cost=options.costs.get(name, action.cost)) for name, action in ACTIONS.items()},
        cells,
        matrix.COUNTS_AS | STANCE_COUNTS_AS,
        {cell: matrix.meaning(cell) for row in cells.values() for cell in row.values()},
        replace(
            options,
            weapons=gear.WEAPONS | options.weapons,
            armor=gear.ARMOR | options.armor,
            shields=gear.SHIELDS | options.shields,
        ),
    )


def own(fight: Fight, who: str) -> Secrets | None:
    volleys, standing = fight.unrevealed(who), fight.standing.get(who)
    return Secrets(volleys, standing or ()) if volleys or standing else None


def blind(fight: Fight) -> Fight:
    return replace(fight, scripts={}, standing={})


def tally(fight: Fight) -> Mapping[str, Tally]:
    """Wounds are counted in dice lost. There is no strain."""
    profiles = fight.profiles
    return {
        who: Tally(profiles[who].side, fighter.toll.dice, 0, fighter.out != "")
        for who, fighter in fight.fighters.items()
    }
