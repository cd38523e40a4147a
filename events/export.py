"""The log as a file: JSON Lines, a header and then a commit a line.

A commit's line is its stored public bytes with `hash` and `openings` added before the closing brace, so the bytes
that were hashed are read back as they are and never encoded again.
"""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial

import msgspec
from msgspec import Raw, Struct

from tiltyard.events.codec import UNREADABLE, decode_openings, encode
from tiltyard.events.commit import FORMAT, LogError, Record, hash_of, seal_of
from tiltyard.events.packed import PackedRecords

MAX_LINE = 2**24

_TRAILER = b',"hash":"'
_PREV = b',"prev":"'


class Header(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, tag_field="type", tag="tiltyard-log"):
    format: int = FORMAT
    encounter: str
    seat: str
    """Whose secrets the file holds."""
    commits: int
    head: str


class Log(Struct, frozen=True):
    header: Header
    records: Sequence[Record]


class _Version(Struct):
    type: str
    format: int


class _Numbered(Struct):
    seq: int


class _Trailer(Struct, forbid_unknown_fields=True):
    hash: str
    openings: Raw


def line_of(record: Record) -> bytes:
    return b'%b%b%b","openings":%b}' % (record.body[:-1], _TRAILER, record.hash.encode(), record.openings)


def log_lines(header: Header, records: Iterable[Record]) -> Iterator[bytes]:
    yield encode(header) + b"\n"
    for record in records:
        yield line_of(record) + b"\n"


def write_log(header: Header, records: Iterable[Record]) -> bytes:
    return b"".join(log_lines(header, records))


def read_line(line: bytes) -> Record:
    """Splits a commit's line into the hashed bytes and the rest. Raises one of `UNREADABLE`."""
    seq = msgspec.json.decode(line, type=_Numbered).seq
    # `prev` ends the public bytes. No earlier key has that name, and inside a string its quotes would be escaped.
    cut = line.find(_TRAILER, max(line.find(_PREV), 0))
    if cut < 0:
        raise msgspec.DecodeError("it has no hash, or an editor has reformatted it")
    trailer = msgspec.json.decode(b"{" + line[cut + 1 :], type=_Trailer)
    return Record(seq, trailer.hash, line[:cut] + b"}", bytes(trailer.openings))


def read_header(line: bytes) -> Header:
    try:
        version = msgspec.json.decode(line, type=_Version)
        if version.format > FORMAT:
            raise LogError(f"Line 1: the log is in format {version.format}, newer than {FORMAT}. Upgrade Tiltyard.")
        return msgspec.json.decode(line, type=Header)
    except UNREADABLE as error:
        raise LogError(f"Line 1 is not the header of a Tiltyard log: {error}") from None


def read_log(data: str | bytes) -> Log:
    return read_log_file(io.BufferedReader(io.BytesIO(data.encode() if isinstance(data, str) else data)))


def read_log_file(file: io.BufferedReader) -> Log:
    """Reads an export a line at a time, and checks its order and length. Hashes and seals are the audit's to check."""
    lines = _lines_in(file)
    last, first_line = next(lines, (0, b""))
    if not first_line:
        raise LogError("The file is empty.")
    header, records = read_header(first_line), PackedRecords()
    for due, (last, line) in enumerate(lines, 1):
        try:
            record = read_line(line) if _is_utf8(line) else _read_windows_line(line)
        except UNREADABLE as error:
            raise LogError(f"Line {last} is not a whole commit: {error}", due) from None
        if record.seq != due:
            raise LogError(f"Line {last} holds commit {record.seq} where {due} is due: it is missing or moved.", due)
        records.extend([record])
    if len(records) != header.commits or not records:
        cause = "it was cut off" if len(records) < header.commits else "the header is wrong"
        raise LogError(
            f"Line {last} ends the log at commit {len(records)}, of {header.commits} in the header: {cause}.",
            max(min(len(records), header.commits), 0) + 1,
        )
    return Log(header, records)


def _lines_in(file: io.BufferedReader) -> Iterator[tuple[int, bytes]]:
    """Each line with its number, as UTF-8, less blank lines and code fences. Bytes that are not UTF-8 are kept."""
    encoding = json.detect_encoding(file.peek(4))
    try:
        with io.TextIOWrapper(file, encoding, errors="surrogateescape") as text:
            for number, line in enumerate(iter(partial(text.readline, MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    raise LogError(f"Line {number} is over {MAX_LINE // 2**20} MB long, which no line of a log is.")
                if (bare := line.strip().lstrip("\ufeff")) and not bare.startswith("```"):
                    yield number, bare.encode(errors="surrogateescape")
    except UnicodeError:
        raise LogError(f"The file starts as {encoding.upper()} text, and is cut off or damaged further on.") from None


def _is_utf8(line: bytes) -> bool:
    with suppress(UnicodeDecodeError):
        line.decode()
        return True
    return False


def _read_windows_line(line: bytes) -> Record:
    """Nothing is guessed here: the line is taken as Windows-1252 only if its hash and seals then hold."""
    with suppress(*UNREADABLE):
        record = read_line(line.decode("cp1252").encode())
        openings = decode_openings(record.openings)
        if hash_of(record.body) == record.hash and all(seal_of(o.salt, o.value) == o.seal for o in openings):
            return record
    raise msgspec.DecodeError("it is damaged, or the file is in another code page. If so, save it as UTF-8.")
