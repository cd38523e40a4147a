"""Which entries of the next encounter's file describe someone or something of the party, and which are new."""

import re
from collections.abc import Callable, Mapping
from typing import NoReturn

from tiltyard.domain.campaign.party import Party, named_alike
from tiltyard.domain.engine.core.refusal import wrong
from tiltyard.domain.engine.core.sheet_rules import Document, SheetRules
from tiltyard.domain.engine.reading.spelling import words_of
from tiltyard.domain.files.ids import is_made_from, is_nameless, unused_id

Recognise = Callable[[Document, Mapping[str, Document]], Document | None]


def settle_ids(sheets: SheetRules, encounter: Document, party: Party) -> None:
    """Afterwards, an entry has an id of the party's only if it describes that character or belonging."""
    parts = dict.fromkeys(("combatants", *sheets.id_lists, *sheets.belongings))
    members = party.members()
    # A sheet with a count may enter as copies, whose ids are its own with a number.
    stems = {re.sub("-[0-9]+$", "", who) for who in members}
    taken = {*members, *stems, *(entry["id"] for part in parts for entry in encounter.get(part, ()))}

    def settle(part: str, own: Mapping[str, Document], meant_by: Recognise) -> dict[str, str]:
        new_ids: dict[str, str] = {}
        for entry in encounter.get(part, ()):
            given = entry["id"]
            if given in new_ids:
                wrong(f"{part}[{entry['name']}].id", f"{given!r} is taken.")
            meant = meant_by(entry, own)
            if meant and meant["id"] not in new_ids.values():
                entry["id"] = meant["id"]
            elif given in members or (given in stems and _is_a_group_of_foes(entry)):
                entry["id"] = unused_id(given, taken)
                taken.add(entry["id"])
            new_ids[given] = entry["id"]
        return new_ids

    combatants = settle("combatants", party.characters, player_meant)
    for part in sheets.belongings:
        settle(part, party.belongings.get(part, {}), _belonging_meant)
    for part, field in sheets.id_lists.items():
        for entry in encounter.get(part, ()):
            if field in entry:
                entry[field] = [combatants.get(who, who) for who in entry[field]]


def _is_a_group_of_foes(entry: Document) -> bool:
    return entry.get("control") == "gm" and entry.get("count", 1) != 1


def _belonging_meant(entry: Document, owned: Mapping[str, Document]) -> Document | None:
    known = owned.get(entry["id"])
    return known if known and named_alike(known, entry) and entry.get("party") is not False else None


def player_meant(entry: Document, party: Mapping[str, Document]) -> Document | None:
    """The returning character whom this entry describes. An id alone does not tell: two names can give the same one."""
    player, name = party.get(entry["id"]), entry["name"]
    if player and named_alike(player, entry):
        if entry.get("control") == "gm":
            _refuse(entry, player, 'take out control = "gm"')
        return player
    if entry.get("control") == "gm":
        return None
    if is_made_from(entry["id"], name) or is_nameless(entry["id"]):
        namesakes = (each for each in party.values() if named_alike(each, entry))
        return next((each for each in namesakes if _could_be_one_name(each["id"], entry["id"])), None)
    if player and words_of(name)[:1] != words_of(player["name"])[:1]:
        _refuse(entry, player, f"write the name as {player['name']!r}")
    return player


def _refuse(entry: Document, player: Document, mend: str) -> NoReturn:
    wrong(
        f"combatants[{entry['name']}].id",
        f"{entry['id']!r} is the id of {player['name']}, a player's character who comes on from the last encounter. "
        f"For someone else, give another id. For that character, {mend}.",
    )


def _could_be_one_name(carried: str, stated: str) -> bool:
    """Whether two imports could have given one name these two ids."""
    return is_nameless(carried) or carried.startswith(f"{stated}-")
