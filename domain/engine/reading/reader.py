"""Reads what a person typed into any msgspec type: it tidies what has one meaning, and names what is wrong."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from typing import Any, TypeVar, overload

import msgspec
from msgspec import inspect as mi

from tiltyard.domain.engine.core.refusal import WrongField, suggest
from tiltyard.domain.engine.reading.spelling import (
    by_spelling,
    key_of,
    plain_text,
    squashed,
    truth,
    whole_number,
    words_of,
)

T = TypeVar("T")

Path = tuple[str | int, ...]
"""Where a value stands in a document: its keys and list indexes, from the top."""

MAX_VALUES = 50_000
"""How many values are tidied before a document is refused. Clean ones never come this way."""
_MAX_WORD = 200
_LISTS = (mi.ListType, mi.VarTupleType, mi.SetType, mi.FrozenSetType)


class Misfit(Exception):
    """A value that cannot be read, and where it is."""

    def __init__(self, path: Path, problem: str) -> None:
        self.path = path
        self.problem = problem


@overload
def convert(document: object, kind: type[T], code: str = ...) -> T: ...
@overload
def convert(document: object, kind: object, code: str = ...) -> Any: ...
def convert(document: object, kind: Any, code: str = "bad_command") -> Any:
    """Raises `Refusal` with this code, and with the field, its problem and the nearest valid spelling."""
    try:
        return _converted(document, kind)
    except Misfit as misfit:
        raise WrongField(code, place_of(document, misfit.path), misfit.problem, misfit.path) from None


def _converted(document: object, kind: Any) -> Any:
    """A clean document takes msgspec's fast path. Only one that fails there is tidied."""
    try:
        with suppress(msgspec.ValidationError):
            return msgspec.convert(document, kind)
        return msgspec.convert(tidy(document, kind), kind)
    except msgspec.ValidationError as error:
        # Only a struct's own check of its fields is left to fail here.
        problem, _, place = str(error).partition(" - at `$")
        steps = re.findall(r"\.(\w+)|\[(\d+)\]", place)
        raise Misfit(tuple(name or int(index) for name, index in steps), problem[:400]) from None
    except RecursionError:
        raise Misfit((), "It is nested too deeply.") from None
    except UnicodeError:
        raise Misfit((), "Some text in it holds half of a character.") from None


def tidy(
    document: object, kind: Any, keep: Callable[[object, Path], bool] | None = None, *, unfinished: bool = False
) -> Any:
    """The document as it would be written cleanly, still in plain values. Raises `Misfit`.

    A value that `keep` says yes to stays as it is, unchecked. If the document is `unfinished`, text and numbers may be
    wrong or missing, as in a form that is half filled in.
    """
    return _Tidier(keep, unfinished).tidy(document, _shape_of(kind), ())


@cache
def _shape_of(kind: Any) -> mi.Type:
    return mi.type_info(kind)


def place_of(document: object, path: Path) -> str:
    """As `combatants[Bren].stats.will`. An entry with no name is `[#1]` for the first."""
    place = ""
    for step in path:
        if isinstance(step, int):
            document = document[step] if isinstance(document, list | tuple) and step < len(document) else document
            name = field_of(document, "name") or field_of(document, "id")
            place += f"[{name[:40]}]" if name and isinstance(name, str) else f"[#{step + 1}]"
        else:
            document = field_of(document, step)
            place += f".{step[:60]}"
    return place.lstrip(".")


def field_of(document: object, name: str) -> object:
    """The value of a field, however its name is spelled, or None."""
    if not isinstance(document, dict):
        return None
    if name in document or len(document) > _MAX_WORD:
        return document.get(name)
    return next((value for key, value in document.items() if _word(key) == _word(name)), None)


def _word(value: object) -> str:
    return squashed(str(value)[:_MAX_WORD])


