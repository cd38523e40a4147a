"""The ways that people type one word or number."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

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
_MINUS = str.maketrans("−–", "--")


def words_of(text: str) -> list[str]:
    """In lower case and without accents. Letters of other scripts stay, so that two such words never read as one."""
    plain = unicodedata.normalize("NFKD", text).lower().translate(_UNJOINED)
    return re.findall(r"[^\W_]+", "".join(char for char in plain if not unicodedata.combining(char)))


def parted_at_capitals(text: str) -> str:
    """`RangedLight` is `Ranged Light`."""
    return _CAMEL_HUMP.sub(" ", text)


def key_of(text: str) -> str:
    """`Ranged (Light)`, `Ranged: Light` and `RangedLight` are all `ranged_light`."""
    return "_".join(words_of(parted_at_capitals(text)))


def squashed(text: str) -> str:
    """What is left when case, spaces and punctuation do not count, for matching against known words."""
    return _squashed(text[:_MAX_WORD])


@lru_cache(maxsize=4096)
def _squashed(text: str) -> str:
    return "".join(words_of(text)).replace("defence", "defense").replace("armour", "armor").replace("grey", "gray")


def by_spelling(known: Iterable[str]) -> dict[str, str]:
    return {squashed(word): word for word in known}


def spelled_alike(names: Iterable[str]) -> list[str]:
    """Names that read alike all become the first of them."""
    first: dict[str, str] = {}
    return [first.setdefault(as_it_reads(name), name) for name in names]


def as_it_reads(name: str) -> str:
    """The same for names that differ only in case, spacing, a last period or how a letter is stored."""
    return unicodedata.normalize("NFKC", plain_text(name)).casefold().removesuffix(".")


def whole_number(value: object, signed: bool = True) -> int | None:
    """Reads 3, 3.0 or " 3 ". "+3" counts only if `signed`, since a plus can mean that it adds to something."""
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


def plain_text(text: str) -> str:
    """With single plain spaces, and none at the ends."""
    return " ".join(text.translate(_MINUS).split())
