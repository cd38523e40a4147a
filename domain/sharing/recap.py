"""A short account of a fight in Markdown: who fought, what turned it, the rulings that changed it, and how it ended."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.audit.history import Folded, History
from tiltyard.domain.engine.core.evolve import rewinds_to
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.core.words import listed
from tiltyard.domain.engine.projection.history import first_played_as
from tiltyard.domain.engine.projection.story import figures_changed, story
from tiltyard.domain.engine.prompts.asking import is_party_table
from tiltyard.domain.engine.reading.namesakes import unnumbered
from tiltyard.domain.sharing.markdown import as_text
from tiltyard.domain.sharing.moments import Moment, Tallies, is_told, moments_in, with_each_blow_once
from tiltyard.domain.sharing.turning_points import turning_points
from tiltyard.events import table as ev
from tiltyard.events.base import GM, REFEREE, Event
from tiltyard.events.corrections import Figures, ReplayBegan, ReplayEnded

E = TypeVar("E", bound=Event)

MOST_RULINGS = 3
MOST_NAMES = 8
MOST_FREE_ROLLS = 8
LONGEST_QUOTE = 160
_LOOKS_BACK = 100
"""Lines, for the blow that caused a fall."""
_LINES_OF_A_RULING = 2
_LINES_OF_THE_LAST_ACT = 4


class _Ruling(Struct):
    seq: int
    round: int
    events: tuple[Event, ...]
    changed_tallies: bool
    difference: Figures = {}
    """What its replay came to."""
    rolls_before: Sequence[Event] = ()
    """For a correction, the first rolls of the act as they had stood."""

    @property
    def corrects(self) -> bool:
        return _first(self.events, ReplayBegan) is not None

    @property
    def weight(self) -> tuple[bool, bool, bool]:
        """Whether it changed how anyone fared, whether it settled a dispute, and whether it went back."""
        kinds = {type(event) for event in self.events}
        return bool(self.difference or self.changed_tallies), ev.VerdictGiven in kinds, ev.Rewound in kinds


class _Act(Struct, frozen=True):
    seq: int
    round: int


class _Point(NamedTuple):
    seq: int
    round: int
    label: str
    lines: list[str]
    """In Markdown."""


class Recap:
    """Takes a spectator's log one commit at a time, so that a server can do other work in between.

    Only the last commit says what was undone, so all is kept until then.
    """

    def __init__(self, history: History) -> None:
        self._history, self._rules = history, history.rules
        self._table: Table[Any] = Table(history.rules.blank)
        self._moments: list[Moment] = []
        self._rulings: list[_Ruling] = []
        self._acts: list[_Act] = []
        """The commits of play that have lines in the story."""
        self._rolls_before_start: dict[int, int] = {}
        """Each with the commit that declared it, which is an earlier one if real dice were awaited."""
        self._rolls: dict[int, list[Event]] = {}
        """By commit, the events that pass or fail by the dice."""
        self._waiting_since = 0
        self._told_in_act: list[Event] = []
        self._endings: list[_Act] = []
        self._tallies: dict[int, Tallies] = {}
        """After each commit of the fight at which they changed."""

    def add(self, folded: Folded) -> None:
        rules, commit, before = self._rules, folded.commit, folded.before
        table = self._table = folded.after
        goes_back, tallies = rewinds_to(commit) is not None, rules.tally(table.game)
        changed_tallies = not goes_back and tallies != rules.tally(before.game)
        if table.scene.started and (changed_tallies or not before.scene.started):
            self._tallies[commit.seq] = tallies
        if _first(commit.events, ev.EncounterEnded):
            self._endings.append(_Act(commit.seq, rules.round(before.game)))
        if (ended := _first(commit.events, ReplayEnded)) and ended.corrects:
            self._note_difference(ended.difference)

        told = [event for event in commit.events if is_told(rules, event, table)]
        if rolls := [event for event in told if any(rules.luck([event]))]:
            self._rolls[commit.seq] = rolls
        if _first(commit.events, ev.Ruled):
            self._add_ruling(folded, is_told_of=bool(goes_back or told), changed_tallies=changed_tallies)
        if told and not (goes_back or before.scene.ending):
            self._moments += moments_in(rules, folded, self._told_in_act)
            self._acts.append(_Act(commit.seq, rules.round(before.game)))
            if not table.scene.started and any(
                isinstance(each, ev.DiceRolled | ev.DiceReused) for each in commit.events
            ):
                was_awaited = before.scene.held is not None and commit.seat == REFEREE
                self._rolls_before_start[commit.seq] = self._waiting_since if was_awaited else commit.seq
        if table.scene.held and not before.scene.held:
            self._waiting_since = commit.seq
        is_same_act = not goes_back and rules.act(table.game) == rules.act(before.game)
        self._told_in_act = [*self._told_in_act, *told][-_LOOKS_BACK:] if is_same_act else []

    def markdown(self) -> str:
        title = f"## {as_text(self._table.house.name)}"
        parts = [title, self._who_fought(), "\n".join(self._turning_points()), self._outcome()]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _add_ruling(self, folded: Folded, is_told_of: bool, changed_tallies: bool) -> None:
        commit = folded.commit
        ruling = _Ruling(commit.seq, self._rules.round(folded.after.game), commit.events, changed_tallies)
        first_made_at = first_played_as(commit, self._history.commit).seq
        verdict = _first(commit.events, ev.VerdictGiven)
        if repeated := next((each for each in self._rulings if each.seq == first_made_at and each.corrects), None):
            self._rulings.append(replace(repeated, seq=commit.seq))
        elif ruling.corrects:
            went_back_to, scene = rewinds_to(commit) or 0, folded.before.scene
            undone = (rolls for seq, rolls in self._rolls.items() if seq > went_back_to and not scene.undoing_of(seq))
            self._rulings.append(replace(ruling, rolls_before=next(undone, ())))
        elif folded.before.scene.started and (is_told_of or (verdict and verdict.verdict == "allowed")):
            self._rulings.append(ruling)

    def _note_difference(self, difference: Figures) -> None:
        # Any later corrections that its replay repeats come after it in the list.
        made = (each for each in reversed(self._rulings) if _first(self._history.commit(each.seq).events, ReplayBegan))
        if correction := next(made, None):
            correction.difference = difference

    def _stands(self, seq: int) -> bool:
        return self._table.scene.undoing_of(seq) is None

    def _last_of(self, acts: Sequence[_Act]) -> _Act | None:
        return next((act for act in reversed(acts) if self._stands(act.seq)), None)

    # Who fought

    def _who_fought(self) -> str:
        standing = [tallies for seq, tallies in self._tallies.items() if self._stands(seq)]
        everyone = {who: tally.side for tallies in (*standing, self._last_tallies()) for who, tally in tallies.items()}
        sides = [
            self._side_with(side, [who for who in everyone if everyone[who] == side])
            for side in dict.fromkeys(everyone.values())
        ]
        return f"{' against '.join(sides)}." if sides else ""

    def _side_with(self, side: str, members: Sequence[str]) -> str:
        names, title = self._names(members), as_text(_capital(side))
        return f"**{title}**" if names.casefold() == title.casefold() else f"**{title}** ({names})"

    def _names(self, combatants: Iterable[str]) -> str:
        """Guard 1 to Guard 5 are "Guard ×5"."""
        groups: dict[str, list[str]] = {}
        for who in combatants:
            name = self._table.house.names[who]
            groups.setdefault(unnumbered(name), []).append(name)
        named = [as_text(f"{group} ×{len(names)}" if names[1:] else names[0]) for group, names in groups.items()]
        if len(named) > MOST_NAMES:
            others = sum(map(len, list(groups.values())[MOST_NAMES - 1 :]))
            named[MOST_NAMES - 1 :] = [f"{others} others"]
        return listed(named)

    def _last_tallies(self) -> Tallies:
        return self._rules.tally(self._table.game)

    # What turned it

    def _turning_points(self) -> Iterator[str]:
        ending = self._table.scene.ending
        moments = with_each_blow_once(moment for moment in self._moments if self._stands(moment.seq))
        chosen = turning_points(moments, ending.winner if ending else None, self._table.house.seats)
        points = [
            *map(self._point_of, self._weightiest_rulings()),
            *(_Point(each.seq, each.round, label, self._lines(each.events)) for each, label in chosen.items()),
            *self._finish(chosen),
            *self._free_rolls(),
        ]
        for _, of_one_commit in groupby(sorted(points, key=lambda point: point.seq), key=lambda point: point.seq):
            yield self._bullet(list(of_one_commit))

    def _point_of(self, ruling: _Ruling) -> _Point:
        """A party's table tells each roll, so there a correction shares the bullet of the one that it corrects."""
        seq = self._played_again_at(ruling) if is_party_table(self._rules, self._table) else None
        return _Point(seq or ruling.seq, ruling.round, "a ruling", self._ruling(ruling))

    def _weightiest_rulings(self) -> list[_Ruling]:
        """Of the everyday ones, such as a modifier, only the last."""
        standing = [each for each in self._rulings if self._stands(each.seq)]
        weighty = sorted((each for each in standing if any(each.weight)), key=lambda each: each.weight)
        everyday = [each for each in standing if not any(each.weight)]
        return [*everyday[-1:], *weighty][-MOST_RULINGS:]

    def _finish(self, chosen: Collection[Moment]) -> list[_Point]:
        """The act that ended it, where no fall says how."""
        ending = self._table.scene.ending
        last = self._last_of(self._acts)
        if not (ending and last) or any(moment.seq == last.seq for moment in chosen):
            return []
        events = self._history.commit(last.seq).events
        losers_are_out = all(tally.out for tally in self._last_tallies().values() if tally.side != ending.winner)
        if not _first(events, ev.EncounterEnded) or _first(events, ev.Ruled) or (chosen and losers_are_out):
            return []
        return [_Point(last.seq, last.round, "the finish", self._lines(events)[-_LINES_OF_THE_LAST_ACT:])]

    def _free_rolls(self) -> list[_Point]:
        """A party's table has no turning points, so its latest rolls are told, each with what it was for."""
        if not is_party_table(self._rules, self._table):
            return []
        latest = [seq for seq in self._rolls_before_start if self._stands(seq)][-MOST_FREE_ROLLS:]
        return [_Point(seq, 0, "", self._free_roll(seq)) for seq in latest]

    def _free_roll(self, seq: int) -> list[str]:
        lines, words = self._lines(self._history.commit(seq).events), self._words_of(self._rolls_before_start[seq])
        return [*lines, words] if words else lines

    def _bullet(self, points: Sequence[_Point]) -> str:
        when = f"{self._rules.round_name} {points[0].round}" if points[0].round else ""
        heading = ", ".join(filter(None, [when, *(point.label for point in points)]))
        lines = dict.fromkeys(line for point in points for line in point.lines)
        return f"- **{as_text(_capital(heading or 'then'))}.** {' '.join(lines)}"

    def _lines(self, events: Iterable[Event]) -> list[str]:
        told = [event for event in events if is_told(self._rules, event, self._table)]
        return [as_text(line.text) for line in story(self._rules, told, self._table.house.cast)]

    def _ruling(self, ruling: _Ruling) -> list[str]:
        house, events = self._table.house, ruling.events
        lines = []
        verdict = _first(events, ev.VerdictGiven)
        if verdict and (seat := house.disputes[verdict.challenge].seat) != GM:
            challenger = as_text(house.names[seat])
            complaint = _quoted(self._history.commit(verdict.challenge).events)
            lines.append(f"{challenger} objects: {complaint}" if complaint else f"{challenger} objects.")
        if ruling.corrects:
            does = "has the act played again"
        elif _first(events, ev.Rewound):
            does = "winds play back"
        else:
            does = "allows it" if verdict and verdict.verdict == "allowed" else "rules"
        reason = self._words_of(ruling.seq)
        lines.append(f"The GM {does}: {reason}" if reason else f"The GM {does}.")
        changes = [as_text(figures_changed(house.cast[who], figures)) for who, figures in ruling.difference.items()]
        # What a plain rewind emits is housekeeping, such as scripts that are handed back.
        made = [] if does == "winds play back" else self._lines(events)
        return [*lines, *made[:_LINES_OF_A_RULING], *(changes or self._turned_by(ruling))[:_LINES_OF_A_RULING]]

    def _played_again_at(self, ruling: _Ruling) -> int | None:
        """The commit that has the first rolls of a corrected act."""
        later = (seq for seq in self._rolls if seq > ruling.seq and self._stands(seq))
        return next(later, None) if ruling.rolls_before else None

    def _turned_by(self, ruling: _Ruling) -> list[str]:
        """The first rolls that a correction played again, as far as they now go the other way."""
        seq, attempts_in = self._played_again_at(ruling), self._rules.luck
        opposites = {(each.combatant, not each.passed) for each in attempts_in(ruling.rolls_before)}
        return self._lines(
            roll
            for roll in (self._rolls[seq] if seq else ())
            if any((each.combatant, each.passed) in opposites for each in attempts_in([roll]))
        )

    def _words_of(self, seq: int) -> str:
        return _quoted(first_played_as(self._history.commit(seq), self._history.commit).events)

    # How it ended

    def _outcome(self) -> str:
        scene, ended = self._table.scene, self._last_of(self._endings)
        if is_party_table(self._rules, self._table):
            return "This is the party's table, between fights."
        if not (scene.ending and ended):
            now = self._in(self._rules.round(self._table.game))
            return f"**It is not over yet.** Play goes on{now}." if scene.started else "No fight has begun."
        result = f"Victory for {as_text(_capital(scene.ending.winner))}" if scene.ending.winner else "No winner"
        events = self._history.commit(ended.seq).events
        reason = self._words_of(ended.seq) if ev.Ruled("end") in events else ""
        sentences = [f"**{result}**{self._in(ended.round)}: {as_text(scene.ending.how)}.", reason, self._survivors()]
        return " ".join(filter(None, sentences))

    def _in(self, round: int) -> str:
        return f" in {as_text(self._rules.round_name)} {round}" if round else ""

    def _survivors(self) -> str:
        tallies = self._last_tallies()
        left = [who for who, tally in tallies.items() if not tally.out]
        is_news = len(tallies) > 2 and 0 < len(left) < len(tallies)
        return f"Still standing: {self._names(left)}." if is_news else ""


def _first(events: Iterable[Event], kind: type[E]) -> E | None:
    return next((event for event in events if type(event) is kind), None)


def _quoted(events: Iterable[Event]) -> str:
    """The words that came with a commit, unless they are erased. They end a sentence."""
    said = _first(events, ev.Said)
    if not (said and said.text):
        return ""
    words = as_text(said.text, LONGEST_QUOTE)
    return f"“{words}”" if words.endswith((".", "!", "?", "…")) else f"“{words}”."


def _capital(words: str) -> str:
    return words[:1].upper() + words[1:]
