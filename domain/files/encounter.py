"""Reads an encounter, as a TOML or JSON document, into its rule set's setup."""

from typing import Any

from msgspec.structs import replace

from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.ruleset import Rules, Setup
from tiltyard.domain.engine.reading.reader import Misfit, convert, field_of, place_of, shown, tidy
from tiltyard.domain.engine.reading.spelling import by_spelling, spelled_alike, squashed
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.domain.files.near_misses import check_encounter
from tiltyard.domain.files.questions import questions_in

SCHEMA_KEY = "$schema"
"""Tells an editor where the JSON Schema is, and is no part of the encounter."""
_MOST_NAMED = 12


def read_encounter(document: object) -> tuple[Rules, Setup]:
    """Raises `Refusal`, with the field and its problem."""
    rules, fields = _rules_and_fields(document)
    refuse_open_questions(fields)
    setup = convert(fields, rules.setup, "bad_encounter")
    check_encounter(setup)
    return rules, _with_sides_joined(setup)


def refuse_open_questions(document: dict[str, object]) -> None:
    if questions := _open_questions(document):
        more = f" There are {len(questions) - _MOST_NAMED} more." if questions[_MOST_NAMED:] else ""
        listed = " ".join(questions[:_MOST_NAMED]) + more
        raise Refusal("bad_encounter", f'{listed} Put each answer in place of its "?".')


def _open_questions(document: dict[str, object]) -> list[str]:
    sheets = field_of(document, "combatants")
    return [
        f"{place_of(document, ('combatants', number, *path))}: {question}"
        for number, sheet in enumerate(sheets if isinstance(sheets, list | tuple) else [sheets])
        for path, question in questions_in(sheet)
    ]


def _with_sides_joined(setup: Setup) -> Setup:
    """Left as typed, "Crew" and "crew" would fight each other."""
    sheets = getattr(setup, "combatants", ())
    sides = spelled_alike(sheet.side for sheet in sheets)
    if sides == [sheet.side for sheet in sheets]:
        return setup
    joined = tuple(replace(sheet, side=side) for sheet, side in zip(sheets, sides, strict=True))
    return replace(setup, combatants=joined)


def tidy_encounter(document: object) -> dict[str, Any]:
    """The same fields, checked and spelled cleanly. Open questions stay, for whoever will answer. Raises `Refusal`."""
    rules, fields = _rules_and_fields(document)
    if not _open_questions(fields):
        convert(fields, rules.setup, "bad_encounter")
    try:
        return dict(tidy(fields, rules.setup, keep_questions=True))
    except Misfit as misfit:
        place = place_of(fields, misfit.path)
        raise Refusal("bad_encounter", f"{place}: {misfit.problem}".removeprefix(": ")) from None


def _rules_and_fields(document: object) -> tuple[Rules, dict[str, object]]:
    if not isinstance(document, dict):
        raise Refusal("bad_encounter", f"{shown(document)} is not an encounter, which has `rules` and `combatants`.")
    name = document.get("rules")
    if not isinstance(name, str) or name not in rule_set_names() or SCHEMA_KEY in document:
        key, name = _rules_named(document)
        document = {**{field: value for field, value in document.items() if field != SCHEMA_KEY}, key: name}
    return rule_set(name), document


def _rules_named(document: dict[str, object]) -> tuple[str, str]:
    given = field_of(document, "rules")
    if given is None:
        advice = "" if field_of(document, "combatants") else " For another tool's file, use `tiltyard import`."
        raise Refusal("bad_encounter", f"rules: This field is missing. {suggest('', rule_set_names())}{advice}")
    word = given[:80] if isinstance(given, str) else ""
    name = by_spelling(rule_set_names()).get(squashed(word))
    if name is None:
        raise Refusal("bad_encounter", f"rules: {shown(given)} is not a rule set. {suggest(word, rule_set_names())}")
    return next(key for key in document if squashed(str(key)[:80]) == "rules"), name
