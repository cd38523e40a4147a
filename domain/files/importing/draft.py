"""A combatant on its way in, and what each format offers the importer."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from tiltyard.domain.files.importing.node import Node, Unreadable
from tiltyard.domain.files.questions import doubted

Document = dict[str, object]

PARTY = "party"
OPPOSITION = "opposition"
MAX_NAME = 80
MAX_NAMED = 40


class Draft:
    """An entry for an encounter file, with a question for each unknown figure and a warning for what is left out."""

    def __init__(self, name: str, foe: bool = False) -> None:
        self.warnings: list[str] = []
        self.foe = foe
        self.name = name[:MAX_NAME].strip() or "Unnamed"
        if self.name != name:
            self.warn("The name is too long, and was cut." if name else "The file gives no name.")
        self.fields: Document = {}

    def warn(self, warning: str) -> None:
        if len(self.warnings) < 200 and warning not in self.warnings:
            self.warnings.append(warning)

    def left_out(self, what: str, names: Iterable[str], why: str = "") -> None:
        if listed := listing(names):
            self.warn(f"{what} left out{why and ', '}{why}: {listed}.")

    def doubt(self, *fields: str) -> None:
        """Makes questions of these figures, each with what it was as the likely answer."""
        for name in fields:
            self.fields[name] = doubted(self.fields.get(name))

    def document(self) -> Document:
        return {"name": self.name, **{key: value for key, value in self.fields.items() if value not in ([], {}, "")}}


def listing(names: Iterable[str]) -> str:
    found = list(dict.fromkeys(name[:MAX_NAME] for name in names if name))
    more = f" and {len(found) - MAX_NAMED} more" if len(found) > MAX_NAMED else ""
    return ", ".join(found[:MAX_NAMED]) + more


@dataclass(frozen=True)
class ListedWeapon:
    """A narrative weapon as its file words it."""

    name: str
    skill: str
    damage: str
    critical: str
    range: str
    qualities: tuple[str, ...] = ()
    notes: str = ""


Armory = Mapping[str, ListedWeapon]
"""The weapons of every list that was given, by `squashed` name or key."""


@dataclass(frozen=True)
class Entry:
    """One combatant of a file, not read yet: a weapon list may come in a later file, and a search may pass it by."""

    name: str
    read: Callable[[Armory], Draft]
    """Raises `Unreadable`."""


@dataclass(frozen=True)
class Contents:
    rules: str
    entries: list[Entry] = field(default_factory=list)
    weapons: Armory = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def entries_of(nodes: Iterable[Node], read: Callable[[Node, Armory], Draft]) -> list[Entry]:
    def entry(node: Node) -> Entry:
        return Entry(node.name, lambda armory: read(node, armory))

    return [entry(node) for node in nodes]


def tier_of(node: Node) -> str:
    if node.word not in ("character", "minion", "rival", "nemesis"):
        raise Unreadable(f"Its type is {node.text[:40]!r}, and not a character, minion, rival or nemesis.")
    return node.word
