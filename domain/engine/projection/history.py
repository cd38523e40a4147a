"""What has become of a commit since it was played: challenges, verdicts, its undoing and its repeats."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.evolve import repeated_by
from tiltyard.domain.engine.core.ruleset import Names, Rules
from tiltyard.domain.engine.core.state import Dispute, Table
from tiltyard.domain.engine.projection.shown import Entry
from tiltyard.domain.engine.projection.story import Line, seat_name, story, verdict_words
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit
from tiltyard.events.corrections import NotKept, PlayedAgain
from tiltyard.events.table import Said

T = Table[Any]


def _disputes_about(table: T, seq: int) -> dict[int, Dispute]:
    """Those against the commit, or against the one that it repeats."""
    disputes = table.house.disputes.items()
    return {at: each for at, each in disputes if each.commit and seq in (each.commit, table.standing(each.commit))}


def disputes_of(table: T, seq: int) -> list[str]:
    """Who has challenged the commit, and how each challenge was settled."""
    return [_dispute(at, dispute, table.house.cast) for at, dispute in _disputes_about(table, seq).items()]


def _dispute(at: int, dispute: Dispute, names: Names) -> str:
    verdict = dispute.verdict and verdict_words(dispute.verdict, dispute.without_ruling)
    settled = f"in #{dispute.verdict_at} {verdict}" if verdict else "no verdict yet"
    return f"Challenged by {seat_name(dispute.seat, names)} in #{at}; {settled}."


def undoing_of(table: T, seq: int) -> str:
    undone = table.scene.undoing_of(seq)
    if undone is None:
        return ""
    return "This was taken back." if undone.taken_back else f"This was undone in #{undone.by}."


def commits_remarking_on(table: T, seq: int) -> list[int]:
    """Those whose words are a complaint about the commit, or the reason for a verdict or for its undoing."""
    undone = table.scene.undoing_of(seq)
    return sorted({*commits_disputing(table, seq), *([undone.by] if undone else [])})


def commits_disputing(table: T, seq: int) -> set[int]:
    """The challenges of the commit and their verdicts. For a challenge, its own verdict."""
    about, own = _disputes_about(table, seq), table.house.disputes.get(seq)
    verdicts = {dispute.verdict_at for dispute in (*about.values(), own) if dispute and dispute.verdict_at}
    return {*about, *verdicts}


def remarks_in(rules: Rules, commits: Iterable[Commit[Event]], names: Names) -> list[str]:
    """The caller must mask the commits first."""
    said = [(commit.seq, event) for commit in commits for event in commit.events if type(event) is Said]
    return [f"#{seq} {line.text}" for seq, event in said for line in story(rules, [event], names)]


def first_played_as(commit: Commit[Event], read: Callable[[int], Commit[Event]]) -> Commit[Event]:
    """The commit itself, or for a repeat the one that a person sent. Only that one holds their words."""
    while earlier := repeated_by(commit):
        commit = read(earlier)
    return commit


def with_words_of(first: Entry, repeat: Entry) -> Entry:
    """A repeat as it reads with the words of its first playing. Both must be the same viewer's entries."""
    kinds = {type(event) for event in repeat.events}
    if PlayedAgain not in kinds or NotKept in kinds or not repeat.story:
        return repeat
    said = [line for line in first.story if type(first.events[line.event]) is Said]
    events = (*repeat.events, *[first.events[line.event] for line in said])
    lines = [Line(place, line.text) for place, line in enumerate(said, len(repeat.events))]
    return replace(repeat, events=events, story=(*repeat.story, *lines))
