"""The file of a campaign's next encounter: what the GM wrote, with the party, house rules and pace carried in."""

from collections.abc import Mapping, Sequence
from typing import NoReturn

from tiltyard.domain.engine.core.refusal import Refusal, wrong
from tiltyard.domain.engine.core.sheet_rules import Document, SheetRules
from tiltyard.domain.engine.reading.reader import field_of
from tiltyard.domain.engine.reading.spelling import spelled_alike, words_of
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.encounter import read_encounter, refuse_open_questions, tidy_encounter
from tiltyard.domain.files.ids import is_made_from, is_nameless, unused_id


def next_document(previous: Document, players: Sequence[Document], document: object, party: bool) -> Document:
    """An encounter file, for `read_encounter`. Raises `Refusal`.

    `previous` is the last encounter's file, of which `rules`, `options` and the pace are read, and `players` are its
    players' sheets as they stand. Without `party`, `document` holds everyone already, and its `options` are whole.
    """
    if isinstance(document, dict) and field_of(document, "rules") is None:
        document = {**document, "rules": previous["rules"]}
    encounter = tidy_encounter(document)
    rules = rule_set(encounter["rules"])
    refuse_open_questions(rules, encounter)
    # A file that sets either of these two sets the pace as a whole.
    sets_pace = "slow" in encounter or "deadline" in encounter
    inherited = ("typed_dice",) if sets_pace else ("slow", "deadline", "typed_dice")
    encounter = {field: previous[field] for field in inherited if field in previous} | encounter
    if encounter["rules"] != previous["rules"]:
        if party:
            wrong("rules", f"the party was made for {previous['rules']!r}, and cannot change rule sets.")
        return encounter
    house_rules = previous.get("options", {})
    if "options" in rules.setup.__struct_fields__ and "options" not in encounter:
        encounter["options"] = house_rules
    elif party and encounter.get("options"):
        encounter["options"] = _laid_over(house_rules, encounter["options"])
    if party:
        _add_party(rules.sheets, encounter, players)
    return encounter


def _laid_over(old: Document, new: Document) -> Document:
    """The new house rules replace the old one by one. A rule that is a table is replaced entry by entry."""
    tables = {name: old[name] | value for name, value in new.items() if isinstance(value, dict) and name in old}
    return {**old, **new, **tables}


def _add_party(sheets: SheetRules, encounter: Document, players: Sequence[Document]) -> None:
    """The party comes first. An entry of the file that describes one of them is merged with their carried sheet."""
    entries: list[Document] = encounter.get("combatants", [])
    _check_ids_differ(entries)
    party = {player["id"]: player for player in players}
    taken = {*party, *(entry["id"] for part in ("combatants", *sheets.id_lists) for entry in encounter.get(part, ()))}
    new_ids: dict[str, str] = {}
    restated: dict[str, Document] = {}
    newcomers = []
    for entry in entries:
        player = _player_meant(entry, party)
        if player and player["id"] not in restated:
            restated[player["id"]] = entry
            new_ids[entry["id"]] = player["id"]
        else:
            newcomers.append(entry)
            if entry["id"] in party:
                new_ids[entry["id"]] = unused_id(entry["id"], taken)
                taken.add(new_ids[entry["id"]])
    _change_ids(sheets, encounter, new_ids)
    for who, player in party.items():
        if who in restated:
            party[who] = sheets.returning(player, restated[who])
        else:
            _check_carried(encounter, player)
    encounter["combatants"] = [*party.values(), *newcomers]


def _check_carried(encounter: Document, player: Document) -> None:
    """A sheet from an earlier release may hold a near miss. The refusal must say that the file is not at fault."""
    rules_and_options = {field: value for field, value in encounter.items() if field in ("rules", "options")}
    try:
        read_encounter({**rules_and_options, "combatants": [player]})
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} That is on the sheet that {player['name']} brings from the last encounter. "
            "Put a mended copy in this file: `tiltyard party` prints the sheet.",
        ) from None


def _check_ids_differ(entries: Sequence[Document]) -> None:
    seen = set()
    for entry in entries:
        if entry["id"] in seen:
            wrong(f"combatants[{entry['name']}].id", f"{entry['id']!r} is taken.")
        seen.add(entry["id"])


def _player_meant(entry: Document, party: Mapping[str, Document]) -> Document | None:
    """The returning character whom this entry describes. An id alone does not tell: two names can give the same one."""
    player, name = party.get(entry["id"]), entry["name"]
    if player and _named_alike(player, entry):
        if entry.get("control") == "gm":
            _refuse(entry, player, 'take out control = "gm"')
        return player
    if entry.get("control") == "gm":
        return None
    if is_made_from(entry["id"], name) or is_nameless(entry["id"]):
        namesakes = (each for each in party.values() if _named_alike(each, entry))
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


def _named_alike(one: Document, other: Document) -> bool:
    return len(set(spelled_alike([one["name"], other["name"]]))) == 1


def _change_ids(sheets: SheetRules, encounter: Document, new_ids: Mapping[str, str]) -> None:
    """Wherever the file names one of its own combatants."""
    for entry in encounter.get("combatants", ()):
        entry["id"] = new_ids.get(entry["id"], entry["id"])
    for part, field in sheets.id_lists.items():
        for entry in encounter.get(part, ()):
            if field in entry:
                entry[field] = [new_ids.get(who, who) for who in entry[field]]
