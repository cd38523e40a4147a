"""One encounter's part of the chronicle, as one viewer may read it."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from msgspec import Struct

from tiltyard.domain.chronicle.found import Hit, Person, Ruling
from tiltyard.domain.chronicle.lines import RULING, Line
from tiltyard.domain.chronicle.sections import Query, Section
from tiltyard.domain.engine.core.state import Undone

Standing = dict[str, dict[str, str]]
"""A rule set's `Holdings`, as they are stored."""


class Stay(Struct, frozen=True, array_like=True):
    """A player's character in one encounter."""

    commit: int
    time: int
    came_with: Standing
    left_with: Standing | None
    """None for one who was taken out of it."""


class Chapter(Struct, frozen=True):
    """It holds nothing that its viewer may not read."""

    encounter: str
    stretches: list[list[Section]]
    """Each covers the commits that follow those of the one before."""
    people: list[Person]
    stays: dict[str, Stay]
    undone: tuple[Undone, ...]
    verdicts: tuple[int, ...]
    """The commits whose verdicts stand."""

    def kinds(self) -> set[str]:
        return {kind for stretch in self.stretches for section in stretch for kind in section.kinds}

    def hits(self, query: Query, before: int) -> Iterator[list[Hit]]:
        """Each commit's hits, the newest commit first. An empty list after each stretch lets the caller pause."""
        for stretch in reversed(self.stretches) if self._knows(query.character) else ():
            found = [line for section in stretch for line in section.find(query) if line.commit < before]
            for lines in _by_commit(found):
                yield [self._hit(line) for line in lines]
            yield []

    def rulings(self, query: Query, before: int) -> Iterator[list[Ruling]]:
        """As `hits`. A word may be in a ruling, in its reason, or in the challenge that it answers."""
        for ruling, words, tags in self.register() if self._knows(query.character) else ():
            if ruling.commit < before and query.matches(words, tags):
                yield [ruling]
        yield []

    def register(self) -> Iterator[tuple[Ruling, str, str]]:
        """Each ruling with its plain words and its tags, newest first. One that a replay repeated is listed once."""
        sections = [section for stretch in self.stretches for section in stretch if section.is_register]
        commits = {lines[0].commit: lines for lines in _by_commit([line for each in sections for line in each.lines()])}
        repeated_in = {lines[0].repeats: commit for commit, lines in reversed(commits.items()) if lines[0].repeats}
        for commit, lines in commits.items():
            first = lines[0]
            if RULING not in first.kinds or first.repeats in commits:
                continue
            latest = commit
            while latest in repeated_in:
                latest = repeated_in[latest]
            challenge = commits.get(first.challenge, [])
            is_reopened = bool(first.challenge) and commit not in self.verdicts
            ruling = Ruling(
                self.encounter,
                commit,
                first.time,
                [line.text for part in ("", "procedure") for line in lines if line.part == part] or [first.text],
                next((line.reason for line in lines if line.part == "reason"), None),
                [line.text for line in challenge],
                is_reopened or self._is_undone(commits[latest][0]),
                first.hidden,
            )
            told = (*lines, *challenge)
            yield ruling, " ".join([line.words for line in told]), "".join([line.tags for line in told])

    def _knows(self, character: str) -> bool:
        """A value that happens to spell a hidden combatant's id must not tell that there is one."""
        return not character or any(person.id == character for person in self.people)

    def _hit(self, line: Line) -> Hit:
        return Hit(self.encounter, line.commit, line.text, line.time, line.kinds, self._is_undone(line), line.hidden)

    def _is_undone(self, line: Line) -> bool:
        """Going back leaves talk and challenges alone."""
        return not line.aside and any(each.after < line.commit < each.by for each in self.undone)


def _by_commit(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """The newest commit first, and each commit's lines in the order of its story."""
    ordered = sorted(lines, key=lambda line: (-line.commit, line.number))
    return (list(same) for _, same in groupby(ordered, attrgetter("commit")))