def shown(value: object) -> str:
    """A value as a message quotes it."""
    if isinstance(value, dict | list | tuple):
        return "A table" if isinstance(value, dict) else "A list"
    if value is None or isinstance(value, bool):
        return "An empty value" if value is None else str(value).lower()
    if _is_huge(value):
        return "A number that long"
    text = value if isinstance(value, str) else str(value)
    cut = text if len(text) <= 60 else f"{text[:57]}..."
    return repr(cut) if isinstance(value, str) else cut


def _is_huge(value: object) -> bool:
    """Python refuses to write out a number of thousands of digits."""
    return isinstance(value, int) and value.bit_length() > 128


class _Tidier:
    def __init__(self, keep: Callable[[object, Path], bool] | None, unfinished: bool) -> None:
        self.left = MAX_VALUES
        self.keep = keep
        self.unfinished = unfinished

    def tidy(self, value: object, shape: mi.Type, path: Path) -> object:
        self.left -= 1
        if self.left < 0:
            raise Misfit((), f"It holds more than {MAX_VALUES:,} values.")
        if self.keep and self.keep(value, path):
            return value
        match shape:
            case mi.Metadata():
                return self._annotated(value, shape, path)
            case mi.UnionType():
                return self._union(value, shape.types, path)
            case mi.StructType():
                return self._struct(value, shape, path)
            case mi.DictType():
                return self._table(value, shape, path)
            case mi.ListType() | mi.VarTupleType() | mi.SetType() | mi.FrozenSetType():
                # One thing where several may stand is a list of one.
                items = value if isinstance(value, list | tuple) else [value]
                _check_length(len(items), shape.min_length, shape.max_length, "entries", path)
                return [self.tidy(item, shape.item_type, (*path, at)) for at, item in enumerate(items)]
            case mi.TupleType():
                if not isinstance(value, list | tuple) or len(value) != len(shape.item_types):
                    raise Misfit(path, f"This must be a list of {len(shape.item_types)} values.")
                return [self.tidy(item, shape.item_types[at], (*path, at)) for at, item in enumerate(value)]
        try:
            return _scalar(value, shape, path)
        except Misfit:
            if self._may_be_wrong(shape) and _fits_an_input(value):
                return _as_typed(value, shape)
            raise

    def _may_be_wrong(self, shape: mi.Type) -> bool:
        """Ids and keys, which have both a pattern and a length, are never typed into a form."""
        if not self.unfinished:
            return False
        if isinstance(shape, mi.UnionType):
            return any(map(self._may_be_wrong, shape.types))
        bare = _bare(shape)
        return isinstance(bare, mi.IntType) or (isinstance(bare, mi.StrType) and not (bare.pattern and bare.max_length))

    def _annotated(self, value: object, shape: mi.Metadata, path: Path) -> object:
        try:
            return self.tidy(value, shape.type, path)
        except Misfit as misfit:
            examples = (shape.extra_json_schema or {}).get("examples")
            if misfit.path != path or not examples or not isinstance(shape.type, mi.StrType):
                raise
            raise Misfit(path, f"{shown(value)} is not written like {' or '.join(map(repr, examples))}.") from None

    def _union(self, value: object, shapes: Sequence[mi.Type], path: Path) -> object:
        options = [shape for shape in shapes if not isinstance(shape, mi.NoneType)]
        if value is None and len(options) < len(shapes):
            return None
        structs = [bare for shape in options if isinstance(bare := _bare(shape), mi.StructType)]
        if isinstance(value, dict) and len(structs) > 1:
            return self._struct(value, _tagged(value, structs, path), path)
        takes_text = any(isinstance(_bare(shape), mi.StrType) for shape in options)
        misfits = []
        for shape in sorted(options, key=lambda shape: _unlikeness(value, _bare(shape), takes_text)):
            # Where text is allowed too, "+2" means something that 2 does not.
            if takes_text and isinstance(_bare(shape), mi.IntType) and str(value).lstrip().startswith("+"):
                continue
            try:
                return self.tidy(value, shape, path)
            except Misfit as misfit:
                misfits.append(misfit)
        raise misfits[0]

    def _struct(self, value: object, shape: mi.StructType, path: Path) -> object:
        fields = {field.encode_name: field for field in shape.fields}
        if not isinstance(value, dict):
            raise Misfit(path, f"{shown(value)} is not a table of fields. It takes: {', '.join(fields)}.")
        tidied: dict[str, object] = {}
        given: dict[str, object] = {}
        known = [*fields, shape.tag_field] if shape.tag_field else list(fields)
        for key, item in value.items():
            name = key if key in known else _spellings(tuple(known)).get(_word(key))
            if name is None:
                if shape.forbid_unknown_fields:
                    raise Misfit((*path, str(key)), f"There is no such field. {_nearest(key, known)}")
                continue
            _refuse_repeat(given, name, key, path)
            if name == shape.tag_field:
                tidied[name] = _one_of(item, (shape.tag,), (*path, name))
            elif fields[name].required or not _left_blank(item, fields[name].type):
                tidied[name] = self.tidy(item, fields[name].type, (*path, key))
        for name, field in fields.items():
            if field.required and name not in tidied and self._may_be_wrong(field.type):
                tidied[name] = _as_typed(None, _bare(field.type))
        if missing := [name for name, field in fields.items() if field.required and name not in tidied]:
            others = f" So {'is' if len(missing) == 2 else 'are'} {', '.join(missing[1:])}." if missing[1:] else ""
            raise Misfit((*path, missing[0]), f"This field is missing.{others}")
        return tidied

    def _table(self, value: object, shape: mi.DictType, path: Path) -> object:
        if not isinstance(value, dict):
            raise Misfit(path, f"{shown(value)} is not a table of names and values.")
        _check_length(len(value), shape.min_length, shape.max_length, "entries", path)
        tidied: dict[object, object] = {}
        given: dict[Any, object] = {}
        for key, item in value.items():
            name = self.tidy(key, shape.key_type, (*path, str(key)))
            _refuse_repeat(given, name, key, path)
            tidied[name] = self.tidy(item, shape.value_type, (*path, str(key)))
        return tidied


