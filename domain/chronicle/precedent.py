"""The earlier rulings that are most like a dispute in hand."""

from collections import Counter
from math import log

from tiltyard.domain.chronicle.chapter import Chapter
from tiltyard.domain.chronicle.found import Ruling
from tiltyard.domain.chronicle.lines import plain

OFFERED = 3
_MOST_WORDS = 40
_SHORTEST_WORD = 4
"""Shorter ones are mostly those that every sentence has."""
_STEM = 5
"""Only so many letters of a word are looked for, so that "covered" finds "cover"."""


class Precedents:
    """Takes a campaign's chapters, newest first. A shared word counts for more the fewer rulings have it."""

    def __init__(self, like: str) -> None:
        stems = [word[:_STEM] for word in plain(like).split() if len(word) >= _SHORTEST_WORD]
        self._stems = list(dict.fromkeys(stems))[:_MOST_WORDS]
        self._rulings_with: Counter[str] = Counter()
        self._rulings = 0
        self._candidates: dict[tuple[str, ...], list[Ruling]] = {}
        """By the stems that they share with the dispute, the first few that differ."""

    def read(self, chapter: Chapter) -> None:
        for ruling, words, _ in chapter.register():
            # One tap gives its reason again, for everyone to read.
            if ruling.undone or ruling.hidden or not ruling.reason:
                continue
            shared = tuple([stem for stem in self._stems if stem in words])
            self._rulings += 1
            self._rulings_with.update(shared)
            is_verdict = bool(ruling.challenge)
            if shared or is_verdict:
                alike = self._candidates.setdefault(shared, [])
                if len(alike) < OFFERED and all(each.reason != ruling.reason for each in alike):
                    alike.append(ruling)

    def best(self) -> list[Ruling]:
        """With no word in common, the latest verdicts."""
        by_reason: dict[str | None, Ruling] = {}
        for shared in sorted(self._candidates, key=self._likeness, reverse=True):
            for ruling in self._candidates[shared] if shared or not by_reason else ():
                by_reason.setdefault(ruling.reason, ruling)
        return list(by_reason.values())[:OFFERED]

    def _likeness(self, shared: tuple[str, ...]) -> float:
        return sum(log(1 + self._rulings / self._rulings_with[stem]) for stem in shared)
