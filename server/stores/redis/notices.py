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
from tiltyard.server.stores.base import Heard, Notice

GRACE = 0.25
"""Seconds to wait for a writer's commits before reading them from the store."""

_decode = msgspec.msgpack.Decoder(list[Record]).decode


class Voice:
    """Signs a node's notices, so that it can ignore its own."""

    def __init__(self) -> None:
        self.change()

    def change(self) -> None:
        self.signature = secrets.token_hex(8).encode()

    def appended(self, head: str) -> bytes:
        return b"appended %s %s" % (self.signature, head.encode())

    def commits(self, records: Sequence[Record]) -> bytes:
        return b"commits %s %s" % (self.signature, msgspec.msgpack.encode(records))

    def came_or_went(self) -> bytes:
        return b"presence %s" % self.signature

    def deleted(self) -> bytes:
        return b"deleted %s" % self.signature


class Ear:
    def __init__(self, own: Voice, changed: Notice, came_or_went: Notice, heard: Heard) -> None:
        self._own, self._changed, self._came_or_went, self._heard = own, changed, came_or_went, heard
        self._awaited: dict[tuple[str, bytes], asyncio.TimerHandle] = {}

    def hear(self, encounter: str, message: bytes | None) -> None:
        """None stands for messages that may have been missed. What it does not know is a hint to read the store."""
        match message and message.split(b" ", 2):
            case [_, self._own.signature, *_]:
                pass
            case [b"presence", _]:
                self._came_or_went(encounter)
            case [b"appended", _, head]:
                key = encounter, head
                self._awaited[key] = asyncio.get_running_loop().call_later(GRACE, self._give_up, key)
            case [b"commits", _, packed]:
                self._take(encounter, packed)
            case _:
                self._came_or_went(encounter)
                self._changed(encounter)

    def close(self) -> None:
        for timer in self._awaited.values():
            timer.cancel()

    def _take(self, encounter: str, packed: bytes) -> None:
        try:
            records = _decode(packed)
        except UNREADABLE:
            return
        if records and (timer := self._awaited.pop((encounter, records[-1].hash.encode()), None)):
            timer.cancel()
            self._heard(encounter, records)

    def _give_up(self, key: tuple[str, bytes]) -> None:
        self._awaited.pop(key, None)
        self._changed(key[0])
