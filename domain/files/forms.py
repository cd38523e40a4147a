"""What a client's forms for an encounter file need from its rule set, so that they hold no rules themselves."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from msgspec import Struct

from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.reading.fields import Fields, describe_fields_within
from tiltyard.domain.files.encounter import rules_called
from tiltyard.domain.files.ids import RESERVED_IDS
from tiltyard.domain.files.questions import Question, questions_in


class Form(Struct, frozen=True):
    fields: Fields
    reference: Any
    reserved_ids: tuple[str, ...]


def form_for(rule_set: str) -> Form:
    """Raises `Refusal` if there is no such rule set."""
    return _form_for(rules_called(rule_set).name)


@cache
def _form_for(exact_name: str) -> Form:
    rules = rules_called(exact_name)
    return Form(describe_fields_within(rules.setup, *rules.commands), rules.sheets.reference(), RESERVED_IDS)


def questions_for(rule_set: str, sheets: Iterable[Document]) -> list[list[Question]]:
    """Raises `Refusal` if there is no such rule set."""
    rules = rules_called(rule_set)
    return [questions_in(rules, sheet) for sheet in sheets]
