"""What changed between two views: `[path, value]` sets a field or key, and `[path]` removes a key."""

from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

Change = list[Any]


@cache
def _fields_of(kind: Any) -> tuple[str, ...]:
    """The fields that are always on the wire by their own names. Any other value is replaced whole."""
    if not issubclass(kind, Struct):
        return ()
    config = kind.__struct_config__
    plain = not (config.omit_defaults or config.array_like) and kind.__struct_fields__ == kind.__struct_encode_fields__
    return tuple(kind.__struct_fields__) if plain else ()


def diff(old: Any, new: Any, path: tuple[str, ...] = ()) -> list[Change]:
    changes: list[Change] = []
    if old is not new and old != new:
        _walk(old, new, path, changes)
    return changes


def _walk(old: Any, new: Any, path: tuple[str, ...], changes: list[Change]) -> None:
    kind = type(new)
    if kind is dict and type(old) is dict and not old.keys().isdisjoint(new) and _keeps_order(old, new):
        changes += [[(*path, str(key))] for key in old if key not in new]
        for key, value in new.items():
            if key not in old:
                changes.append([(*path, str(key)), value])
            elif (was := old[key]) is not value and was != value:
                _walk(was, value, (*path, str(key)), changes)
    elif kind is type(old) and (names := _fields_of(new.__class__)):
        for name, was, value in zip(names, astuple(old), astuple(new), strict=True):
            if was is not value and was != value:
                _walk(was, value, (*path, name), changes)
    else:
        changes.append([path, new])


def _keeps_order(old: dict[Any, Any], new: dict[Any, Any]) -> bool:
    """A client puts a new key last. Sides' colours and crests' letters follow the order, so all must have the same."""
    if new.keys() <= old.keys():
        return True
    are_new = [key not in old for key in new]
    return are_new == sorted(are_new)


def patch(view: dict[str, Any], changes: list[Change]) -> None:
    """Brings a view, as plain JSON values, up to date in place."""
    for path, *value in changes:
        holder = view
        for key in path[:-1]:
            holder = holder[key]
        if value:
            holder[path[-1]] = value[0]
        else:
            del holder[path[-1]]
