"""A correction that is tried and not committed: what stood, beside each way that the act could then come out.

It is the verdict's own computation, run once for each way that the unrolled dice can fall. It never reads the seed,
tells nothing of secret play, and stops at any reveal that the table has not seen. So it is the same for every seat.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core import commands as cmd
from tiltyard.domain.engine.core.context import Context, Past
from tiltyard.domain.engine.core.folds import with_house
from tiltyard.domain.engine.core.play import Play
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.rolls import Unrolled
from tiltyard.domain.engine.core.ruleset import Ask, Choice, Rules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.projection.later_play import Afterwards, LaterPlay
from tiltyard.domain.engine.projection.results import reveals_in, told, until_new_reveal
from tiltyard.domain.engine.projection.shown import View
from tiltyard.domain.engine.projection.story import seat_name, story
from tiltyard.domain.engine.projection.throws import throws_of
from tiltyard.domain.engine.prompts.asking import open_asks, prompt_of
from tiltyard.domain.engine.rulings import acts, correction
from tiltyard.domain.engine.rulings.rehearsal import OutOfThrows, Rehearsal
from tiltyard.events.base import GM, Event

T = Table[Any]
Faces = tuple[int, ...]

MOST_RUNS = 1000
LEAST_CHANCE = Fraction(1, 1000)
"""Less likely than this, a way is not followed past its next roll. Open-ended dice would never end."""
MOST_COMMITS = 200
"""In one act."""
MOST_FOLLOWED = 12
"""Later play is tried after this many ways, the likeliest first."""


class Outcome(Struct, frozen=True):
    chance: float
    story: tuple[str, ...]
    same: bool
    """Whether the result is the one that stood. Any new question is taken to get its default."""
    assumes: str = ""
    """A new question that comes before any result, and its default."""
    then: str = ""
    """The question or the roll that the story waits for."""
    afterwards: Afterwards | None = None
    """What becomes of later play, if there is any and it can be told."""


class DryRun(Struct, frozen=True):
    seq: int
    """The latest commit when this was worked out."""
    act: int
    """The act's first commit."""
    events: list[Event]
    """What everyone saw of the act."""
    stood: tuple[str, ...]
    settled: bool
    """If not, the act waits for an answer, and `stood` takes that to be the default."""
    changes: tuple[str, ...]
    """The story of the correction's own ruling."""
    outcomes: list[Outcome]
    """The likeliest first."""
    later: int
    """How many commits of play follow the act. Each is repeated if it still fits."""

    # These depend on the viewer, whose projection fills them in.
    view: View[Any] | None = None
    """Just before the act."""
    choices: tuple[Choice[cmd.Command], ...] = ()
    """The ready-made answers to the prompt that the act answered."""


def dry_run(rules: Rules, table: T, past: Past, commit: int, document: cmd.Nested | None) -> DryRun:
    """`past` is what a correction needs. Raises the `Refusal` that the verdict would meet."""
    context = Context(table.time, lambda: "0" * 32, past)
    play = Play(rules, table, GM, context)
    wanted = correction.correction_of(play, commit, correction.ruling_in(play, document))
    stood, last = acts.events_of_act(rules, table, past, wanted.act)
    seen, is_settled = reveals_in(stood), not acts.is_mid_act(rules, past.tables[last])

    def start_of(tried: correction.Correction) -> _Start:
        play = Play(rules, table, GM, context)
        correction.begin(play, tried)
        ruled = story(rules, [event for event in play.events if type(event) in rules.events], table.house.cast)
        begun = _without_secret_play(rules, play.table, past)
        return _Start(rules, begun, context, seen, tuple(line.text for line in ruled))

    if is_settled:
        as_it_stood = told(rules, table, stood)
        standing = _Standing(as_it_stood.story, as_it_stood.results, is_whole=True)
    else:
        # Someone has yet to answer, so what stands is what their default would bring.
        baseline = _Run(start_of(correction.Correction(wanted.act)), ())
        standing = _Standing(baseline.story(), baseline.results(), baseline.unrolled is None)
    start, later = start_of(wanted), LaterPlay(rules, table, past, range(wanted.act.seq, last + 1))
    outcomes = _outcomes(start, standing, later)
    return DryRun(table.seq, wanted.act.seq, stood, standing.story, is_settled, start.changes, outcomes, later.steps)


def _outcomes(start: "_Start", standing: "_Standing", later: LaterPlay) -> list[Outcome]:
    chances: dict[Outcome, Fraction] = defaultdict(Fraction)
    runs: dict[Outcome, list[_Run]] = defaultdict(list)
    for chance, run in _every_run(start, standing):
        outcome = Outcome(0, run.story(), standing.is_repeated_by(run), run.assumes, run.then)
        chances[outcome] += chance
        runs[outcome].append(run)
    outcomes, may_follow = [], MOST_FOLLOWED if later.can_be_tried else 0
    for outcome in sorted(chances, key=lambda each: -chances[each]):
        afterwards = None
        if len(runs[outcome]) <= may_follow:
            may_follow -= len(runs[outcome])
            afterwards = _after_all_of(runs[outcome], later)
        outcomes.append(replace(outcome, chance=float(chances[outcome]), afterwards=afterwards))
    return outcomes


def _after_all_of(runs: Sequence["_Run"], later: LaterPlay) -> Afterwards | None:
    """None unless later play fares alike after each of them."""
    sequels = {run.followed_by(later) for run in runs}
    return sequels.pop() if len(sequels) == 1 else None


