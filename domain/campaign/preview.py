"""The party with the GM's edits on top, for an editor of the next encounter. Nothing is stored."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from tiltyard.domain.campaign.edits import Edits, with_edits
from tiltyard.domain.campaign.following import with_edits_followed
from tiltyard.domain.campaign.identity import player_meant
from tiltyard.domain.campaign.party import Party
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.sheet_rules import Document
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.encounter import tidy_encounter
from tiltyard.domain.files.questions import questions_in


class PartyPreview(Struct, frozen=True):
    party: Party
    """As it stands, with no edits."""
    edited: dict[str, Document]
    """By id, each character or belonging that was changed or stated again. The edits are not checked."""
    stated: list[str | None]
    """For each stated sheet, the character whom it describes, or None for someone new."""


def preview_party(party: Party, changes: Edits, was: Edits, stated: Sequence[Document]) -> PartyPreview:
    """`stated` are sheets from a file, as of a player who has advanced their character in another tool."""
    rules, meant = rule_set(party.table["rules"]), list[str | None]()
    followed, changes = with_edits_followed(rules.sheets, party, changes, was)
    members = followed.members()
    edited = {
        id: with_edits(rules.sheets, members[id], fields, was.get(id, {}))
        for id, fields in changes.items()
        if id in members
    }
    characters = {who: sheet for who, sheet in party.characters.items() if who not in party.made_for}
    for given in stated:
        who = None
        # A sheet that cannot be read, or that may be someone else's, is left to stand as someone new.
        with suppress(Refusal):
            [sheet] = tidy_encounter({"rules": rules.name, "combatants": [given]})["combatants"]
            if (known := player_meant(sheet, characters)) and known["id"] not in meant:
                who = known["id"]
                now = _restated(rules, known, sheet)
                edited[who] = with_edits(rules.sheets, now, _unstated(changes.get(who, {}), sheet), was.get(who, {}))
        meant.append(who)
    return PartyPreview(party, edited, meant)


def _restated(rules: Rules, carried: Document, stated: Document) -> Document:
    """They keep their id and side. A field with an open question stays open, for the GM to answer."""
    asked = {str(question.path[0]) for question in questions_in(rules, stated)}
    answered = {field: value for field, value in stated.items() if field not in asked}
    stand_ins = {field: carried[field] for field in asked if field in carried}
    sheet = rules.sheets.returning(carried, answered | stand_ins)
    return sheet | {field: stated[field] for field in asked} | {"id": carried["id"], "side": carried["side"]}


def _unstated(changes: Document, stated: Document) -> Document:
    """The GM's earlier changes give way to the file where it has the same field, except for the side."""
    return {field: value for field, value in changes.items() if field not in stated or field == "side"}
