"""A combatant on its way in."""

from collections.abc import Iterable

from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.files.questions import doubted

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
            self.warn(f"{what} left out, {why}: {listed}." if why else f"{what} left out: {listed}.")

    def doubt(self, *fields: str) -> None:
        """Makes questions of these figures, each with what it was as the likely answer."""
        for name in fields:
            self.fields[name] = doubted(self.fields.get(name))

    def document(self) -> Document:
        return {"name": self.name, **{key: value for key, value in self.fields.items() if value not in ([], {}, "")}}


def listing(names: Iterable[str]) -> str:
    """The names in one line, each once, and not too many."""
    found = list(dict.fromkeys(name[:MAX_NAME] for name in names if name))
    more = f" and {len(found) - MAX_NAMED} more" if len(found) > MAX_NAMED else ""
    return ", ".join(found[:MAX_NAMED]) + more
