"""The narrative dice: their faces, how a pool is put together, and what a throw comes to."""

from collections.abc import Iterable
from typing import NamedTuple

from tiltyard.domain.engine.api import Reason

# fmt: off
FACES = {
    "proficiency": ("blank", "S", "S", "SS", "SS", "A", "SA", "SA", "SA", "AA", "AA", "Triumph"),
    "ability":     ("blank", "S", "S", "SS", "A", "A", "SA", "AA"),
    "boost":       ("blank", "blank", "S", "SA", "AA", "A"),
    "challenge":   ("blank", "F", "F", "FF", "FF", "T", "T", "FT", "FT", "TT", "TT", "Despair"),
    "difficulty":  ("blank", "F", "FF", "T", "T", "T", "TT", "FT"),
    "setback":     ("blank", "blank", "F", "F", "T", "T"),
}
# fmt: on
LETTERS = dict(zip("ygbrpk", FACES, strict=True))
DICE = {**FACES, **{f"d{sides}": tuple(str(n) for n in range(1, sides + 1)) for sides in (10, 100)}}
MOST_OF_A_KIND = 16
"""Six kinds of this many stay within what the table will roll at once."""


class Net(NamedTuple):
    successes: int = 0
    advantages: int = 0
    triumphs: int = 0
    despairs: int = 0


WORTH = {
    face: Net(face.count("S") - face.count("F"), face.count("A") - face.count("T"))
    for faces in FACES.values()
    for face in faces
} | {"Triumph": Net(successes=1, triumphs=1), "Despair": Net(successes=-1, despairs=1)}


class Pool(NamedTuple):
    letters: str
    successes: int = 0
    """Symbols that are added to whatever the dice show."""
    advantages: int = 0


def assemble(reasons: Iterable[Reason]) -> Pool:
    """Add, upgrade, downgrade, remove, in that order whatever the order of the reasons."""
    sums: dict[str, int] = {}
    for reason in reasons:
        sums[reason.of] = sums.get(reason.of, 0) + reason.amount
    of = sums.get
    y, g = _regraded(of("proficiency", 0), of("ability", 0), of("upgrade", 0), of("downgrade", 0))
    r, p = _regraded(
        of("challenge", 0), of("difficulty", 0), of("upgrade_difficulty", 0), of("downgrade_difficulty", 0)
    )
    b, k = of("boost", 0) - of("remove_boost", 0), of("setback", 0) - of("remove_setback", 0)
    counts = zip(LETTERS, (y, g, b, r, p, k), strict=True)
    letters = "".join([letter * min(count, MOST_OF_A_KIND) for letter, count in counts if count > 0])
    return Pool(letters, of("success", 0), of("advantage", 0))


def _regraded(upgraded: int, plain: int, upgrades: int, downgrades: int) -> tuple[int, int]:
    plain = max(plain, 0)
    for _ in range(upgrades):
        upgraded, plain = (upgraded + 1, plain - 1) if plain else (upgraded, 1)
    lowered = min(downgrades, upgraded)
    return upgraded - lowered, plain + lowered


def net_of(pool: Pool, faces: Iterable[str]) -> Net:
    return Net(*map(sum, zip(Net(pool.successes, pool.advantages), *[WORTH[face] for face in faces], strict=True)))
