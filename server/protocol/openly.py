"""Reads what a later server may send. All that this version knows gets its type, and the rest is not dropped."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.json import encode


class Unknown(dict[str, Any]):
    """An object of a kind that this version does not have. It reads by attribute or by key."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


def read_openly(value: Any, kind: Any) -> Any:
    """Plain JSON values as `kind`. Encoding the result gives every field back."""
    with suppress(msgspec.ValidationError):
        typed = msgspec.convert(value, kind, str_keys=True)
        nothing_was_dropped = encode(typed) == encode(value)
        if nothing_was_dropped:
            return typed
    for option in _options(kind):
        shape, parts = get_origin(option) or option, get_args(option)
        if isinstance(value, dict) and _is_struct_for(value, shape):
            return _read_struct(value, option)
        if isinstance(value, dict) and shape in (dict, Mapping):
            read_key = int if _options(parts[0]) == [int] else str
            return {read_key(key): read_openly(held, parts[1]) for key, held in value.items()}
        if isinstance(value, list) and shape in (list, Sequence):
            return [read_openly(held, parts[0]) for held in value]
        if isinstance(value, list) and shape is tuple and parts[-1] is ...:
            return tuple(read_openly(held, parts[0]) for held in value)
    # A struct that travels as an array has no names for what was added at its end.
    with suppress(msgspec.ValidationError):
        return msgspec.convert(value, kind, str_keys=True)
    return unknown(value)


def unknown(value: Any) -> Any:
    if isinstance(value, dict):
        return Unknown({key: unknown(held) for key, held in value.items()})
    return [unknown(held) for held in value] if isinstance(value, list) else value


def _options(kind: Any) -> list[Any]:
    """The members of a union, or the one type, without any constraints."""
    if get_origin(kind) is Annotated:
        return _options(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return [option for member in get_args(kind) for option in _options(member)]
    return [kind]


def _is_struct_for(value: dict[str, Any], shape: Any) -> bool:
    if not (isinstance(shape, type) and issubclass(shape, Struct)):
        return False
    config = shape.__struct_config__
    return config.tag_field is None or value.get(config.tag_field) == config.tag


def _read_struct(value: dict[str, Any], kind: Any) -> Any:
    struct, fields = get_origin(kind) or kind, _fields_of(kind)
    if any(field.required and key not in value for key, field in fields.items()):
        return unknown(value)
    known = {field.name: read_openly(value[key], field.type) for key, field in fields.items() if key in value}
    added = tuple(key for key in value if key not in fields and key != struct.__struct_config__.tag_field)
    if not added:
        return struct(**known)
    wider = _widened(struct, added)
    names = wider.__struct_fields__[-len(added) :]
    return wider(**known, **{name: unknown(value[key]) for name, key in zip(names, added, strict=True)})


@lru_cache(maxsize=1024)
def _fields_of(kind: Any) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}


@lru_cache(maxsize=1024)
def _widened(struct: type[Struct], keys: tuple[str, ...]) -> type[Struct]:
    """A subclass with these fields too. One whose name cannot be an attribute is `added_0`, and so on."""
    names = [key if key.isidentifier() and not hasattr(struct, key) else f"added_{n}" for n, key in enumerate(keys)]
    return msgspec.defstruct(
        struct.__name__,
        names,
        bases=(struct,),
        kw_only=True,
        tag=struct.__struct_config__.tag,
        rename=dict(zip(names, keys, strict=True)),
    )
