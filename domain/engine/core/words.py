"""Numbers, times, keys and lists in words."""

from collections.abc import Sequence


def count(number: int, thing: str, things: str = "") -> str:
    return f"{number} {thing if number == 1 else things or thing + 's'}"


_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"), (1, "second"))


def duration(seconds: int) -> str:
    size, unit = next((size, unit) for size, unit in _UNITS if not seconds % size)
    return count(seconds // size, unit)


def rough_duration(milliseconds: int) -> str:
    """Rounded, in the largest unit of which it holds at least two."""
    seconds = milliseconds / 1000
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= 2 * size), _UNITS[-1])
    return count(max(round(seconds / size), 1), unit)


def title(key: str) -> str:
    """A skill or any other key, as the table says it."""
    return key.replace("_", " ").title()


def listed(parts: Sequence[str]) -> str:
    """As "a, b and c"."""
    return " and ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))
