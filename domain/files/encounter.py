"""Reads an encounter, as a TOML or JSON document, into its rule set's setup."""

from msgspec.structs import replace

from tiltyard.domain.engine.core.refusal import Refusal, suggest
from tiltyard.domain.engine.core.ruleset import Rules, Setup
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.engine.reading.reader import Misfit, convert, field_of, place_of, shown, tidy
from tiltyard.domain.engine.reading.spelling import by_spelling, spelled_alike, squashed
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.domain.files.near_misses import refuse_first
from tiltyard.domain.files.questions import is_asked_figure, questions_in

SCHEMA_KEY = "$schema"
"""Tells an editor where the JSON Schema is, and is no part of the encounter."""
_MOST_NAMED = 12


class OpenQuestions(Refusal):
    """A sheet still has a "?" in place of a figure."""


def read_encounter(document: object) -> tuple[Rules, Setup]:
    """Raises `Refusal`, with the field and its problem."""
    rules, fields = _as_stated(*_rules_and_fields(document))
    refuse_open_questions(rules, fields)
    setup = convert(fields, rules.setup, "bad_encounter")
    refuse_first(rules.sheets.near_misses_in_setup(setup), "bad_encounter")
    return rules, _with_sides_joined(setup)


def try_out(rules: Rules, setup: Setup) -> None:
    """Creates the encounter and throws it away. Raises `Refusal` for a setup that the rules do not allow."""
    Journal(rules).play(creation("trial", setup, 0), now=0, salt=lambda: "0" * 32)


def refuse_open_questions(rules: Rules, document: Document) -> None:
    if questions := _open_questions(rules, document):
        more = f" There are {len(questions) - _MOST_NAMED} more." if questions[_MOST_NAMED:] else ""
        listed = " ".join(questions[:_MOST_NAMED]) + more
        raise OpenQuestions("bad_encounter", f'{listed} Put each answer in place of its "?".')


def _open_questions(rules: Rules, document: Document) -> list[str]:
    sheets = field_of(document, "combatants")
    return [
        f"{place_of(document, ('combatants', number, *question.path))}: {question.text}"
        for number, sheet in enumerate(sheets if isinstance(sheets, list | tuple) else [sheets])
        for question in questions_in(rules, sheet)
    ]


def _with_sides_joined(setup: Setup) -> Setup:
    """Left as typed, "Crew" and "crew" would fight each other."""
    sheets = getattr(setup, "combatants", ())
    if not all(isinstance(getattr(sheet, "side", None), str) for sheet in sheets):
        return setup
    sides = spelled_alike(sheet.side for sheet in sheets)
    if sides == [sheet.side for sheet in sheets]:
        return setup
    joined = tuple(replace(sheet, side=side) for sheet, side in zip(sheets, sides, strict=True))
    return replace(setup, combatants=joined)


def tidy_encounter(document: object, *, unfinished: bool = False) -> Document:
    """The same fields, checked and spelled cleanly. Raises `Refusal`.

    Open questions stay, for whoever will answer. With `unfinished`, so do the faults that a form can mend.
    """
    rules, fields = _as_stated(*_rules_and_fields(document))
    if not unfinished and not _open_questions(rules, fields):
        convert(fields, rules.setup, "bad_encounter")
    try:
        return dict(tidy(fields, rules.setup, keep=is_asked_figure, unfinished=unfinished))
    except Misfit as misfit:
        place = place_of(fields, misfit.path)
        raise Refusal("bad_encounter", f"{place}: {misfit.problem}".removeprefix(": ")) from None


def rules_called(name: str) -> Rules:
    """Raises `Refusal` if there is no such rule set."""
    return _rules_and_fields({"rules": name})[0]


def _as_stated(rules: Rules, fields: Document) -> tuple[Rules, Document]:
    """Once a sheet is read, a stated 0 cannot be told from a figure that was left out."""
    sheets = fields.get("combatants")
    if not isinstance(sheets, list | tuple):
        return rules, fields
    stated = [rules.sheets.as_stated(sheet) if isinstance(sheet, dict) else sheet for sheet in sheets]
    return rules, {**fields, "combatants": stated}


def _rules_and_fields(document: object) -> tuple[Rules, Document]:
    if not isinstance(document, dict):
        raise Refusal("bad_encounter", f"{shown(document)} is not an encounter, which has `rules` and `combatants`.")
    name = document.get("rules")
    if isinstance(name, str) and name in rule_set_names() and SCHEMA_KEY not in document:
        return rule_set(name), document
    key, name = _rules_named(document)
    fields = {field: value for field, value in document.items() if field != SCHEMA_KEY}
    return rule_set(name), fields | {key: name}


def _rules_named(document: Document) -> tuple[str, str]:
    """The key `rules` as this file spells it, and the rule set that it names."""
    given = field_of(document, "rules")
    if given is None:
        advice = "" if field_of(document, "combatants") else " For another tool's file, use `tiltyard import`."
        raise Refusal("bad_encounter", f"rules: This field is missing. {suggest('', rule_set_names())}{advice}")
    word = given[:80] if isinstance(given, str) else ""
    name = by_spelling(rule_set_names()).get(squashed(word))
    if name is None:
        raise Refusal("bad_encounter", f"rules: {shown(given)} is not a rule set. {suggest(word, rule_set_names())}")
    return next(key for key in document if squashed(str(key)[:80]) == "rules"), name
