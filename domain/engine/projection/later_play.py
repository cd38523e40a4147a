"""What a correction would do to the play that follows its act: whether that is kept, and whether it comes out the same.

Only what everyone would see is told. The trial ends before any declaration that is still a secret, since how that would
fare could tell what it holds.
"""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import CommandEnvelope, Past
from tiltyard.domain.engine.core.folds import with_house
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.core.words import count
from tiltyard.domain.engine.projection.results import Told, reveals_in, told, until_new_reveal
from tiltyard.domain.engine.projection.story import why_not_kept
from tiltyard.domain.engine.prompts.asking import open_asks
from tiltyard.domain.engine.rulings.acts import Declared, standing_play
from tiltyard.domain.engine.rulings.rehearsal import OutOfThrows, Rehearsal
from tiltyard.domain.engine.rulings.repeating import ask_for, envelope_for, replay_of
from tiltyard.events.base import Reveal, Secret
from tiltyard.events.corrections import Stop

MOST_TRIED = 200
"""Commits."""
_UNKNOWN = "From there on play may change, or the replay may stop."


class Afterwards(Struct, frozen=True):
    same: bool
    """Whether later play is kept and has the same results, as far as it was tried."""
    text: str


class LaterPlay:
    def __init__(self, rules: Rules, table: Table[Any], past: Past, act: range) -> None:
        """The play that counts in `table`, after the act's commits."""
        self._rules, self._names = rules, table.house.cast
        items = list(standing_play(rules, table, past, act.start))
        later = [item for item in items if item.seq not in act]
        self._items = {item.seq: item for item in later}
        self._hidden_in_act = [item for item in items if item.seq in act and item.hidden]
        self.steps = sum(not item.mid_act for item in later)
        # A rehearsal of the act leaves out any secret within it, so what follows could not be compared.
        act_has_a_secret = any(item.is_secret and not item.hidden for item in items if item.seq in act)
        self.can_be_tried = self.steps > 0 and not act_has_a_secret

        commits = [past.commit(seq) for seq in range(act.stop, table.seq + 1) if not table.scene.undoing_of(seq)]
        reveals = [event for commit in commits for event in commit.events if isinstance(event, Reveal)]
        public = [item for item in later if not item.hidden]
        self._untried_from = _first_untried(public, reveals, last_is_held=table.scene.held is not None)
        self._end = self._untried_from or table.seq + 1
        tried = [commit for commit in commits if commit.seq < self._end]
        self._seen = reveals_in([event for commit in tried for event in commit.events])
        each_told = [(commit.seq, told(rules, table, commit.events)) for commit in tried]
        self._results = [result for _, each in each_told for result in each.results]
        self._lines = [(seq, line) for seq, each in each_told for line in each.result_lines]

    def after(self, rehearsal: Rehearsal) -> Afterwards:
        """Plays on from a rehearsal whose act is settled."""
        for item in self._hidden_in_act:
            _wait_for(rehearsal, [item.seq])
            ask = ask_for(self._rules, rehearsal.table, item)
            _play_behind_screen(rehearsal, envelope_for(self._rules, rehearsal.table, item, ask))
        _wait_for(rehearsal, [seq for seq in self._items if seq < self._end])
        rehearsal.events = []
        interruption = self._play(rehearsal)
        events = until_new_reveal(rehearsal.events, self._seen)
        if len(events) < len(rehearsal.events):
            interruption = "Later play takes another course, and reaches a secret."
        change = self._first_change(told(self._rules, rehearsal.table, events), is_whole=not interruption)
        interruption = interruption or self._stop_at_secret(rehearsal)
        if interruption:
            return Afterwards(False, f"{change} {interruption}".strip())
        if not self._untried_from:
            return Afterwards(not change, change or "Later play comes out the same.")
        rest = f"#{self._untried_from} cannot be tried. {_UNKNOWN}"
        return Afterwards(not change, f"{change or 'Later play starts the same.'} {rest}")

    def _play(self, rehearsal: Rehearsal) -> str:
        """Gives what keeps the replay from its end, if anything does."""
        while envelope := rehearsal.coming():
            command = envelope.command
            if type(command) is cmd.EndReplay:
                return self._loss(command.stopped_at, command.why) if command.stopped_at and command.why else ""
            if envelope.again and self._items[envelope.again].hidden:
                _play_behind_screen(rehearsal, envelope)
                continue
            try:
                rehearsal.play(envelope)
            except OutOfThrows as lacking:
                roller = self._names.get(lacking.unrolled.combatant, "the table")
                return f"A later roll by {roller} needs new dice. {_UNKNOWN}"
            except Refusal:
                return self._loss(envelope.again or replay_of(rehearsal.table).waiting[0], "illegal")
        return f"Later play then waits for the answer to a new question. {_UNKNOWN}"

    def _stop_at_secret(self, rehearsal: Rehearsal) -> str:
        """A secret answer is not played, but everyone can see whether its question is still the same."""
        first = self._items.get(self._untried_from)
        asked = {ask.id for ask in open_asks(self._rules, first.before) if not ask.hidden} if first else set()
        for item in self._items.values():
            if item.seq >= self._untried_from and item.prompt in asked and not item.hidden:
                asked.remove(item.prompt)
                _wait_for(rehearsal, [item.seq])
                envelope = rehearsal.coming()
                if envelope and type(envelope.command) is cmd.EndReplay and envelope.command.why:
                    return self._loss(item.seq, envelope.command.why)
        return ""

    def _loss(self, stopped_at: int, why: Stop) -> str:
        lost = [item for item in self._items.values() if item.seq >= stopped_at and not item.mid_act]
        rulings = [f"#{item.seq}" for item in lost if isinstance(item.command, cmd.Ruling) and not item.hidden]
        including = f", with what the GM ruled in {', '.join(rulings)}" if rulings else ""
        reason = why_not_kept(stopped_at, why, self._names.get(self._items[stopped_at].combatant))
        return f"{reason} Play would go on from there, and lose {count(len(lost), 'step')}{including}."

    def _first_change(self, now: Told, is_whole: bool) -> str:
        for place, result in enumerate(now.results):
            if result not in self._results[place:]:
                return f"Later play changes, starting with this: {now.result_lines[place]}"
            if result != self._results[place]:
                return self._no_longer(place)
        return self._no_longer(len(now.results)) if is_whole and len(now.results) < len(self._results) else ""

    def _no_longer(self, place: int) -> str:
        seq, line = self._lines[place]
        return f"Later play changes, and this line of #{seq} no longer happens: {line}"


