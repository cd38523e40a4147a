"""What differs between two states of a sheet, as `Edit`s, and the story's words for those."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from tiltyard.domain.engine.core.ruleset import Names
from tiltyard.domain.engine.core.state import Plural
from tiltyard.domain.engine.core.words import title
from tiltyard.events.base import Event
from tiltyard.events.upkeep import Edit, ItemHanded, SheetEdited

Values = Mapping[str, object]

_LONGEST_QUOTE = 200
_SEVERAL = {"ability": "abilities", "armor": "armor", "gear": "gear"}


def figures_edited(was: Values, now: Values, item: str = "") -> Iterator[Edit]:
    """For the figures of a character, or of one `item` of theirs."""
    for what in {**was, **now}:
        before, after = _as_text(was.get(what)), _as_text(now.get(what))
        if before != after:
            yield Edit("changed", what, item, before, after)


def skills_edited(was: Values, now: Values) -> Iterator[Edit]:
    kept = [skill for skill in was if skill in now]
    yield from figures_edited({skill: was[skill] for skill in kept}, {skill: now[skill] for skill in kept})
    yield from (Edit("lost", "skill", title(skill), was=str(was[skill])) for skill in was if skill not in now)
    yield from (Edit("gained", "skill", title(skill), now=str(now[skill])) for skill in now if skill not in was)


def lines_edited(kind: str, was: Iterable[str], now: Iterable[str]) -> Iterator[Edit]:
    before, after = Counter(was), Counter(now)
    yield from (Edit("lost", kind, line) for line in (before - after).elements())
    yield from (Edit("gained", kind, line) for line in (after - before).elements())


def items_edited(
    kind: str, was: Mapping[str, Values], now: Mapping[str, Values], new_names: Mapping[str, str]
) -> Iterator[Edit]:
    """Each item's figures are under its name. `new_names` has every item that is kept, by the name that it had."""
    for old, new in new_names.items():
        yield from figures_edited(was[old], now[new], old)
    yield from (Edit("lost", kind, name) for name in was if name not in new_names)
    yield from (Edit("gained", kind, name) for name in now if name not in new_names.values())


def notes_edited(was: str, now: str) -> Iterator[Edit]:
    if was != now:
        yield Edit("rewritten", "notes", now=now if len(now) <= _LONGEST_QUOTE else f"{now[:_LONGEST_QUOTE]}…")


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


# The story


def _does(name: str, verb: str) -> str:
    return f"{name} {verb.removesuffix('s') if isinstance(name, Plural) else verb}"


def _whose(name: str) -> str:
    return f"{name}'" if isinstance(name, Plural) and name.endswith("s") else f"{name}'s"


def _sheet_edited(event: SheetEdited, names: Names) -> str:
    name = names[event.combatant]
    sentences = [f"The GM changes {_whose(name)} sheet."] if event.by_gm else []
    for (how, what), alike in groupby(event.edits, lambda edit: (edit.how, edit.what)):
        if how in ("gained", "lost"):
            sentences.append(_gained_or_lost(name, "gains" if how == "gained" else "loses", what, list(alike)))
        else:
            sentences += [_changed(name, edit) for edit in alike]
    return " ".join(sentences)


def _gained_or_lost(name: str, verb: str, kind: str, edits: list[Edit]) -> str:
    several = _SEVERAL.get(kind, f"{kind}s")
    noun = several if len(edits) > 1 or several == kind else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"
    listed = "; ".join(f"{edit.item} {edit.now or edit.was}".strip() for edit in edits)
    return f"{_does(name, verb)} {noun}: {listed.removesuffix('.')}."


def _changed(name: str, edit: Edit) -> str:
    whose, what = _whose(name), edit.what.replace("_", " ")
    if edit.how == "sealed":
        return f"A secret on {whose} sheet is rewritten: {what}."
    if edit.how == "rewritten":
        return f"{whose} {what} now read: “{edit.now}”" if edit.now else f"{whose} {what} are wiped."
    if edit.item and edit.what == "name":
        return f"{whose} {edit.item} is now called {edit.now}."
    # A stat, a skill or another figure of the sheet is a key. Anything else is in words already.
    figure = what if " " in edit.what else title(edit.what)
    subject = f"The {what} of {whose} {edit.item}" if edit.item else f"{whose} {figure}"
    return f"{subject} goes from {edit.was or 'none'} to {edit.now or 'none'}."


def _item_handed(event: ItemHanded, names: Names) -> str:
    giver, target = names[event.combatant], names[event.target]
    item = f"a {event.item}" if event.kind == "shield" else event.item
    told = f"The GM moves {item} from {giver}" if event.by_gm else f"{_does(giver, 'hands')} {item}"
    return f"{told} to {target}." + (f" It is now called {event.renamed}." if event.renamed else "")


UPKEEP_LINES: dict[type[Event], Callable[[Any, Names], str | None]] = {
    SheetEdited: _sheet_edited,
    ItemHanded: _item_handed,
}
