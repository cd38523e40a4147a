"""What a file does not say stands in its sheet as a question, and the sheet cannot play until that is answered.

A question is text in place of the value: "?", or with the likely answers "+3 or 3?". It is part of the sheet, so it
goes wherever that does: into a printed file, the browser's library or a draft.
"""

import re
from collections.abc import Iterator

from tiltyard.domain.engine.reading.spelling import squashed

Path = tuple[str | int, ...]

UNKNOWN = "?"

_ANSWER = "[+-]?[BGW]?[0-9]{1,3}"
_QUESTION = re.compile(rf"(?:{_ANSWER}(?: or {_ANSWER})*)?\?")
_FREE_TEXT = ("name", "side", "notes", "talents", "gear", "motivations")
_DEEPEST = 4
_SEVERITIES = ("Superficial", "Light", "Midi", "Severe", "Traumatic", "Mortal")
_OF_A_SHEET = {
    "count": "How many are in the group?",
    "wounds": "How many wounds have they taken?",
    "strain": "How much strain have they taken?",
    "melee_defense": "What is their melee defense, without what a weapon in hand adds?",
    "ranged_defense": "What is their ranged defense, without what a weapon in hand adds?",
    "adversary": "How many ranks of Adversary have they?",
    "criticals": "What was the total rolled for their critical injury?",
    "weapons": "Which weapon do they carry? For none, take this out.",
    "armor": "Which armor do they wear? For none, take this out.",
    "shield": "Which shield do they carry? For none, take this out.",
}
_OF_A_WEAPON = {
    "skill": "Which skill does {} use?",
    "damage": 'What is the damage of {}? Write "+3" to add 3 to Brawn, or 3 for 3 in all.',
    "critical": "What is the critical rating of {}? Write 0 for none.",
    "range": "What is the range of {}: engaged, short, medium, long or extreme?",
    "qualities": 'Which qualities has {}? Write ["Pierce 1"], or [] for none.',
}


def one_of(*answers: object) -> str:
    """A question with its likely answers."""
    question = f"{' or '.join(dict.fromkeys(map(str, answers)))}?"
    return question if is_question(question) else UNKNOWN


def doubted(value: object) -> str:
    """A question in place of a figure that may be wrong."""
    return str(value) if is_question(value) else one_of(value)


def is_question(value: object) -> bool:
    return isinstance(value, str) and value.endswith("?") and _QUESTION.fullmatch(value) is not None


def questions_in(sheet: object) -> list[tuple[Path, str]]:
    """Where each open question of a sheet stands, and its words."""
    return [(path, _in_words(path, holder)) for path, holder in _open_places(sheet, ())]


def _open_places(holder: object, path: Path) -> Iterator[tuple[Path, object]]:
    if len(path) >= _DEEPEST or not isinstance(holder, dict | list):
        return
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if squashed(str(key)) in _FREE_TEXT:
            continue
        if is_question(value):
            yield (*path, key), holder
        else:
            yield from _open_places(value, (*path, key))


def _in_words(path: Path, holder: object) -> str:
    field, last = str(path[0]), str(path[-1]).replace("_", " ")
    if field == "weapons" and isinstance(holder, dict) and len(path) > 1:
        name = str(holder.get("name", "the weapon"))[:80]
        return _OF_A_WEAPON[last].format(name) if last in _OF_A_WEAPON else f"What is the {last} of {name}?"
    if field == "skill_characteristics":
        return f"Which characteristic is {last} rolled with?"
    if field == "tolerances" and last in tuple("012345"):
        return f"What is their tolerance for a {_SEVERITIES[int(last)]} wound, with its shade?"
    return _OF_A_SHEET.get(field) or f"What is their {last}?"
