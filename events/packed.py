"""A long log's commits, held compressed. They can be read many times and in any order, in far less memory."""

import zlib
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import overload

import msgspec

from tiltyard.events.commit import Record

PAGE_BYTES = 2**18

_encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Record]).decode


class PackedRecords(Sequence[Record]):
    def __init__(self, records: Iterable[Record] = ()) -> None:
        self._pages: list[bytes] = []
        self._starts = [0]
        """The index of each page's first record, and last of all the tail's."""
        self._tail: list[Record] = []
        self._tail_bytes = 0
        self._unpacked: tuple[int, list[Record]] = (-1, [])
        """The page that was last looked into, and its records."""
        self.extend(records)

    def extend(self, records: Iterable[Record]) -> None:
        for record in records:
            self._tail.append(record)
            self._tail_bytes += len(record.body) + len(record.openings)
            if self._tail_bytes >= PAGE_BYTES:
                self._pages.append(zlib.compress(_encode(self._tail), level=1))
                self._starts.append(len(self))
                self._tail, self._tail_bytes = [], 0

    def __len__(self) -> int:
        return self._starts[-1] + len(self._tail)

    def __iter__(self) -> Iterator[Record]:
        for page in self._pages:
            yield from _decode(zlib.decompress(page))
        yield from self._tail

    @overload
    def __getitem__(self, index: int) -> Record: ...
    @overload
    def __getitem__(self, index: slice) -> list[Record]: ...
    def __getitem__(self, index: int | slice) -> Record | list[Record]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        number = bisect_right(self._starts, index) - 1
        return self._page(number)[index - self._starts[number]]

    def _page(self, number: int) -> list[Record]:
        if number == len(self._pages):
            return self._tail
        if self._unpacked[0] != number:
            self._unpacked = number, _decode(zlib.decompress(self._pages[number]))
        return self._unpacked[1]
