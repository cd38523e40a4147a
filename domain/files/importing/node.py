"""A forgiving way into another tool's file: a missing part is empty, and a wrong number is never read as 0."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from defusedxml import DefusedXmlException, ElementTree

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.reading.reader import shown
from tiltyard.domain.engine.reading.spelling import squashed, truth, whole_number
from tiltyard.domain.files.documents import MAX_DEPTH, MAX_PARTS, TOO_DEEP, TOO_MANY_PARTS

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element


class Unreadable(Exception):
    """Why one combatant cannot be read. The others in its file still can."""


class Node:
    """A value of a JSON or XML document, with the path to it."""

    def __init__(self, value: object, path: str = "") -> None:
        self.value = value
        self.path = path

    def __getitem__(self, path: str) -> "Node":
        """A dotted path, in any letter case."""
        key, _, rest = path.partition(".")
        value = None
        if isinstance(self.value, dict):
            value = self.value[key] if key in self.value else self._respelled.get(squashed(key))
        child = self._child(value, key)
        return child[rest] if rest else child

    def __contains__(self, key: str) -> bool:
        return squashed(key) in self._respelled

    def __bool__(self) -> bool:
        """Whether anything is written here. A 0 is something."""
        return self.value is not None and self.value not in ("", [], {})

    def __iter__(self) -> Iterator["Node"]:
        """A list's entries. Anything else is a list of one, as XML cannot tell the two apart."""
        entries = self.value if isinstance(self.value, list) else [self.value]
        return filter(None, (Node(entry, self.path) for entry in entries))

    @property
    def is_table(self) -> bool:
        return isinstance(self.value, dict)

    def pairs(self) -> list[tuple[str, "Node"]]:
        table = self.value if isinstance(self.value, dict) else {}
        return [(key, self._child(value, key)) for key, value in table.items()]

    def values(self) -> list["Node"]:
        """The entries of a list, or of a table whose keys do not matter."""
        return [node for _, node in self.pairs()] if self.is_table else list(self)

    @property
    def text(self) -> str:
        if isinstance(self.value, float) and self.value.is_integer():
            return str(int(self.value))
        return " ".join(str(self.value).split()) if isinstance(self.value, str | int | float) else ""

    @property
    def word(self) -> str:
        """For comparing with a known word."""
        return squashed(self.text)

    @property
    def name(self) -> str:
        """The name of a thing that is written either as its name or as a table."""
        return self["name"].text if self.is_table else self.text

    @property
    def flag(self) -> bool:
        return truth(self.value) is True

    def number(self, default: int | None = None) -> int:
        if not self:
            if default is None:
                raise Unreadable(f"{self.path} is missing.")
            return default
        number = whole_number(self.value)
        if number is None or abs(number) > 10**9:
            raise Unreadable(f"{self.path}: {shown(self.value)} is not a whole number of a usual size.")
        return number

    def points(self, key: str) -> int:
        """A count that a tool may leave out when it is 0. One that is there and empty has been lost."""
        return self[key].number() if key in self else 0

    @cached_property
    def _respelled(self) -> dict[str, object]:
        return {squashed(key): value for key, value in self.value.items()} if isinstance(self.value, dict) else {}

    def _child(self, value: object, key: str) -> "Node":
        return Node(value, f"{self.path}.{key[:60]}" if self.path else key[:60])


def xml_of(text: str) -> object:
    """As JSON would hold it: the root is the one key, and repeated elements are a list. Raises `Refusal`."""
    if text.count("<") > MAX_PARTS:
        raise Refusal("bad_file", TOO_MANY_PARTS)
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise Refusal("bad_file", "XML that declares entities is refused. Remove its <!DOCTYPE ...>.") from None
    except ElementTree.ParseError as error:
        raise Refusal("bad_file", f"This is not valid XML: {error}.") from None
    return {_tag(root): _plain(root, 1)}


def _plain(element: "Element", depth: int) -> object:
    if depth > MAX_DEPTH:
        raise Refusal("bad_file", TOO_DEEP)
    if not len(element):
        return (element.text or "").strip()
    children: dict[str, list[object]] = {}
    for child in element:
        children.setdefault(_tag(child), []).append(_plain(child, depth + 1))
    return {tag: found if len(found) > 1 else found[0] for tag, found in children.items()}


def _tag(element: "Element") -> str:
    return element.tag.rpartition("}")[2]
