"""What a campaign keeps of its party between encounters. It is stored, so it only gains fields with defaults."""

from collections.abc import Collection, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from tiltyard.domain.engine.core.sheet_rules import Belongings, Document
from tiltyard.domain.engine.reading.spelling import spelled_alike
from tiltyard.domain.engine.registry import rule_set, rule_set_names

V = TypeVar("V")


class Party(Struct, frozen=True, omit_defaults=True):
    table: Document = {}
    """How they play, as fields of an encounter file: the rule set, the house rules and the pace."""
    characters: dict[str, Document] = {}
    """By id, the sheet of each player's character, as their last event left it."""
    sitting_out: tuple[str, ...] = ()
    """Those of the `characters` who are not in the present encounter."""
    belongings: dict[str, dict[str, Document]] = {}
    """What the party owns, by the file's list, such as `vehicles`, and then by id."""
    left_behind: tuple[str, ...] = ()
    """Those of the `belongings` that are not in the present encounter."""
    session: Document = {}
    """The fields of an encounter file that last until a new session, such as `story_points`."""
    house_rules: dict[str, Document] = {}
    """The `options` of each other rule set that they have played."""
    made_for: dict[str, str] = {}
    """The rule set of each character whose sheet is for another game system than the present one."""

    def members(self) -> dict[str, Document]:
        """The characters and the belongings, by id."""
        owned = {id: entry for entries in self.belongings.values() for id, entry in entries.items()}
        return owned | self.characters

    def without(self, retired: Collection[str]) -> "Party":
        """Less these characters and belongings."""

        def rest(by_id: dict[str, V]) -> dict[str, V]:
            return {id: each for id, each in by_id.items() if id not in retired}

        return replace(
            self,
            characters=rest(self.characters),
            sitting_out=tuple(who for who in self.sitting_out if who not in retired),
            belongings={part: rest(entries) for part, entries in self.belongings.items()},
            left_behind=tuple(id for id in self.left_behind if id not in retired),
            made_for=rest(self.made_for),
        )

    def with_newcomers_of(self, later: "Party") -> "Party":
        """For when the encounter that they joined in leaves the campaign. They stay in it."""
        return replace(self, characters=later.characters | self.characters)


_TABLE_FIELDS = ("rules", "options", "slow", "deadline", "typed_dice")


def party_after(before: Party, file: Document, players: Sequence[Document], departed: Sequence[Document]) -> Party:
    """The party as the present encounter leaves it.

    `file` is that encounter as it stands, with its pace. `players` are the sheets of the players' characters who are in
    it, and `departed` the last sheets of those who were taken out of it.
    """
    rules, sheets = file["rules"], rule_set(file["rules"]).sheets
    seen = {sheet["id"]: sheet for sheet in (*departed, *players)}
    characters, present = before.characters | seen, {sheet["id"] for sheet in players}
    owned = belongings_in(file)
    belongings = {part: _not_lost(entries, file.get(part, ())) for part, entries in before.belongings.items()}
    belongings |= {part: belongings.get(part, {}) | entries for part, entries in owned.items()}
    last_rules = str(before.table.get("rules", rules))
    house_rules = before.house_rules | {last_rules: before.table.get("options", {})}
    made_for = {who: before.made_for.get(who, last_rules) for who in characters if who not in seen}
    return Party(
        table={field: file[field] for field in _TABLE_FIELDS if field in file},
        characters=characters,
        sitting_out=tuple(who for who in characters if who not in present),
        belongings={part: entries for part, entries in belongings.items() if entries},
        left_behind=tuple(
            id for part, entries in belongings.items() for id in entries if id not in owned.get(part, ())
        ),
        session=before.session | {field: file[field] for field in sheets.session_fields if field in file},
        house_rules={name: options for name, options in house_rules.items() if name != rules},
        made_for={who: name for who, name in made_for.items() if not is_same_game(name, rules)},
    )


def belongings_in(file: Document) -> dict[str, dict[str, Document]]:
    """What the party owns in an encounter as it stands, by the file's list and then by id."""
    kinds = rule_set(file["rules"]).sheets.belongings
    owned = {
        part: {entry["id"]: _out_of_its_scene(kind, entry) for entry in file.get(part, ()) if entry.get("party")}
        for part, kind in kinds.items()
    }
    return {part: entries for part, entries in owned.items() if entries}


def party_file(file: Document, players: Sequence[Document]) -> Document:
    """Those of the party who are in this encounter, with what they own there, as an encounter file."""
    owned = {part: list(entries.values()) for part, entries in belongings_in(file).items()}
    return {"rules": file["rules"], "combatants": list(players), **owned}


def is_same_game(one: str, other: str) -> bool:
    """Whether these two rule sets take the same sheets."""
    if one == other:
        return True
    systems = [rule_set(name).sheets.system if name in rule_set_names() else "" for name in (one, other)]
    return systems[0] == systems[1] != ""


def named_alike(one: Document, other: Document) -> bool:
    return len(set(spelled_alike([one["name"], other["name"]]))) == 1


def _out_of_its_scene(kind: Belongings, entry: Document) -> Document:
    return {field: value for field, value in entry.items() if field not in kind.scene_fields}


def _not_lost(owned: dict[str, Document], entries: Sequence[Document]) -> dict[str, Document]:
    """Less those that the encounter has in other hands."""
    others = {entry["id"]: entry for entry in entries if not entry.get("party")}
    return {id: entry for id, entry in owned.items() if not (id in others and named_alike(entry, others[id]))}
