"""The ways that people type one word or number."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from anyascii import anyascii

_MAX_WORD = 300
_TRUTHS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0"), False),
}
# "1.000" is left out, since it is a thousand in some countries.
_WHOLE = re.compile(r"([+-]?) ?(\d{1,18})(?:[.,]0{1,2})?")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d{1,9})?[eE]\+?0?\d")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_UNJOINED = str.maketrans({"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "þ": "th", "ł": "l", "'": "", "’": ""})
_ITEM = re.compile(r"(?:[^,;|\n(\[]++|\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\[[^\[\]]*+\]|[(\[])++")
_MAX_LIST = 4000
_MINUS = str.maketrans("−–", "--")


def words_of(text: str) -> list[str]:
    """In lower case and without accents. Letters of other scripts stay, so that two such words never read as one."""
    plain = unicodedata.normalize("NFKD", text).lower().translate(_UNJOINED)
    return re.findall(r"[^\W_]+", "".join(char for char in plain if not unicodedata.combining(char)))


def latin_words(text: str) -> list[str]:
    """`words_of`, with those in other scripts written in the letters a to z."""
    words = []
    for part in text.split():
        plain = words_of(part)
        words += plain if all(word.isascii() for word in plain) else words_of(anyascii(part))
    return words


def key_of(text: str) -> str:
    """`Ranged (Light)`, `Ranged: Light` and `RangedLight` are all `ranged_light`."""
    return "_".join(words_of(_CAMEL_HUMP.sub(" ", text)))


def latin_key(text: str) -> str:
    """`key_of`, in the letters that a sheet's keys may have."""
    return "_".join(latin_words(_CAMEL_HUMP.sub(" ", text)))


def squashed(text: str) -> str:
    """What is left when case, spaces and punctuation do not count, for matching against known words."""
    return _squashed(text[:_MAX_WORD])


@lru_cache(maxsize=4096)
def _squashed(text: str) -> str:
    return "".join(words_of(text)).replace("defence", "defense").replace("armour", "armor").replace("grey", "gray")


def by_spelling(known: Iterable[str]) -> dict[str, str]:
    return {squashed(word): word for word in known}


def spelled_alike(names: Iterable[str]) -> list[str]:
    """Names that differ only in case, spacing, a last period or how a letter is stored all become the first of them."""
    first: dict[str, str] = {}
    return [
        first.setdefault(unicodedata.normalize("NFKC", plain_text(name)).casefold().removesuffix("."), name)
        for name in names
    ]


def says_nothing(cell: str) -> bool:
    """Whether this is one of the ways that people write "none"."""
    return cell.lower() in ("", "-", "--", "–", "—", "n/a", "none")


def whole_number(value: object, signed: bool = True) -> int | None:
    """Of 3, 3.0 or " 3 ". "+3" counts only if `signed`, since a plus can mean that it adds to something."""
    if isinstance(value, int) and not isinstance(value, bool):
        return value
    if isinstance(value, float):
        return int(value) if value.is_integer() else None
    if isinstance(value, str) and (match := _WHOLE.fullmatch(plain_text(value))) and (signed or match[1] != "+"):
        return int(match[1] + match[2])
    if isinstance(value, str) and _SCIENTIFIC.fullmatch(value):
        return whole_number(float(value.replace(",", ".")))
    return None


def truth(value: object) -> bool | None:
    return _TRUTHS.get(str(value).strip().lower()) if isinstance(value, str | int) else None


def items_in(text: str) -> list[str]:
    """A list written in one line or cell. A separator within brackets belongs to its item."""
    found = _ITEM.findall(text) if len(text) <= _MAX_LIST else [text]
    return [item for item in map(str.strip, found) if not says_nothing(item)]


def plain_text(text: str) -> str:
    """With single plain spaces, and none at the ends."""
    return " ".join(text.translate(_MINUS).split())