def _fits_an_input(value: object) -> bool:
    return value is None or (type(value) in (str, int) and not _is_huge(value))


def _as_typed(value: object, shape: mi.Type) -> object:
    if isinstance(shape, mi.StrType):
        return "" if value is None else str(value)
    return value


def _bare(shape: mi.Type) -> mi.Type:
    return shape.type if isinstance(shape, mi.Metadata) else shape


@cache
def _spellings(known: tuple[str, ...]) -> Mapping[str, str]:
    return by_spelling(known)


def _nearest(word: object, known: Iterable[str]) -> str:
    options = tuple(known)
    spellings = _spellings(options)
    near = get_close_matches(_word(word), spellings, n=1)
    return suggest(spellings[near[0]] if near else str(word), options)


def _refuse_repeat(given: dict[Any, object], name: object, key: object, path: Path) -> None:
    """Notes that the file's `key` was read as `name`, unless an earlier key was."""
    if name in given:
        raise Misfit(path, f"{shown(given[name])} and {shown(key)} are both {name!r}. Keep one of them.")
    given[name] = key


def _left_blank(value: object, shape: mi.Type) -> bool:
    """Whether a field says nothing, as a form or a spreadsheet leaves one."""
    options = [_bare(one) for one in (shape.types if isinstance(shape, mi.UnionType) else (shape,))]
    if value is None:
        return not any(isinstance(one, mi.NoneType | mi.AnyType) for one in options)
    return value == "" and not any(isinstance(one, mi.StrType) and not one.pattern for one in options)


def _tagged(value: dict[Any, object], structs: Sequence[mi.StructType], path: Path) -> mi.StructType:
    field = structs[0].tag_field or ""
    tags = {struct.tag: struct for struct in structs}
    tag = field_of(value, field)
    if tag is None:
        raise Misfit((*path, field), f"This field is missing. {suggest('', map(str, tags))}")
    return tags[_one_of(tag, tuple(tags), (*path, field))]


