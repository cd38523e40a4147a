"""What each field of a file or a command may hold, as data for a client's forms."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from msgspec import Meta, Struct
from msgspec.structs import FieldInfo, fields


class FieldSpec(Struct, frozen=True, omit_defaults=True):
    """For a list or a table, this describes each of its values."""

    choices: tuple[Any, ...] = ()
    min: int | None = None
    max: int | None = None
    pattern: str = ""
    """For a figure that is written as text, such as a rating. It suits an HTML input."""
    default: Any = None
    keys: tuple[Any, ...] = ()
    """The keys that a table may have, if they are fixed."""


Fields = dict[str, dict[str, FieldSpec]]
"""By the name of a struct, and then of its field. A field of which there is nothing to say is left out."""


def describe_fields(*structs: type[Struct]) -> Fields:
    """Of these structs alone."""
    return {struct.__name__: _specs_of(struct) for struct in structs}


def describe_fields_within(*structs: type[Struct]) -> Fields:
    """Of these structs, and of all that they hold."""
    found, waiting = list(structs), list(structs)
    while waiting:
        for field in fields(waiting.pop()):
            for part in _parts_of(field.type):
                if isinstance(part, type) and issubclass(part, Struct) and part not in found:
                    found.append(part)
                    waiting.append(part)
    return {name: specs for name, specs in describe_fields(*found).items() if specs}


def _specs_of(struct: type[Struct]) -> dict[str, FieldSpec]:
    specs = {field.encode_name: _spec_of(field) for field in fields(struct)}
    return {name: spec for name, spec in specs.items() if spec != FieldSpec()}


def _spec_of(field: FieldInfo) -> FieldSpec:
    """Reads the annotation itself, since `msgspec.inspect` would sort the choices."""
    said: dict[str, Any] = {}
    for part in _parts_of(field.type):
        if get_origin(part) is Literal:
            said["choices"] = get_args(part)
        elif get_origin(part) is dict and get_origin(get_args(part)[0]) is Literal:
            said["keys"] = get_args(get_args(part)[0])
        elif isinstance(part, Meta) and part.ge is not None:
            said |= {"min": part.ge, "max": part.le}
        # Only names and ids have a longest length. Their patterns are left out, since the reader forgives spelling.
        elif isinstance(part, Meta) and part.pattern and part.max_length is None:
            said["pattern"] = _for_html(part.pattern)
    is_plain_value = isinstance(field.default, str | int)
    if is_plain_value and (said or field.default):
        said["default"] = field.default
    return FieldSpec(**said)


def _parts_of(annotation: Any) -> Iterator[Any]:
    """The annotation and all that stands inside it, short of a table's keys and a struct's fields."""
    yield annotation
    inside = get_args(annotation)
    for part in inside[1:] if get_origin(annotation) is dict else inside:
        yield from _parts_of(part)


def _for_html(pattern: str) -> str:
    """An input's pattern has no anchors, and must escape a hyphen that ends a class."""
    return pattern.removeprefix("^").removesuffix(r"(?!\n)").removesuffix("$").replace("-]", r"\-]")
