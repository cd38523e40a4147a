"""What a ruling has changed about a character, in the words that the story shows."""

from collections.abc import Iterator

import msgspec

from tiltyard.events.wheel import events as ev
from tiltyard.events.wheel.characters import Fighter, Profile

_WORKED_OUT = ("toll", "stated", "enters")
_NAMED_BY_KEY = ("stats", "skills", "weapons")
_ONE_VALUE = {
    "weapons": "{skill}, {length}, IMS {ims[0]}/{ims[1]}/{ims[2]}, Add {add}, VA {va}, speed {speed}",
    "armor": "{name}, {left}D",
}


def differences(before: tuple[Profile, Fighter], after: tuple[Profile, Fighter]) -> tuple[ev.Change, ...]:
    was, now = dict(_values(*before)), dict(_values(*after))
    changes = [ev.Change(what, was.get(what, "none"), now.get(what, "none")) for what in was | now]
    return tuple(change for change in changes if change.was != change.now)


def is_a_weapon(value: str) -> bool:
    """Whether one side of a change holds a weapon's figures. The log marks it in no other way."""
    return ", IMS " in value and ", VA " in value


def _values(profile: Profile, fighter: Fighter) -> Iterator[tuple[str, str]]:
    """Every single value in words, by what a player would call it."""
    fields = msgspec.to_builtins(profile) | msgspec.to_builtins(fighter)
    fields |= {"hesitation": profile.hesitation, "hesitating": fighter.hesitation}
    for field, value in fields.items():
        if field in _WORKED_OUT:
            continue
        if not isinstance(value, dict):
            yield field.replace("_", " "), _in_words(value)
            continue
        for key, each in value.items():
            name = key if field in _NAMED_BY_KEY else f"{field} {key}"
            words = _ONE_VALUE[field].format(**each) if field in _ONE_VALUE else _in_words(each)
            yield name.replace("_", " ").rstrip(), words


def _in_words(value: object) -> str:
    if isinstance(value, tuple | list):
        return ", ".join(map(str, value)) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (None, "") else str(value)
