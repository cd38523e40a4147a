"""Decides a command as an earlier version of the rules did, from the changes that each later version lists."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import fields, replace

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.versions import Added, Case, Change, Decide, Replaced, edited
from tiltyard.domain.engine.log.changes import TABLE_CHANGES
from tiltyard.domain.engine.log.writing import write
from tiltyard.events.base import Event
from tiltyard.events.commit import Commit


def changes_since(rules: Rules, version: int) -> list[Change]:
    """The oldest first. Those of one version are in the order listed, with the table's before the rule set's."""
    later = [change for change in (*TABLE_CHANGES, *rules.changes) if change.version > version]
    return sorted(later, key=lambda change: change.version)


def decide_today(case: Case) -> Commit[Event]:
    return write(case.rules, case.table, case.envelope, case.context).commit


def decide_before(changes: Sequence[Change]) -> Decide:
    """Today's rules with these changes undone, the newest first."""
    decide: Decide = decide_today
    for change in reversed(changes):
        decide = partial(_undoing, change, decide)
    return decide


def _undoing(change: Change, decide: Decide, case: Case) -> Commit[Event]:
    if isinstance(change, Replaced) and change.bears_on(case):
        return change.formerly(case, decide)
    if isinstance(change, Added):
        return edited(decide(case), lambda e: [] if type(e) in change.events else [_without_fields(change, e)])
    return decide(case)


def _without_fields(change: Added, value: Any) -> Any:
    """The value with each added field at its default, which is left out of the stored bytes."""
    if isinstance(value, Struct):
        parts = {name: _without_fields(change, getattr(value, name)) for name in value.__struct_fields__}
        return replace(value, **parts | {name: _default(value, name) for name in change.fields.get(type(value), ())})
    if isinstance(value, tuple | list):
        stripped = type(value)(_without_fields(change, part) for part in value)
        # msgspec knows a default by its identity, so an equal copy of one would be written out.
        return value if stripped == value else stripped
    if isinstance(value, dict):
        return {key: _without_fields(change, part) for key, part in value.items()}
    return value


def _default(value: Struct, name: str) -> object:
    [field] = [field for field in fields(value) if field.name == name]
    return field.default_factory() if field.default_factory is not NODEFAULT else field.default
