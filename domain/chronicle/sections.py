"""Lines that the same seats may read, packed so that a search which finds none of them unpacks little."""

import zlib
from collections.abc import Sequence
from typing import Self

import msgspec
from msgspec import Struct

from tiltyard.domain.chronicle.lines import DISPUTE, RULING, Line, plain, tag

_encode = msgspec.msgpack.Encoder().encode
_decode_lines = msgspec.msgpack.Decoder(list[Line]).decode


class Query(Struct, frozen=True):
    words: tuple[str, ...]
    """Each must be a part of a line's plain words."""
    tags: tuple[str, ...]
    """A line must have one of them, if there are any."""
    character: str

    @classmethod
    def of(cls, words: str = "", character: str = "", kinds: Sequence[str] = ()) -> Self:
        # Punctuation alone is in no line's plain words, and so finds nothing.
        wanted = plain(words).split() or words.split()
        tags = [tag(kind, character) for kind in kinds or ([""] if character else [])]
        return cls(tuple(sorted(set(wanted), key=len, reverse=True)), tuple(tags), character)

    def matches(self, words: str, tags: str) -> bool:
        has_tag = not self.tags or any(each in tags for each in self.tags)
        return has_tag and all(each in words for each in self.words)


class Section(Struct, frozen=True, array_like=True):
    readers: tuple[str, ...]
    is_register: bool
    """It holds rulings and disputes, which are few, and are read whole."""
    kinds: tuple[str, ...]
    summary: bytes
    """Compressed, a row for each set of tags: those, a tab, and then each different line's words with a tab between."""
    packed_lines: bytes

    @classmethod
    def of(cls, readers: tuple[str, ...], lines: Sequence[Line]) -> Self:
        by_tags: dict[str, dict[str, None]] = {}
        for line in lines:
            by_tags.setdefault(line.tags, {})[line.words] = None
        summary = "\n".join("\t".join((tags, *words)) for tags, words in by_tags.items())
        kinds = tuple(sorted({kind for line in lines for kind in line.kinds}))
        packed = zlib.compress(summary.encode()), zlib.compress(_encode(lines), 3)
        return cls(readers, is_for_register(lines[0]), kinds, *packed)

    def lines(self) -> list[Line]:
        return _decode_lines(zlib.decompress(self.packed_lines))

    def find(self, query: Query) -> list[Line]:
        if not self._has_a_hit(query):
            return []
        lines = self.lines()
        for word in query.words:
            lines = [line for line in lines if word in line.words]
        return [line for line in lines if query.matches(line.words, line.tags)] if query.tags else lines

    def _has_a_hit(self, query: Query) -> bool:
        summary = zlib.decompress(self.summary).decode()
        if not all(word in summary for word in query.words):
            return False
        for row in summary.split("\n"):
            tags, _, words = row.partition("\t")
            if query.matches(words, tags) and _any_has_all(words.split("\t"), query.words):
                return True
        return False


def _any_has_all(texts: list[str], words: Sequence[str]) -> bool:
    for word in words:
        texts = [text for text in texts if word in text]
    return bool(texts)


def is_for_register(line: Line) -> bool:
    return RULING in line.kinds or DISPUTE in line.kinds
