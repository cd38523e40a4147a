"""A roll's identity, and the faces that are kept for it.

Faces that a rewind undoes, or that are thrown while play is suspended, wait for the roll that they belong to. So the
same roll shows the same faces, an added die is rolled alone, and any other roll gets fresh dice.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from tiltyard.domain.engine.core.state import Stream
from tiltyard.events.table import DiceReused, DiceRolled, Face, KeptRoll, RollId

KeptRolls = dict[str, tuple[KeptRoll, ...]]


class Scoring(NamedTuple):
    """What counts in a roll, so that a dry run need not try every throw. Throws with the same sums must play alike."""

    of_face: Callable[[str, int], tuple[int, ...]]
    """Takes the kind of die and the face, from 1."""
    open_ended: bool = False
    """Its faces can add dice without end, so a dry run tries only those that are added to a roll that stood."""


class Attempt(NamedTuple):
    """A roll that passes or fails, for the luck table."""

    combatant: str
    chance: float
    """Of passing, from 0 to 1, as it stood before the dice fell."""
    passed: bool
    """As the dice first fell, before anything was spent to change them."""
    typed: bool = False
    turned: bool = False
    """Whether such spending then changed the result."""


class Unrolled(NamedTuple):
    """Dice that no throw has given faces yet."""

    combatant: str
    dice: tuple[str, ...]
    why: str
    scoring: Scoring | None
    are_added: bool
    """Whether the roll's other dice have their faces."""


def next_id(stream: Stream, combatant: str, act: str, purpose: str) -> RollId:
    made = stream.made.get(f"{combatant}/{purpose}", 0) if act == stream.act else 0
    return RollId(act, purpose, made + 1)


def kept_for(rolls: Mapping[str, Sequence[KeptRoll]], combatant: str, roll: RollId | None) -> tuple[Face, ...]:
    for kept in rolls.get(combatant, ()):
        if kept.roll == roll:
            return kept.faces
    return ()


def match_faces(dice: Sequence[str], faces: Sequence[Face]) -> list[Face | None]:
    """For each die, the first unused face of its kind, if there is one."""
    if not faces:
        return [None] * len(dice)
    unused = list(faces)
    found = []
    for die in dice:
        face = next((face for face in unused if face.die == die), None)
        if face:
            unused.remove(face)
        found.append(face)
    return found


def after_rolling(stream: Stream, event: DiceRolled) -> Stream:
    counter, combatant, roll = stream.counter + len(event.faces), event.combatant, event.roll
    kept, rolls, act, made = stream.kept, stream.rolls, stream.act, stream.made
    if roll is None:
        if event.kept:
            kept = {**kept, combatant: (*kept.get(combatant, ()), *event.faces)}
    elif event.kept:
        faces = kept_for(rolls, combatant, roll)[: event.after] + event.faces
        rolls = {**rolls, combatant: (*_without(rolls, combatant, roll).get(combatant, ()), KeptRoll(roll, faces))}
    else:
        rolls, act, made = _without(rolls, combatant, roll), roll.act, _counted(stream, combatant, roll)
    return Stream(stream.seed, stream.sealed, counter, stream.sealed_at, kept, rolls, act, made)


def after_reusing(stream: Stream, event: DiceReused) -> Stream:
    combatant, roll = event.combatant, event.roll
    kept, rolls, act, made = dict(stream.kept), stream.rolls, stream.act, stream.made
    if left := tuple(face for face in kept.pop(combatant, ()) if face not in event.faces):
        kept[combatant] = left
    if roll is not None:
        rolls, act, made = _without(rolls, combatant, roll), roll.act, _counted(stream, combatant, roll)
    return Stream(stream.seed, stream.sealed, stream.counter, stream.sealed_at, kept, rolls, act, made)


def _counted(stream: Stream, combatant: str, roll: RollId) -> dict[str, int]:
    earlier = stream.made if roll.act == stream.act else {}
    return {**earlier, f"{combatant}/{roll.purpose}": roll.number}


def _without(rolls: KeptRolls, combatant: str, roll: RollId) -> KeptRolls:
    if combatant not in rolls:
        return rolls
    rest = dict(rolls)
    if others := tuple([kept for kept in rest.pop(combatant) if kept.roll != roll]):
        rest[combatant] = others
    return rest
