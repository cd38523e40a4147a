"""What nodes tell each other on an encounter's channel: `KIND SIGNATURE DETAIL`.

The script that appends says only that it has. The writer follows with the commits themselves, so that no other node has
to read them. That waits for the script's answer, since Redis can pass a message on before its disk has the write.
"""

import asyncio
import secrets
from collections.abc import Sequence

import msgspec

from tiltyard.events.codec import UNREADABLE
from tiltyard.events.commit import Record
from tiltyard.server.stores.base import OnChange, OnCommits

GRACE = 0.25
"""Seconds to wait for a writer's commits before reading them from the store."""

_decode = msgspec.msgpack.Decoder(list[Record]).decode


class Notices:
    """Makes one node's notices, and signs them, so that the node can ignore its own."""

    def __init__(self) -> None:
        self.change_signature()

    def change_signature(self) -> None:
        self.signature = secrets.token_hex(8).encode()

    def appended(self, head: str) -> bytes:
        return b"appended %s %s" % (self.signature, head.encode())

    def commits(self, records: Sequence[Record]) -> bytes:
        return b"commits %s %s" % (self.signature, msgspec.msgpack.encode(records))

    def presence(self) -> bytes:
        return b"presence %s" % self.signature

    def deleted(self) -> bytes:
        return b"deleted %s" % self.signature


class NoticeReader:
    def __init__(self, own: Notices, on_change: OnChange, on_presence: OnChange, on_commits: OnCommits) -> None:
        self._own, self._on_change, self._on_presence, self._on_commits = own, on_change, on_presence, on_commits
        self._awaited: dict[tuple[str, bytes], asyncio.TimerHandle] = {}

    def on_message(self, encounter: str, message: bytes | None) -> None:
        """None means that messages may have been missed. That, or an unknown one, is a hint to read the store."""
        match message and message.split(b" ", 2):
            case [_, self._own.signature, *_]:
                pass
            case [b"presence", _]:
                self._on_presence(encounter)
            case [b"appended", _, head]:
                key = encounter, head
                self._awaited[key] = asyncio.get_running_loop().call_later(GRACE, self._give_up, key)
            case [b"commits", _, packed]:
                self._pass_on_commits(encounter, packed)
            case _:
                self._on_presence(encounter)
                self._on_change(encounter)

    def close(self) -> None:
        for timer in self._awaited.values():
            timer.cancel()

    def _pass_on_commits(self, encounter: str, packed: bytes) -> None:
        try:
            records = _decode(packed)
        except UNREADABLE:
            return
        if records and (timer := self._awaited.pop((encounter, records[-1].hash.encode()), None)):
            timer.cancel()
            self._on_commits(encounter, records)

    def _give_up(self, key: tuple[str, bytes]) -> None:
        self._awaited.pop(key, None)
        self._on_change(key[0])
