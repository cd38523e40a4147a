"""Changes to a sheet's lists. Each names only its own entries, so it loses nothing that was added meanwhile."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated, TypeVar

from msgspec import Meta, Struct, to_builtins

from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.engine.reading.spelling import spelled_alike

K = TypeVar("K")
V = TypeVar("V")

ItemName = Annotated[str, Meta(min_length=1, max_length=200)]
ItemNames = Annotated[tuple[ItemName, ...], Meta(max_length=100)]


class ListChange(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    remove: ItemNames = ()
    """Of two entries that read alike, naming one takes one."""


class LinesChange(ListChange, frozen=True):
    """For a list of plain words, such as gear."""

    add: ItemNames = ()


def entry_named(name: str, entries: Collection[str], owner: str) -> str:
    """As the sheet spells it."""
    if name in entries:
        return name
    *spellings, wanted = spelled_alike([*entries, name])
    if wanted not in spellings:
        raise Refusal("no_such_item", f"There is no {name!r} on the sheet of {owner}. {suggest(name, entries)}")
    return wanted


def item_named(name: str, kind: str | None, items: Mapping[str, Collection[str]], owner: str) -> tuple[str, str]:
    """Its kind and its name. `items` are by kind, and with no `kind` given the first kind that has it is meant."""
    among = {each: names for each, names in items.items() if kind in (None, each)}
    found = entry_named(name, [each for names in among.values() for each in names], owner)
    return next(each for each, names in among.items() if found in names), found


def lines_after(lines: Sequence[str], change: LinesChange, owner: str) -> tuple[str, ...]:
    kept = list(lines)
    for line in change.remove:
        kept.remove(entry_named(line, kept, owner))
    return (*kept, *change.add)


def entries_after(entries: Mapping[str, V], remove: Iterable[str], change: Mapping[str, V], owner: str) -> dict[str, V]:
    """What is left of named entries, each still under the name that it had."""
    left = dict(entries)
    for name in remove:
        del left[entry_named(name, left, owner)]
    return left | {entry_named(name, left, owner): entry for name, entry in change.items()}


def table_after(table: Mapping[K, V], changes: Mapping[K, V | None]) -> dict[K, V]:
    """None takes a key out."""
    return {key: value for key, value in {**table, **changes}.items() if value is not None}


def name_apart(name: str, taken: set[str]) -> str:
    """Commands pick items by name, so a second "Knife" becomes "Knife 2". It is added to `taken`, casefolded."""
    free, number = name, 1
    while free.casefold() in taken:
        number += 1
        free = f"{name[:76]} {number}"
    taken.add(free.casefold())
    return free


def names_apart(wanted: Mapping[str, str], taken: set[str]) -> dict[str, str]:
    """From each item's old name to its new one. What keeps its name has the first claim to it."""
    taken |= {old.casefold() for old, new in wanted.items() if old == new}
    return {old: old if old == new else name_apart(new, taken) for old, new in wanted.items()}


def require_within_limits(sheet: Struct) -> None:
    """A change that is small in itself can make a list longer than a file or the log may hold."""
    convert(to_builtins(sheet), type(sheet), "bad_value")


@contextmanager
def refused_as_command() -> Iterator[None]:
    """A sheet's refusals have the code of a bad file. Inside this, they have that of a bad value in a command."""
    try:
        yield
    except Refusal as refusal:
        if refusal.code == "bad_encounter":
            refusal.code = "bad_value"
        raise
