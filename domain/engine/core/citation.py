"""Quoting a rule of the book in an explanation."""

from collections.abc import Mapping
from typing import Self

from tiltyard.domain.engine.core.ruleset import Rule


class Citation(str):
    """A line of an explanation that quotes a rule. As a string it is the terminal's line, and a page gets its parts.

    `lead` comes before the rule's words, and says what the rule did here: "-2 (soak):".
    """

    rule: str
    lead: str

    def __new__(cls, book: Mapping[str, Rule], rule: str, lead: str = "", *, prints_id: bool = True) -> Self:
        source = f"{rule}, {book[rule].origin}" if prints_id else book[rule].origin
        quoted = f"{book[rule].text} [{source}]"
        line = super().__new__(cls, f"{lead} {quoted}" if lead else quoted)
        line.rule, line.lead = rule, lead
        return line
