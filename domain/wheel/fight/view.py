"""What a client is given to draw."""

from functools import lru_cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.api import Fields, describe_fields
from tiltyard.domain.wheel.character import gear
from tiltyard.domain.wheel.character.notes import profiles_shown
from tiltyard.domain.wheel.character.profiles import COVERS
from tiltyard.domain.wheel.character.ratings import SEVERITIES
from tiltyard.domain.wheel.character.sheet import ArmorEntry, Place, WeaponEntry
from tiltyard.domain.wheel.character.skills import FIGHTING_SKILLS
from tiltyard.domain.wheel.commands import AddModifier, Consequence, Improvise, RollDice
from tiltyard.domain.wheel.fight.book import LABELS
from tiltyard.domain.wheel.fight.commands import Adjust, Entrance
from tiltyard.domain.wheel.fight.rules import matrix
from tiltyard.domain.wheel.fight.rules.actions import ACTIONS, STANCE_COUNTS_AS, Action
from tiltyard.domain.wheel.fight.rules.cells import cell_at
from tiltyard.domain.wheel.fight.state import Fight, Pair, Phase
from tiltyard.domain.wheel.free.rolls import ArthaOffer, offers
from tiltyard.domain.wheel.state import Progress
from tiltyard.events.codec import encode
from tiltyard.events.wheel.characters import Artha, Fighter, Location, Profile, Stance
from tiltyard.events.wheel.fight import Act
from tiltyard.events.wheel.moves import Move
from tiltyard.events.wheel.options import Options, Severity

_FIELDS = describe_fields(Move, WeaponEntry, ArmorEntry, Artha, Adjust, AddModifier, Improvise, Consequence, RollDice)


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
    sources: dict[str, str]
    """What a rule is called as a source of dice or obstacle, where its id does not say it."""
    unarmed: str
    """The name of the weapon that stands for none."""
    severities: tuple[Severity, ...]
    """From the lightest, as a profile's tolerances are."""
    stances: tuple[Stance, ...]
    """From the most guarded."""
    covers: dict[Place, tuple[Location, ...]]
    """The locations under each place where armor is worn, widest first. A narrower piece lies over a wider one."""
    skills: tuple[str, ...]
    """Those that a melee weapon or an action is rolled with."""
    fields: Fields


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
    free_rolls: dict[str, ArthaOffer]
    """By who made it, each free roll on which artha can still be spent."""
    to_enter: dict[str, Entrance]
    """Those who have yet to enter, and when they will."""


def view(fight: Fight, screen: bool) -> FightView:
    return FightView(
        fight.phase,
        fight.exchange,
        fight.volley,
        fight.slot,
        profiles_shown(fight, screen),
        fight.fighters,
        fight.progress,
        fight.pairs,
        fight.apart,
        fight.acts,
        _reference(encode(fight.options)),
        offers(fight),
        _to_enter(fight),
    )


def _to_enter(fight: Fight) -> dict[str, Entrance]:
    waiting = [who for who, fighter in fight.fighters.items() if not (fighter.out or fight.takes_part(who))]
    return {who: "held_back" if fight.is_held_back(who) else "next" for who in waiting}


def usual_reference() -> Reference:
    """With no house rules."""
    return _reference(encode(Options()))


@lru_cache(maxsize=64)
def _reference(stored: bytes) -> Reference:
    """Takes the options encoded, since they hold dictionaries and so cannot key a cache themselves."""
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
        LABELS,
        gear.FIST,
        SEVERITIES,
        ("defensive", "neutral", "aggressive"),
        COVERS,
        FIGHTING_SKILLS,
        _FIELDS,
    )
