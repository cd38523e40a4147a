"""What a file does not say stands in its sheet as a question, and the sheet cannot play until that is answered.

A question is text in place of the value: "?", or with the likely answers "+3 or 3?". It is part of the sheet, so it
goes wherever that does: into a printed file, the browser's library or a draft.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import islice

from msgspec import Struct

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.reading.reader import Path
from tiltyard.domain.engine.reading.spelling import squashed

UNKNOWN = "?"
MAX_QUESTIONS = 5000

_ANSWER = "[+-]?[BGW]?[0-9]{1,3}"
_QUESTION = re.compile(rf"(?:{_ANSWER}(?: or {_ANSWER})*)?\?")
_FREE_TEXT = ("name", "side", "notes")
_DEEPEST = 4
_LONGEST_KEY = 80
"""No field has a longer name. Each question repeats the keys on its path, so they must be short."""


class Question(Struct, frozen=True):
    path: Path
    """From the sheet down to the value."""
    written: str
    """What stands there until it is answered."""
    candidates: tuple[str | int, ...]
    """The likely answers, each as a sheet would hold it."""
    text: str
    entry: Path
    """The named entry of a list, such as a weapon, that the value is a figure of. It is empty for any other value."""


def one_of(*answers: object) -> str:
    """A question with its likely answers."""
    question = f"{' or '.join(dict.fromkeys(map(str, answers)))}?"
    return question if is_question(question) else UNKNOWN


def doubted(value: object) -> str:
    """A question in place of a figure that may be wrong."""
    return str(value) if is_question(value) else one_of(value)


def is_question(value: object) -> bool:
    return isinstance(value, str) and value.endswith("?") and _QUESTION.fullmatch(value) is not None


def is_asked_figure(value: object, path: Path) -> bool:
    """Whether this value of an encounter is a question about a combatant. Who they are cannot be left open."""
    if not is_question(value) or len(path) <= 2:
        return False
    part, field = squashed(str(path[0])), squashed(str(path[2]))
    return part == "combatants" and field not in ("id", "control")


def questions_in(rules: Rules, sheet: object) -> list[Question]:
    """It stops at the first past `MAX_QUESTIONS`."""
    free_text = [squashed(field) for field in (*_FREE_TEXT, *rules.sheets.free_text)]
    return [
        Question(
            path, written, _candidates(written), _in_words(rules.sheets.questions, path, holder), _entry(path, holder)
        )
        for path, written, holder in islice(_open_places(sheet, (), free_text), MAX_QUESTIONS + 1)
    ]


def _candidates(question: str) -> tuple[str | int, ...]:
    return tuple(int(answer) if answer.isdigit() else answer for answer in re.findall(_ANSWER, question))


def _entry(path: Path, holder: object) -> Path:
    is_in_a_list = len(path) > 1 and isinstance(path[-2], int)
    return path[:-1] if is_in_a_list and isinstance(holder, dict) and "name" in holder else ()


def _open_places(holder: object, path: Path, free_text: Collection[str]) -> Iterator[tuple[Path, str, object]]:
    """Each question's path, the question, and the table or list that holds it."""
    if len(path) >= _DEEPEST or not isinstance(holder, dict | list):
        return
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if len(str(key)) > _LONGEST_KEY or squashed(str(key)) in free_text:
            continue
        if is_question(value):
            yield (*path, key), value, holder
        else:
            yield from _open_places(value, (*path, key), free_text)


def _in_words(wordings: Mapping[str, str], path: Path, holder: object) -> str:
    field, key = str(path[0]), str(path[-1])
    wording, name = wordings.get(f"{field}.{key}"), "it"
    if len(path) > 1 and isinstance(holder, dict):
        wording, name = wording or wordings.get(f"{field}.*"), str(holder.get("name", name))[:80]
    wording = wording or wordings.get(field) or "What is their {key}?"
    return wording.format(key=key.replace("_", " "), name=name)
