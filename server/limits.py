"""How much the server takes from one client. Each limit stands well above real use."""

import re
from time import monotonic

from msgspec import Struct

MAX_NESTING = 32
SMALL_FRAME = 256 * 1024
"""Bytes in a message from anyone but a GM or the host, who send whole encounters and files."""
MAX_PUNCTUATION = SMALL_FRAME
"""Commas, quotes and opening brackets in a GM's larger message. They are what it costs to read, and files have none."""
TIME_SHARE = 0.25
"""How much of the node's time one connection may take, after its first half second."""
ORDINARY_COMMAND = 0.05
"""An accepted command that took fewer seconds is not counted in that share: they were mostly a wait for the disk."""

_STRINGS = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))
_SQUARE = bytes.maketrans(b"{}", b"[]")
_TOO_DEEP = b"[" * (MAX_NESTING + 1)


class Limits(Struct, frozen=True, kw_only=True):
    frame: int = 4 * 2**20
    """Bytes in one message from a GM or the host."""
    rate: float = 50
    """Commands a second from a seat, and other messages a second on a connection. 0 is no limit."""
    connections: int = 20_000
    join_within: float = 10
    """Seconds for a connection to show a token or the host key."""
    backlog: int = 2 * 2**20
    """Bytes that may wait for a client that does not read."""
    idle: float = 60
    """Seconds that an encounter with nobody at it stays in memory."""


class TokenBucket:
    """It holds two seconds' worth. With a rate of 0 it sets no limit."""

    __slots__ = ("_left", "_rate", "_refilled_at")

    def __init__(self, rate: float) -> None:
        self._rate, self._left, self._refilled_at = rate, max(2 * rate, 1), monotonic()

    def take(self) -> float:
        """Takes one token and returns 0, or returns the seconds until there is one."""
        if not self._rate:
            return 0
        self._refill()
        if self._left < 1:
            return (1 - self._left) / self._rate
        self._left -= 1
        return 0

    def overdraw(self, used: float) -> float:
        """Takes what is used already, even below zero. Returns the seconds until it is back at zero: one at most."""
        if not self._rate:
            return 0
        self._refill()
        self._left = max(self._left - used, -self._rate)
        return max(-self._left / self._rate, 0)

    def _refill(self) -> None:
        now = monotonic()
        self._left = min(self._left + (now - self._refilled_at) * self._rate, max(2 * self._rate, 1))
        self._refilled_at = now


def too_costly_to_parse(frame: bytes) -> bool:
    return sum(map(frame.count, b',"[{')) > MAX_PUNCTUATION


def too_deep(frame: bytes) -> bool:
    if frame.count(b"[") + frame.count(b"{") <= MAX_NESTING:
        return False
    brackets = _STRINGS.sub(b"", frame).translate(_SQUARE, _NOT_BRACKETS)
    # Each pass takes away the innermost level.
    for _ in range(MAX_NESTING):
        if _TOO_DEEP in brackets:
            return True
        if len(outer := brackets.replace(b"[]", b"")) == len(brackets):
            return False
        brackets = outer
    return b"[]" in brackets
