"""Lays combatants out as the examples are: one line for each field, and one for each weapon.

tomli-w writes every key and value. The layout is made here, since it has no comments and no inline tables on request.
"""

from collections.abc import Iterable

import tomli_w

from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.files.questions import questions_in

_WIDTH = 120


def toml_lines(rules: Rules, combatants: Iterable[Document]) -> list[str]:
    """Each open question stands as a comment above its field."""
    lines = [_pair("rules", rules.name)]
    for combatant in combatants:
        lines += ["", "[[combatants]]"]
        questions = questions_in(rules, combatant)
        for key, value in combatant.items():
            if value is not None:
                lines += [f"# {question.text}" for question in questions if question.path[0] == key]
                lines += _field(key, value)
    return [_printable(line) for line in lines]


def _field(key: str, value: object) -> list[str]:
    """On one line if that fits, and otherwise with a line for each entry."""
    line = _pair(key, value)
    if len(line) > _WIDTH and isinstance(value, list):
        return [f"{_key(key)} = [", *(f"    {_inline(item)}," for item in value), "]"]
    if len(line) > _WIDTH and isinstance(value, dict) and any(isinstance(item, dict) for item in value.values()):
        return [f"{_key(key)}.{_pair(part, item)}" for part, item in value.items()]
    return [line]


def _pair(key: str, value: object) -> str:
    return f"{_key(key)} = {_inline(value)}"


def _key(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


def _inline(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_pair(key, item) for key, item in value.items() if item is not None)} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")


def _printable(line: str) -> str:
    """TOML lets text hold characters that move a terminal's cursor or reverse a line. Here they show as numbers."""
    return "".join(char if char.isprintable() else f"\\U{ord(char):08X}" for char in line)
