"""Writes combatants as TOML, laid out as the examples are: one line for each field, and one for each weapon."""

import json
import re
from collections.abc import Iterable, Mapping

from tiltyard.domain.files.questions import questions_in

_WIDTH = 120


def toml_lines(rules: str, combatants: Iterable[Mapping[str, object]]) -> list[str]:
    """Every line is printable, so a terminal shows exactly what a file would hold. A question is a comment."""
    lines = [f"rules = {_inline(rules)}"]
    for combatant in combatants:
        lines += ["", "[[combatants]]"]
        questions = questions_in(combatant)
        for key, value in combatant.items():
            if value is None:
                continue
            lines += [f"# {_printable(question)}" for path, question in questions if path[0] == key]
            line = f"{_key(key)} = {_inline(value)}"
            if len(line) > _WIDTH and isinstance(value, list):
                lines += [f"{_key(key)} = [", *(f"    {_inline(item)}," for item in value), "]"]
            elif len(line) > _WIDTH and isinstance(value, dict) and any(isinstance(v, dict) for v in value.values()):
                lines += [f"{_key(key)}.{_key(part)} = {_inline(item)}" for part, item in value.items()]
            else:
                lines.append(line)
    return lines


def _inline(value: object) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items() if item is not None)
        return f"{{ {pairs} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    # JSON's strings, numbers and booleans are TOML's too.
    return _printable(json.dumps(value, ensure_ascii=False))


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else f"\\U{ord(char):08X}" for char in text)


def _key(key: str) -> str:
    return key if re.fullmatch("[A-Za-z0-9_-]+", key) else _inline(key)
