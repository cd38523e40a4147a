"""What one check of a log found."""

from typing import Literal

from msgspec import Struct

Status = Literal["ok", "failed", "sealed"]


class Finding(Struct, frozen=True):
    status: Status
    reason: str = ""
    seq: int | None = None
    """The first bad commit."""


OK = Finding("ok")


def failed(seq: int, reason: str) -> Finding:
    return Finding("failed", reason, seq)


class Skipped:
    """The commits that a check could not be made on, by the reason."""

    def __init__(self) -> None:
        self._spans: dict[str, tuple[int, int, int]] = {}
        """How many commits, the first and the last."""

    def add(self, reason: str, seq: int) -> None:
        count, first, last = self._spans.get(reason, (0, seq, 0))
        self._spans[reason] = count + (seq != last), first, seq

    def finding(self) -> Finding:
        """`OK`, or else `sealed` with each reason and the commits that it applies to."""
        parts = [f"{reason} ({_span(*span)})" for reason, span in self._spans.items()]
        return Finding("sealed", f"Not checked: {'; '.join(parts)}.") if parts else OK


def _span(count: int, first: int, last: int) -> str:
    return f"commit {first}" if count == 1 else f"{count} commits from {first} to {last}"