def _unlikeness(value: object, shape: mi.Type, takes_text: bool) -> int:
    """Orders the members of a union, so that a value is read as, or blamed by, the one that it is most like."""
    if isinstance(value, dict):
        return 0 if isinstance(shape, mi.StructType | mi.DictType) else 2
    if isinstance(value, list | tuple):
        return 0 if isinstance(shape, (*_LISTS, mi.TupleType)) else 2
    if isinstance(shape, mi.IntType | mi.FloatType):
        return 0 if whole_number(value, signed=not takes_text) is not None else 2
    if isinstance(shape, mi.BoolType):
        return 0 if isinstance(value, bool) else 2
    return 1 if isinstance(shape, mi.StrType | mi.LiteralType) else 3


def _scalar(value: object, shape: mi.Type, path: Path) -> object:
    match shape:
        case mi.BoolType():
            if (answer := truth(value)) is None:
                raise Misfit(path, f"{shown(value)} is not true or false.")
            return answer
        case mi.IntType():
            return _number(value, shape, path)
        case mi.StrType():
            return _text(value, shape, path)
        case mi.LiteralType():
            return _one_of(value, shape.values, path)
    return value


def _number(value: object, shape: mi.IntType, path: Path) -> int:
    number = whole_number(value)
    if number is None:
        raise Misfit(path, f"{shown(value)} is not a whole number.")
    least = shape.ge if shape.gt is None else shape.gt + 1
    most = shape.le if shape.lt is None else shape.lt - 1
    if least is not None and number < least:
        raise Misfit(path, f"{shown(number)} is too low. The least is {least}.")
    if most is not None and number > most:
        raise Misfit(path, f"{shown(number)} is too high. The most is {most}.")
    return number


def _text(value: object, shape: mi.StrType, path: Path) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int) or _is_huge(value):
        raise Misfit(path, f"{shown(value)} is not text.")
    text = str(value)
    if shape.pattern and len(text) <= _MAX_WORD and not re.search(shape.pattern, text):
        text = _respelled(text, shape.pattern)
    _check_length(len(text), shape.min_length, shape.max_length, "characters", path)
    if shape.pattern and not re.search(shape.pattern, text):
        raise Misfit(path, f"{shown(value)} is not written as this field must be: {_in_words(shape.pattern)}.")
    return text


def _respelled(text: str, pattern: str) -> str:
    plain = plain_text(text)
    forms = [plain, plain.upper(), plain.lower()]
    # Only a name may lose its punctuation. In anything else, such as "+2" or "1-2", it carries meaning.
    if re.search(pattern, "two_words"):
        forms += [key_of(plain), "_".join(words_of(plain))]
    elif not re.search(r"\d \d", plain):
        forms += [form.replace(" ", "") for form in forms]
    return next((form for form in forms if re.search(pattern, form)), text)


def _in_words(pattern: str) -> str:
    if re.search(pattern, "two_words"):
        return "with the letters a to z, digits and underscores"
    examples = [example for example in ("B4", "G5", "+2", "Pierce 1") if re.search(pattern, example)]
    return f"like {' or '.join(map(repr, examples))}" if examples else pattern.removesuffix(r"(?!\n)")


def _one_of(value: object, options: tuple[Any, ...], path: Path) -> Any:
    if isinstance(value, str | int | float) and not isinstance(value, bool):
        if isinstance(value, str) and value in options:
            return value
        if (number := whole_number(value)) is not None and number in options:
            return number
        words = tuple(option for option in options if isinstance(option, str))
        if (word := _word(value)) and word in _spellings(words):
            return _spellings(words)[word]
    names = [str(option) for option in options]
    raise Misfit(
        path, f"{shown(value)} is not allowed here. {_nearest(value if isinstance(value, str) else '', names)}"
    )


def _check_length(length: int, least: int | None, most: int | None, unit: str, path: Path) -> None:
    if least is not None and length < least:
        raise Misfit(path, "This cannot be empty." if least == 1 else f"This needs at least {least} {unit}.")
    if most is not None and length > most:
        raise Misfit(path, f"This has {length:,} {unit}. The most is {most:,}.")
