"""How people fill in a cell or a line of text."""

import re

_ITEM = re.compile(r"(?:[^,;|\n(\[]++|\([^()]*+(?:\([^()]*+\)[^()]*+)*+\)|\[[^\[\]]*+\]|[(\[])++")
_MAX_LIST = 4000


def says_nothing(cell: str) -> bool:
    """Whether this is one of the ways that people write "none"."""
    return cell.lower() in ("", "-", "--", "–", "—", "n/a", "none")


def items_in(text: str) -> list[str]:
    """A list written in one line or cell. A separator within brackets belongs to its item."""
    found = _ITEM.findall(text) if len(text) <= _MAX_LIST else [text]
    return [item for item in map(str.strip, found) if not says_nothing(item)]
