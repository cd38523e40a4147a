"""Throwing a pool, and the dice that follow it."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiltyard.domain.engine.api import Play, Scoring, title
from tiltyard.domain.wheel.state import C
from tiltyard.events.wheel.options import Options
from tiltyard.events.wheel.rolls import Pool, Roll, Throw

DIE = "d6"
DICE = {DIE: ("1", "2", "3", "4", "5", "6")}
MAX_THROWS = 50
"""Open-ended dice stop after this many throws, which only typed dice can reach."""


def roll_key(who: str, what: str) -> str:
    """Names one of a step's rolls. Logs hold these keys, in the paths of choices and of shown rolls."""
    return f"{who}/{what}"


def label_of(key: str) -> str:
    """What the roll with this key is for, in words."""
    return title(key.rpartition("/")[2])


def _scoring(options: Options, pool: Pool, open_ended: bool = False) -> Scoring:
    """Besides the successes, the ones count on armor, which they wear, and elsewhere the sixes, which can add dice."""

    def of_face(die: str, face: int) -> tuple[int, int]:
        return face >= pool.needs, face <= options.wear_on if pool.ability == "armor" else face >= options.open_on

    return Scoring(of_face, open_ended)


def roll_pool(play: Play[C], pool: Pool, why: str, asked_as: str = "") -> Roll:
    scoring = _scoring(play.game.options, pool, bool(pool.opens))
    thrown = play.roll(pool.combatant, (DIE,) * pool.size, why, scoring, asked_as)
    won = sum([face >= pool.needs for face in thrown.faces])
    roll = Roll(pool, thrown.faces, won, (), pool.size - won, thrown.typed)
    return throw_open_ended(play, roll, thrown.faces, pool.opens, why)


def throw_more(play: Play[C], roll: Roll, rule: str, dice: int, why: str) -> Roll:
    thrown = play.roll(roll.pool.combatant, (DIE,) * dice, why, _scoring(play.game.options, roll.pool))
    won = sum([face >= roll.pool.needs for face in thrown.faces])
    return replace(
        roll,
        successes=roll.successes + won,
        more=(*roll.more, Throw(rule, thrown.faces)),
        failures=roll.failures + dice - won,
        typed=roll.typed or thrown.typed,
    )


def throw_open_ended(play: Play[C], roll: Roll, faces: Sequence[int], opens: int, why: str) -> Roll:
    """Adds a die for each of `faces` that reaches `opens`, and so on for the added dice. With 0, none does."""
    while opens and (dice := sum([face >= opens for face in faces])) and len(roll.more) < MAX_THROWS:
        roll = throw_more(play, roll, "open_ended", dice, f"{why}, open-ended")
        faces = roll.more[-1].faces
    return roll
