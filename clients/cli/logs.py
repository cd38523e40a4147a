"""What the commands that read a log share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tiltyard.clients.cli.console import BadInput
from tiltyard.clients.cli.inputs import input_file
from tiltyard.clients.cli.output import Output
from tiltyard.domain.audit.chain import latest_state
from tiltyard.domain.audit.history import History
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.journal import FOLD_FAULTS
from tiltyard.domain.engine.projection.gate import Projection
from tiltyard.domain.engine.projection.history import disputes_of, first_played_as, undoing_of, with_words_of
from tiltyard.events.commit import LogError
from tiltyard.events.export import Log, read_log_file

RUN_MARK = "run-"
"""Starts the id of the last command in a log that `tiltyard run` made."""


def open_history(path: str) -> tuple[History, Table[Any]]:
    """The log, with its chain checked, and the state after its last commit."""
    with input_file(path) as file:
        history = History(read_log_file(file))
        return history, latest_state(history)


def log_to_replace(output: Output) -> Log | None:
    """The log that writing would replace, if there is one. Any other kind of file is refused."""
    if not output.is_taken:
        return None
    try:
        with Path(output.path).open("rb") as file:
            return read_log_file(file)
    except LogError as error:
        raise output.refusal("holds a damaged log" if error.seq else "holds something that is not a log") from None


def run_mark(history: History) -> str:
    """Which `tiltyard run` command made the log, or "" if none did, or if people have played on since."""
    last = history.rules.codec.read(history.records[-1])
    return last.id if last.id.startswith(RUN_MARK) else ""


@contextmanager
def refusing_untellable(path: str) -> Iterator[None]:
    """An edited log may replay, and still hold what cannot be put into words, such as the seventh face of a d6."""
    try:
        yield
    except FOLD_FAULTS as error:
        raise BadInput(f"{path} holds an event that cannot be told ({error!r}). Try `tiltyard verify`.") from None


def require_commit(latest: Table[Any], seq: int) -> None:
    if not 1 <= seq <= latest.seq:
        raise BadInput(f"There is no commit {seq}: the log has 1 to {latest.seq}.")


def story_lines(history: History, latest: Table[Any], seat: str) -> Iterator[str]:
    width = len(str(latest.seq)) + 1
    disputed = {dispute.commit for dispute in latest.house.disputes.values()} | {*latest.house.repeats.values()}
    projection = Projection(history.rules, latest, seat)
    for commit in history.commits():
        entry = projection.entry(commit)
        if (first := first_played_as(commit, history.commit)) is not commit:
            entry = with_words_of(projection.entry(first), entry)
        lines = [line.text for line in entry.story]
        if lines and not entry.aside and (undone := undoing_of(latest, commit.seq)):
            lines.append(f"({undone})")
        if commit.seq in disputed:
            lines += [f"({dispute})" for dispute in disputes_of(latest, commit.seq)]
        for place, line in enumerate(lines):
            number = f"#{commit.seq}" if place == 0 else ""
            yield f"{number:>{width}}  {line}"
    yield from history.rules.key
