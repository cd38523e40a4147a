"""What a campaign keeps of its party between encounters. It is stored, so it only gains fields with defaults."""

from collections.abc import Sequence

from msgspec import Struct

from tiltyard.domain.engine.core.sheet_rules import Document


class Party(Struct, frozen=True, omit_defaults=True):
    table: Document = {}
    """How they play, as fields of an encounter file: the rule set, the house rules and the pace."""
    characters: dict[str, Document] = {}
    """By id, the sheet of each player's character, as their last event left it."""
    sitting_out: tuple[str, ...] = ()
    """Those of the `characters` who are not in the present encounter."""


_TABLE_FIELDS = ("rules", "options", "slow", "deadline", "typed_dice")


def party_after(before: Party, file: Document, players: Sequence[Document], departed: Sequence[Document]) -> Party:
    """The party as the present encounter leaves it.

    `file` is that encounter as it stands, with its pace. `players` are the sheets of the players' characters who are in
    it, and `departed` the last sheets of those who were taken out of it.
    """
    characters = before.characters | {sheet["id"]: sheet for sheet in (*departed, *players)}
    present = {sheet["id"] for sheet in players}
    return Party(
        {field: file[field] for field in _TABLE_FIELDS if field in file},
        characters,
        tuple(who for who in characters if who not in present),
    )
