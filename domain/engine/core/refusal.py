"""Saying no, with the rule in words."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import NoReturn


class Refusal(Exception):
    """A command that the rules do not allow. It appends nothing, and only its sender hears of it."""

    def __init__(self, code: str, message: str, *, waivable: bool = False) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.waivable = waivable
        """Whether the GM can allow the command all the same. `Play.forbid` raises these."""


class WrongField(Refusal):
    """A refusal of one value in a document. A form shows `problem` under its own name for the field."""

    def __init__(self, code: str, place: str, problem: str, path: Iterable[str | int] | None = None) -> None:
        super().__init__(code, f"{place}: {problem}" if place else problem)
        self.place = place
        self.problem = problem
        self.has_exact_path = path is not None
        """Otherwise `path` is only the words of `place`, which may call an entry by its name."""
        self.path = tuple(re.findall(r"[^.\[\]]+", place) if path is None else path)


class BrokenRule(Refusal):
    """A fault in a rule set, caught before it could reach the log."""

    def __init__(self, message: str) -> None:
        super().__init__("broken_rule_set", message)


class DoesNotFit(Refusal):
    """An amendment is for another kind of act. If it names no commit, an earlier act is tried."""


def wrong(field: str, problem: str) -> NoReturn:
    raise WrongField("bad_encounter", field, problem)


def suggest(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest valid spelling, or else the valid ones."""
    options = list(known)
    if near := get_close_matches(word[:80].lower(), options, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {', '.join(options)}." if options else "There is nothing to choose from."
