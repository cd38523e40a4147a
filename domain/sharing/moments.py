"""What happened in a commit that a recap might tell. It knows no game: only tallies, and whom an event names."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from tiltyard.domain.audit.history import Folded
from tiltyard.domain.engine.core.evolve import evolve
from tiltyard.domain.engine.core.ruleset import Rules, Tally
from tiltyard.domain.engine.core.state import Table, asked_of
from tiltyard.events.base import Event

Tallies = Mapping[str, Tally]
Kind = Literal["harm", "fall", "return", "arrival", "departure", "long_odds"]

LONG_ODDS = 0.2


class Moment(Struct, frozen=True, eq=False):
    kind: Kind
    combatant: str
    seq: int
    round: int
    events: tuple[Event, ...]
    """Those that tell it."""
    after: Tallies
    harm: int = 0
    """The wounds and strain of the blow that it tells."""
    chance: float = 1


class _Change(NamedTuple):
    """What one event did to one combatant's tally."""

    place: int
    was: Tally | None
    now: Tally | None

    @property
    def harm(self) -> int:
        was, now = self.was, self.now
        return max(now.wounds + now.strain - was.wounds - was.strain, 0) if was and now else 0

    @property
    def is_a_turn(self) -> bool:
        """Whether it puts them out, or back in."""
        return bool(self.was and self.now and self.was.out != self.now.out)


class _Found(NamedTuple):
    kind: Kind
    places: Sequence[int]
    harm: int = 0


def moments_in(rules: Rules, folded: Folded, earlier_in_act: Sequence[Event]) -> Iterator[Moment]:
    """For a commit of play in a spectator's log.

    A choice or a roll can put a blow and the fall that it causes in two commits, so a fall looks back through its act.
    """
    commit = _Commit(rules, folded, earlier_in_act)
    yield from commit.long_odds()
    if folded.before.scene.started and rules.tally(folded.before.game) != rules.tally(folded.after.game):
        yield from commit.changes_of_fortune()


def with_each_blow_once(moments: Iterable[Moment]) -> list[Moment]:
    """A fall takes the place of an earlier moment whose blow it tells."""
    kept: list[Moment] = []
    latest_blows: dict[str, Moment] = {}
    for moment in moments:
        blow = latest_blows.get(moment.combatant)
        if moment.kind == "harm":
            latest_blows[moment.combatant] = moment
        elif moment.kind == "fall" and blow and any(event is blow.events[-1] for event in moment.events):
            kept.remove(latest_blows.pop(moment.combatant))
            moment = replace(moment, harm=max(moment.harm, blow.harm))
        kept.append(moment)
    return kept


def is_told(rules: Rules, event: Event, table: Table[Any]) -> bool:
    """Whether it is the game's own, and has a line in the story."""
    return type(event) in rules.events and bool(rules.tell(event, table.house.cast))