class _Start(NamedTuple):
    """A correction that has gone back and made its change."""

    rules: Rules
    table: T
    context: Context
    seen: Sequence[Event]
    """The reveals of the act as it stood."""
    changes: tuple[str, ...]


class _Standing(NamedTuple):
    story: tuple[str, ...]
    results: list[object]
    is_whole: bool
    """If not, a roll of its own is still to be made."""

    def is_repeated_by(self, run: "_Run") -> bool:
        results = run.results()
        if self.is_whole:
            return results == self.results and run.unrolled is None
        return bool(self.story) and results[: len(self.results)] == self.results

    def is_settled_by(self, run: "_Run") -> bool:
        """Whether no roll that is still to come could change what `is_repeated_by` says."""
        results = run.results()
        has_diverged = results != self.results[: len(results)]
        return has_diverged or (not self.is_whole and results == self.results)


def _without_secret_play(rules: Rules, table: T, past: Past) -> T:
    replay = table.house.replay
    assert replay is not None
    declared = (acts.declared_in(rules, past, seq) for seq in replay.waiting[:MOST_COMMITS])
    waiting = tuple(each.seq for each in declared if each and not (each.is_secret and each.mid_act))
    return with_house(table, replay=replace(replay, waiting=waiting))


def _every_run(start: _Start, standing: _Standing) -> Iterator[tuple[Fraction, "_Run"]]:
    """Earlier rolls are tried first, so it is the aftermath that is left open if there are too many ways."""
    waiting: deque[tuple[tuple[Faces, ...], Fraction]] = deque([((), Fraction(1))])
    runs_left = MOST_RUNS
    while waiting:
        thrown, chance = waiting.popleft()
        run = _Run(start, thrown)
        throws = None
        has_more_to_show = not (run.story_has_ended and standing.is_settled_by(run))
        if run.unrolled and chance >= LEAST_CHANCE and has_more_to_show and not run.is_cut_short:
            throws = throws_of(start.rules, run.unrolled, runs_left)
        if throws is None:
            yield chance, run
        else:
            runs_left -= len(throws)
            waiting += [((*thrown, throw.faces), chance * throw.chance) for throw in throws]


class _Run:
    """The act played once with these throws. It ends at the first roll that they do not cover."""

    def __init__(self, start: _Start, throws: Sequence[Faces]) -> None:
        self.rules, self._throws = start.rules, iter(throws)
        self._rehearsal = Rehearsal(start.rules, start.table, start.context, self._next_throw)
        self.unrolled: Unrolled | None = None
        self.assumes = self.then = ""
        self._told_up_to: int | None = None
        """Once the act has a result, its story ends at the next question."""
        try:
            correction.rehearse_declaration(self._rehearsal)
            self._play_to_end_of_act()
        except OutOfThrows as lacking:
            self.unrolled = lacking.unrolled
            if self._told_up_to is None:
                roller = self._rehearsal.table.house.names.get(self.unrolled.combatant, "the table")
                self.then = f"Then comes a roll by {roller}, for {self.unrolled.why}."
        self.events = until_new_reveal(self._rehearsal.events, start.seen)
        self.is_cut_short = len(self.events) < len(self._rehearsal.events)
        if self.is_cut_short:
            self.then = "Then a secret is revealed."

    @property
    def story_has_ended(self) -> bool:
        return self._told_up_to is not None

    def story(self) -> tuple[str, ...]:
        return told(self.rules, self._rehearsal.table, self.events[: self._told_up_to]).story

    def results(self) -> list[object]:
        return told(self.rules, self._rehearsal.table, self.events).results

    def followed_by(self, later: LaterPlay) -> Afterwards | None:
        """This uses the run up. None if its act is not settled."""
        is_open = self.unrolled or self.is_cut_short or acts.is_mid_act(self.rules, self._rehearsal.table)
        return None if is_open else later.after(self._rehearsal)

    def _next_throw(self, unrolled: Unrolled) -> Faces:
        if (faces := next(self._throws, None)) is None:
            raise OutOfThrows(unrolled)
        return faces

    def _play_to_end_of_act(self) -> None:
        rehearsal = self._rehearsal
        for _ in range(MOST_COMMITS):
            if not acts.is_mid_act(self.rules, rehearsal.table):
                return
            envelope = rehearsal.coming()
            if envelope and type(envelope.command) is not cmd.EndReplay:
                try:
                    rehearsal.play(envelope)
                except Refusal:
                    return
            elif ask := self._public_question():
                self._note_question(ask)
                rehearsal.take_default(ask)
            else:
                return

    def _public_question(self) -> Ask | None:
        secret_kinds = {kind for command in self.rules.may_hold_secret for kind in command.answers}
        asks = [ask for ask in open_asks(self.rules, self._rehearsal.table) if ask.kind in self.rules.kinds]
        return next((ask for ask in asks if not (ask.hidden or ask.private or ask.kind in secret_kinds)), None)

    def _note_question(self, ask: Ask) -> None:
        table = self._rehearsal.table
        if self._told_up_to is not None or ask.kind in table.house.seats[ask.seat].orders:
            return
        who, prompt = seat_name(ask.seat, table.house.names), prompt_of(self.rules, table, ask)
        if told(self.rules, table, self._rehearsal.events).story:
            self._told_up_to, self.then = len(self._rehearsal.events), f"Then {who} is asked: {prompt.text}"
        elif not self.assumes:
            default = next((choice.label for choice in prompt.choices if choice.command == prompt.default), "default")
            self.assumes = f'{prompt.text} This assumes that {who} answers "{default}".'
