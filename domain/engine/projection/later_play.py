"""What a correction would do to the play that follows its act: whether that is kept, and whether it comes out the same.

Hidden play is left out. The trial ends before any other secret, and before anyone enters or comes out of hiding, since
how those would fare could tell of what nobody has seen.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import Past
from tiltyard.domain.engine.core.folds import with_house
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.results import Told, reveals_in, told, until_new_reveal
from tiltyard.domain.engine.projection.story import why_not_kept
from tiltyard.domain.engine.rulings.acts import Declared, standing_play
from tiltyard.domain.engine.rulings.rehearsal import OutOfThrows, Rehearsal
from tiltyard.domain.engine.rulings.repeating import replay_of
from tiltyard.events.corrections import Stop
from tiltyard.events.table import Enrolled

MOST_TRIED = 200
"""Commits."""


class Afterwards(Struct, frozen=True):
    same: bool
    """Whether later play is kept and has the same results, as far as it was tried."""
    text: str


class LaterPlay:
    def __init__(self, rules: Rules, table: Table[Any], past: Past, act: range) -> None:
        """The play that counts in `table`, after the act's commits."""
        first = act.stop
        self._rules, self._names = rules, table.house.cast
        since_act_began = list(standing_play(rules, table, past, act.start))
        self._items = [item for item in since_act_began if item.seq >= first]
        self.steps = sum(not item.mid_act for item in self._items)
        # A rehearsal of the act leaves out any secret within it, so what follows could not be compared.
        self.can_be_tried = self.steps > 0 and not any(
            item.is_secret and not item.hidden for item in since_act_began if item.seq in act
        )
        public = [item for item in self._items if not item.hidden]
        self._untried_from = _first_untried(public, last_is_held=table.scene.held is not None)
        end = self._untried_from or table.seq + 1
        self._tried = tuple(item.seq for item in public if item.seq < end)
        standing = (past.commit(seq) for seq in range(first, end) if not table.scene.undoing_of(seq))
        events = [event for commit in standing for event in commit.events]
        self._stood, self._seen = told(rules, table, events), reveals_in(events)

    def after(self, rehearsal: Rehearsal) -> Afterwards:
        """Plays on from a rehearsal whose act is settled."""
        rehearsal.table = with_house(rehearsal.table, replay=replace(replay_of(rehearsal.table), waiting=self._tried))
        rehearsal.events = []
        interruption = self._play(rehearsal)
        events = until_new_reveal(rehearsal.events, self._seen)
        if len(events) < len(rehearsal.events):
            interruption = "Later play takes another course, and reaches a secret."
        change = self._first_change(told(self._rules, rehearsal.table, events), is_whole=not interruption)
        if change or interruption:
            return Afterwards(False, f"{change} {interruption}".strip())
        if self._untried_from:
            return Afterwards(True, f"Later play is the same before #{self._untried_from}. The rest cannot be tried.")
        return Afterwards(True, "Later play comes out the same.")

    def _play(self, rehearsal: Rehearsal) -> str:
        """Gives what keeps the replay from its end, if anything does."""
        while envelope := rehearsal.coming():
            command = envelope.command
            if type(command) is cmd.EndReplay:
                return self._loss(command.stopped_at, command.why) if command.stopped_at and command.why else ""
            try:
                rehearsal.play(envelope)
            except OutOfThrows as lacking:
                roller = self._names.get(lacking.unrolled.combatant, "the table")
                return f"A later roll by {roller} needs new dice, so it may come out otherwise."
            except Refusal:
                return self._loss(envelope.again or replay_of(rehearsal.table).waiting[0], "illegal")
        return "Later play then waits for the answer to a new question."

    def _loss(self, stopped_at: int, why: Stop) -> str:
        lost = [item for item in self._items if item.seq >= stopped_at and not item.mid_act]
        rulings = [f"#{item.seq}" for item in lost if isinstance(item.command, cmd.Ruling) and not item.hidden]
        steps = "1 step" if len(lost) == 1 else f"{len(lost)} steps"
        including = f", with what the GM ruled in {', '.join(rulings)}" if rulings else ""
        return f"{why_not_kept(stopped_at, why)} Play would go on from there, and lose {steps}{including}."

    def _first_change(self, now: Told, is_whole: bool) -> str:
        stood = self._stood
        for place, result in enumerate(now.results):
            if result not in stood.results[place:]:
                return f"Later play changes, starting with this: {now.result_lines[place]}"
            if result != stood.results[place]:
                return self._no_longer(place)
        return self._no_longer(len(now.results)) if is_whole and len(now.results) < len(stood.results) else ""

    def _no_longer(self, place: int) -> str:
        return f"Later play changes, and this no longer happens: {self._stood.result_lines[place]}"


def _first_untried(public: Sequence[Declared], last_is_held: bool) -> int:
    """Where the first act begins that cannot be tried whole, or 0. One that waits for dice has no result yet."""
    untried = [item.seq for item in public if item.is_secret or _brings_someone_in(item)]
    untried += [item.seq for item in public[MOST_TRIED:]]
    if last_is_held:
        untried += [item.seq for item in public[-1:]]
    first = min(untried, default=0)
    return max((item.seq for item in public if item.seq <= first and not item.mid_act), default=first)


def _brings_someone_in(item: Declared) -> bool:
    return any(type(event) is Enrolled for event in item.commit.events)