class _Commit:
    """An event's place counts from the earlier events of the act. The commit's own begin at `_start`."""

    def __init__(self, rules: Rules, folded: Folded, earlier_in_act: Sequence[Event]) -> None:
        self._rules, self._before, self._after = rules, folded.before, folded.after
        self._seq, self._actor = folded.commit.seq, asked_of(folded.commit.prompt).partition(":")[2]
        self._events, self._start = (*earlier_in_act, *folded.commit.events), len(earlier_in_act)

    def long_odds(self) -> Iterator[Moment]:
        for place in range(self._start, len(self._events)):
            attempt = next(iter(self._rules.luck([self._events[place]])), None)
            if attempt and attempt.passed and not attempt.turned and attempt.chance < LONG_ODDS:
                yield from self._moment(attempt.combatant, _Found("long_odds", [place]), attempt.chance)

    def changes_of_fortune(self) -> Iterator[Moment]:
        """One for each combatant at most, in the order in which they end."""
        found = {who: each for who, changes in self._changes().items() if (each := self._fortune_of(who, changes))}
        for who in sorted(found, key=lambda who: found[who].places[-1]):
            yield from self._moment(who, found[who])

    def _moment(self, who: str, found: _Found, chance: float = 1) -> list[Moment]:
        """Nothing, if the story has no line for it."""
        events = tuple(self._events[place] for place in dict.fromkeys(found.places) if self._is_told(place))
        round, after = self._rules.round(self._before.game), self._rules.tally(self._after.game)
        return [Moment(found.kind, who, self._seq, round, events, after, found.harm, chance)] if events else []

    def _changes(self) -> dict[str, list[_Change]]:
        changes: dict[str, list[_Change]] = {}
        table, was = self._before, self._rules.tally(self._before.game)
        for place in range(self._start, len(self._events)):
            table = evolve(self._rules, table, self._events[place], self._seq)
            now = self._rules.tally(table.game)
            for who in {**was, **now}:
                if now.get(who) != was.get(who):
                    changes.setdefault(who, []).append(_Change(place, was.get(who), now.get(who)))
            was = now
        return changes

    def _fortune_of(self, who: str, changes: Sequence[_Change]) -> _Found | None:
        first, was, now = changes[0].place, changes[0].was, changes[-1].now
        if was is None:
            return _Found("arrival", [first])
        if now is None:
            return None if was.out else _Found("departure", [changes[-1].place])
        if was.out != now.out:
            turn = max((change.place for change in changes if change.is_a_turn), default=first)
            if now.out:
                return self._fall(who, turn, {change.place: change.harm for change in changes if change.harm})
            return _Found("return", [*self._cause_of(who, first), first, turn])
        worst = max(changes, key=lambda change: change.harm)
        places = [*self._cause_of(who, worst.place), worst.place]
        is_a_price_paid = who == self._actor and not self._is_between_two(who, places[0])
        return _Found("harm", places, worst.harm) if worst.harm and not (was.out or is_a_price_paid) else None

    def _fall(self, who: str, place: int, harms: Mapping[int, int]) -> _Found:
        """With the worst blow, and the last thing done to them, which need not show in a tally."""
        worst = [max(harms, key=harms.__getitem__)] if harms else []
        last = next((each for each in range(place, -1, -1) if each in harms or self._is_done_to(who, each)), None)
        blows = sorted(worst if last is None or self._is_a_roll(last) else {*worst, last})
        cause = self._cause_of(who, blows[0]) if blows else []
        return _Found("fall", sorted([*cause, *blows, place]), max(harms.values(), default=0))

    def _is_done_to(self, who: str, place: int) -> bool:
        is_about_them = getattr(self._events[place], "combatant", None) == who
        return is_about_them and self._is_between_two(who, place) and self._is_told(place)

    def _cause_of(self, who: str, place: int) -> list[int]:
        """The last thing that passed between them and another, if it adds to what the event says itself."""
        earlier = reversed(range(self._start if place >= self._start else 0, place))
        cause = next((each for each in earlier if self._is_between_two(who, each) and self._is_told(each)), None)
        if cause is None:
            return []
        if not self._is_between_two(who, place):
            return [cause]
        is_another_blow = type(self._events[cause]) is type(self._events[place])
        has_the_same_two = self._named_by(cause) == self._named_by(place)
        return [cause] if has_the_same_two and not (is_another_blow or self._is_a_roll(cause)) else []

    def _is_between_two(self, who: str, place: int) -> bool:
        named = self._named_by(place)
        return who in named and len(named) > 1

    def _named_by(self, place: int) -> set[str]:
        names = self._after.house.names
        return {value for value in astuple(self._events[place]) if isinstance(value, str) and value in names}

    def _is_a_roll(self, place: int) -> bool:
        return any(self._rules.luck([self._events[place]]))

    def _is_told(self, place: int) -> bool:
        return is_told(self._rules, self._events[place], self._after)
