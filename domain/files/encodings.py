"""From bytes to text. Only Unicode says what it is, so any other encoding is a guess that the user must be shown."""

import re
from itertools import islice
from typing import NamedTuple

import chardet

from tiltyard.domain.engine.core.refusal import Refusal

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_CODE_PAGES = {
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1252": "Windows-1252 (Western)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
    "gb18030": "GB 18030 (Chinese)",
    "big5hkscs": "Big5 (Chinese)",
}
_WEIGHTS = {"cp1252": 1.8, "cp1257": 0.6}
"""One accented name fits several code pages about as well, and the Western one is by far the commonest."""
_WORD_BEYOND_ASCII = re.compile(rb"(?<![\x40-\x7e])[\x40-\x7e]*+[\x80-\xff][\x40-\xff]*+")
_MOST_WORDS = 5000
_NOT_TEXT = "This is not a text file, or its encoding cannot be told. Save it as UTF-8."


class Decoded(NamedTuple):
    text: str
    assumed: str
    """A sentence for the user, or empty for Unicode."""


def decoded(data: bytes) -> Decoded:
    """Raises `Refusal`."""
    words = _words_beyond_ascii(data)
    # Given a whole sheet, chardet judges by the English of its fields and misreads the few names. So it gets only the
    # words beyond ASCII, unless there are zero bytes, by which it tells UTF-16 and UTF-32.
    evidence = data if b"\0" in data else b" ".join(words)
    guesses = chardet.detect_all(
        evidence,
        ignore_threshold=True,
        include_encodings=(*_UNICODE, *_CODE_PAGES),
        no_match_encoding=None,
        compat_names=False,
    )
    likeliest = max(guesses, key=lambda guess: guess["confidence"] * _WEIGHTS.get(str(guess["encoding"]), 1))
    encoding = likeliest["encoding"]
    if encoding is None:
        raise Refusal("bad_file", _NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        problem = f"Byte {error.start + 1} is not {_CODE_PAGES.get(encoding, encoding.upper())} like the rest."
        raise Refusal("bad_file", f"{problem} Save the file as UTF-8.") from None
    if "\0" in text:
        raise Refusal("bad_file", _NOT_TEXT)
    if encoding in _UNICODE:
        return Decoded(text, "")
    samples = ", ".join(repr(word.decode(encoding, "replace")[:30]) for word in list(dict.fromkeys(words))[:5])
    return Decoded(
        text,
        f"This is not Unicode, and is read as {_CODE_PAGES[encoding]}, which gives {samples}. "
        "If that is wrong, save the file as UTF-8.",
    )


def _words_beyond_ascii(data: bytes) -> list[bytes]:
    lines = (line for line in data.splitlines() if not line.isascii())
    return list(islice((word[0] for line in lines for word in _WORD_BEYOND_ASCII.finditer(line)), _MOST_WORDS))
