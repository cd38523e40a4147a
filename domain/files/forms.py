"""What a client's forms for an encounter file need from its rule set, so that they hold no rules themselves."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from msgspec import Struct, structs, to_builtins

from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.fields import Fields, describe_fields_within
from tiltyard.domain.files.encounter import rules_called
from tiltyard.domain.files.ids import RESERVED_IDS
from tiltyard.domain.files.questions import MAX_QUESTIONS, Question, questions_in


class Form(Struct, frozen=True):
    fields: Fields
    reference: Any
    reserved_ids: tuple[str, ...]
    id_lists: dict[str, str]
    """For each list of the file whose entries name combatants, the field that holds their ids."""
    side_fields: tuple[str, ...]
    placement: tuple[str, ...]
    """The fields of a sheet that refer to one encounter's map or combatants."""
    standard_options: Document | None
    """Each house rule as it is if a file leaves it out. None if the rule set has no `options`."""


def form_for(rule_set: str) -> Form:
    """Raises `Refusal` if there is no such rule set."""
    return _form_for(rules_called(rule_set).name)


@cache
def _form_for(exact_name: str) -> Form:
    rules = rules_called(exact_name)
    return Form(
        fields=describe_fields_within(rules.setup, *rules.commands),
        reference=rules.sheets.reference(),
        reserved_ids=RESERVED_IDS,
        id_lists=dict(rules.sheets.id_lists),
        side_fields=rules.sheets.side_fields,
        placement=rules.sheets.placement,
        standard_options=_standard_options(rules.setup),
    )


def _standard_options(setup: type[Struct]) -> Document | None:
    field = next((field for field in structs.fields(setup) if field.name == "options"), None)
    if field is None or not isinstance(field.default, Struct):
        return None
    return dict(to_builtins(structs.asdict(field.default)))


def questions_for(rule_set: str, sheets: Iterable[Document]) -> list[list[Question]]:
    """Raises `Refusal` if there is no such rule set, or if the sheets have too many."""
    rules = rules_called(rule_set)
    found, total = [], 0
    for sheet in sheets:
        found.append(questions_in(rules, sheet))
        total += len(found[-1])
        if total > MAX_QUESTIONS:
            raise Refusal(
                "too_big", f"These sheets have over {MAX_QUESTIONS:,} open questions. Ask about fewer at once."
            )
    return found