def _wait_for(rehearsal: Rehearsal, commits: Sequence[int]) -> None:
    rehearsal.table = with_house(rehearsal.table, replay=replace(replay_of(rehearsal.table), waiting=tuple(commits)))


def _play_behind_screen(rehearsal: Rehearsal, envelope: CommandEnvelope) -> None:
    """Hidden play never stops a replay, and nothing is told of how it fares."""
    public = len(rehearsal.events)
    try:
        rehearsal.play(envelope)
    except (Refusal, OutOfThrows):
        _wait_for(rehearsal, [seq for seq in replay_of(rehearsal.table).waiting if seq > envelope.again])
    del rehearsal.events[public:]


def _first_untried(public: Sequence[Declared], reveals: Sequence[Reveal], last_is_held: bool) -> int:
    """Where the first act begins that cannot be tried whole, or 0. One that waits for dice has no result yet."""
    revealed = {(reveal.proof.seq, reveal.topic()) for reveal in reveals if reveal.proof}
    untried = [item.seq for item in public if _is_still_secret(item, revealed)]
    untried += [item.seq for item in public[MOST_TRIED:]]
    if last_is_held:
        untried += [item.seq for item in public[-1:]]
    first = min(untried, default=0)
    return max((item.seq for item in public if item.seq <= first and not item.mid_act), default=first)


def _is_still_secret(item: Declared, revealed: set[tuple[int, str]]) -> bool:
    """What is sealed as someone enters is their notes, which no rule reads."""
    events = item.commit.events
    if not item.is_secret or item.entrants:
        return False
    sealed = {(item.seq, event.topic()) for event in events if isinstance(event, Secret) and event.shown_to == "owner"}
    return not (sealed and sealed <= revealed)
