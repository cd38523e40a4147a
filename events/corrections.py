"""Events of a correction, which goes back to before an act and plays it and all later play again."""

from typing import Literal

from msgspec import field

from tiltyard.events.base import TableEvent

Stop = Literal["illegal", "choice", "unasked"]
"""Why a declaration is not kept: the rules now refuse it, its player has another choice, or nobody is asked for it."""
Figures = dict[str, dict[str, int]]
"""By combatant, and then by the rule set's name for a figure, such as "wounds"."""


class CorrectionProposed(TableEvent, frozen=True):
    """Nothing changes yet. Everyone can now try this ruling, which is JSON, on the challenged act."""

    challenge: int
    seat: str
    correction: str


class ChallengeReopened(TableEvent, frozen=True):
    """Going back has undone what its verdict did, and the challenged line counts."""

    challenge: int


class ReplayBegan(TableEvent, frozen=True):
    """Play has just gone back, and the referee will repeat these commits in order."""

    commits: tuple[int, ...]
    corrects: bool = True
    """Whether the first of them starts an act that is being corrected. If not, a move was taken back."""
    instead: str = ""
    """As JSON, the declaration that takes the place of the first."""
    stand_ins: dict[int, int] = field(default_factory=dict)
    """For each commit that a dispute names, the one of `commits` whose repeat will count in its place."""


class PlayedAgain(TableEvent, frozen=True):
    """The referee repeats `commit`, in the name of whoever sent it. Any earlier ones that waited are passed over."""

    commit: int
    orders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """It is decided under the standing orders of its own time. By combatant, these are the ones that differ now."""


class NotKept(TableEvent, frozen=True):
    """The play of `commit` is no longer legal, and the replay goes on without it.

    It was free play, which nothing waited for, or hidden play, which stopping would tell of.
    """

    commit: int
    spent: str | None = None
    """What it spent on a free roll, which is given back. Empty if it only let that roll stand."""


class ReplayEnded(TableEvent, frozen=True):
    stopped_at: int | None = None
    """The first commit that is not kept, if any."""
    why: Stop | None = None
    corrects: bool = True
    difference: Figures = field(default_factory=dict)
    """What has changed since play went back. It is left empty while an act is unsettled."""
    combatant: str = ""
    """Whose prompt `stopped_at` answered."""


class EarlierEncounterTold(TableEvent, frozen=True):
    """How things stand in an earlier encounter of the campaign."""

    encounter: str
    name: str
    challenges: int
    """How many wait for a verdict."""
    difference: Figures
    """All that has changed there since the party left."""
    waits_for: tuple[str, ...] = ()
    """The seats that owe an answer in an act that is being played again there."""


class DifferenceSettled(TableEvent, frozen=True):
    """This much of an earlier encounter's difference is no longer on offer."""

    encounter: str
    difference: Figures
    how: Literal["applied", "declined", "earlier"]
    """With "earlier", it was settled before the party came here."""
