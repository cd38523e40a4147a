"""Conditions that a GM has saved by name, such as Poisoned or Darkness. Each is a GM's command that names nobody."""

from collections.abc import Sequence

from msgspec import Struct

from tiltyard.domain.engine.core.commands import GmCommand
from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.reader import convert
from tiltyard.domain.files.encounter import rules_called

MAX_CONDITIONS = 200
"""For each rule set."""


class Condition(Struct, frozen=True):
    name: str
    command: Document
    """Without `combatant` and `text`. Commands only gain fields with defaults, so it stays valid."""

    @property
    def key(self) -> tuple[str, object]:
        """The same name may be saved once for each kind of command."""
        return self.name, self.command["type"]


def checked_condition(rules: str, name: str, kind: str, command: Document) -> Condition:
    """Raises `Refusal` unless the GM could send it, once it names a combatant."""
    kinds = {
        str(each.__struct_config__.tag): each for each in rules_called(rules).commands if issubclass(each, GmCommand)
    }
    if kind not in kinds:
        raise Refusal("bad_command", f"A condition is one of the GM's commands. {suggest(kind, kinds)}")
    kept = {field: value for field, value in command.items() if field not in ("combatant", "text")} | {"type": kind}
    bearer = {"combatant": "anyone"} if "combatant" in kinds[kind].__struct_fields__ else {}
    convert(kept | bearer, kinds[kind])
    return Condition(name, kept)


def with_condition(conditions: Sequence[Condition], new: Condition) -> tuple[Condition, ...]:
    """By name, and in place of any with the same key. Raises `Refusal` if there are too many."""
    others = without_condition(conditions, new.key)
    if len(others) >= MAX_CONDITIONS:
        raise Refusal("library_full", f"A library holds {MAX_CONDITIONS} saved conditions. Forget one first.")
    return tuple(sorted((*others, new), key=lambda each: each.name.casefold()))


def without_condition(conditions: Sequence[Condition], key: tuple[str, object]) -> tuple[Condition, ...]:
    return tuple(each for each in conditions if each.key != key)
