"""All that a rule set imports of the engine. `docs/rule-sets.md` is the guide to it."""

from tiltyard.domain.engine.core.citation import Citation
from tiltyard.domain.engine.core.commands import (
    MAX_COMBATANTS,
    MAX_DICE,
    Amendment,
    Choose,
    Command,
    Declaration,
    GmCommand,
    Id,
    Key,
    Label,
    Name,
    Ruling,
    Seq,
    Text,
    commands_in,
)
from tiltyard.domain.engine.core.play import Play, Suspended
from tiltyard.domain.engine.core.refusal import DoesNotFit, Refusal, suggest, wrong
from tiltyard.domain.engine.core.rolls import Scoring
from tiltyard.domain.engine.core.ruleset import AnyPrompt, Ask, Choice, Detail, Names, Rule, RuleSet, Setup, Tally
from tiltyard.domain.engine.core.sheet_rules import Belongings, Document, NearMiss, SheetRules
from tiltyard.domain.engine.core.state import Plural
from tiltyard.domain.engine.core.versions import Added, Case, Change, Decide, Lost, Replaced, edited
from tiltyard.domain.engine.core.words import count
from tiltyard.domain.engine.projection.working import Figure, signed
from tiltyard.domain.engine.prompts.step import Step, pick_named
from tiltyard.domain.engine.reading.fields import Fields, describe_fields
from tiltyard.domain.engine.reading.spelling import (
    by_spelling,
    key_of,
    spelled_alike,
    squashed,
    truth,
    whole_number,
    words_of,
)
from tiltyard.events.base import Event, Reason, Reveal, Secret, Value
from tiltyard.events.corrections import Figures
from tiltyard.events.table import Entered, Offer, Pick

__all__ = [
    "MAX_COMBATANTS",
    "MAX_DICE",
    "Added",
    "Amendment",
    "AnyPrompt",
    "Ask",
    "Belongings",
    "Case",
    "Change",
    "Choice",
    "Choose",
    "Citation",
    "Command",
    "Decide",
    "Declaration",
    "Detail",
    "Document",
    "DoesNotFit",
    "Entered",
    "Event",
    "Fields",
    "Figure",
    "Figures",
    "GmCommand",
    "Id",
    "Key",
    "Label",
    "Lost",
    "Name",
    "Names",
    "NearMiss",
    "Offer",
    "Pick",
    "Play",
    "Plural",
    "Reason",
    "Refusal",
    "Replaced",
    "Reveal",
    "Rule",
    "RuleSet",
    "Ruling",
    "Scoring",
    "Secret",
    "Seq",
    "Setup",
    "SheetRules",
    "Step",
    "Suspended",
    "Tally",
    "Text",
    "Value",
    "by_spelling",
    "commands_in",
    "count",
    "describe_fields",
    "edited",
    "key_of",
    "pick_named",
    "signed",
    "spelled_alike",
    "squashed",
    "suggest",
    "truth",
    "whole_number",
    "words_of",
    "wrong",
]
