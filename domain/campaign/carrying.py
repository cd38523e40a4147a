"""The file of a campaign's next encounter: what the GM wrote, with the party, house rules and pace carried in."""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from tiltyard.domain.campaign.returning import Sheet, returning_sheet
from tiltyard.domain.engine.core.refusal import Refusal, wrong
from tiltyard.domain.engine.reading.reader import field_of
from tiltyard.domain.engine.reading.spelling import spelled_alike, words_of
from tiltyard.domain.files.encounter import read_encounter, refuse_open_questions, tidy_encounter
from tiltyard.domain.files.ids import is_made_from, is_nameless, unused_id


def next_document(
    previous: Mapping[str, Any], players: Sequence[Sheet], document: object, party: bool
) -> dict[str, Any]:
    """An encounter file, for `read_encounter`. Raises `Refusal`.

    `previous` is the last encounter's file, of which `rules`, `options` and the pace are read, and `players` are its
    players' sheets as they stand. Without `party`, `document` holds everyone already, and its `options` are whole.
    """
    if isinstance(document, dict) and field_of(document, "rules") is None:
        document = {**document, "rules": previous["rules"]}
    encounter = tidy_encounter(document)
    refuse_open_questions(encounter)
    # A file that sets either of these two sets the pace as a whole.
    pace = () if "slow" in encounter or "deadline" in encounter else ("slow", "deadline")
    encounter = {field: previous[field] for field in (*pace, "typed_dice") if field in previous} | encounter
    if encounter["rules"] != previous["rules"]:
        if party:
            wrong("rules", f"the party was made for {previous['rules']!r}, and cannot change rule sets.")
        return encounter
    house_rules = previous.get("options", {})
    if "options" not in encounter:
        encounter["options"] = house_rules
    elif party and encounter["options"]:
        encounter["options"] = _laid_over(house_rules, encounter["options"])
    if party:
        _add_party(encounter, players)
    return encounter


def _laid_over(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Rule by rule, and in a table of the house's weapons or armor entry by entry."""
    tables = {name: old[name] | value for name, value in new.items() if isinstance(value, dict) and name in old}
    return {**old, **new, **tables}


def _add_party(encounter: dict[str, Any], players: Sequence[Sheet]) -> None:
    entries: list[Sheet] = encounter.get("combatants", [])
    _check_ids_differ(entries)
    party = {player["id"]: player for player in players}
    taken = {*party, *(each["id"] for each in (*entries, *encounter.get("vehicles", ())))}
    new_ids: dict[str, str] = {}
    listed: dict[str, Sheet] = {}
    others = []
    for entry in entries:
        player = _player_meant(entry, party)
        if player and player["id"] not in listed:
            listed[player["id"]] = entry
            new_ids[entry["id"]] = player["id"]
        else:
            others.append(entry)
            if entry["id"] in party:
                new_ids[entry["id"]] = unused_id(entry["id"], taken)
                taken.add(new_ids[entry["id"]])
    _change_ids(encounter, new_ids)
    returning = [returning_sheet(player, listed[who]) if who in listed else player for who, player in party.items()]
    for who, player in party.items():
        if who not in listed:
            _check_carried(encounter, player)
    encounter["combatants"] = [*returning, *others]


def _check_carried(encounter: Mapping[str, Any], player: Sheet) -> None:
    """An earlier release let slips such as "Peirce 2" into play. A plain refusal would seem to be about the file."""
    try:
        read_encounter({"rules": encounter["rules"], "options": encounter["options"], "combatants": [player]})
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} That is on the sheet that {player['name']} brings from the last encounter. "
            "Put a mended copy in this file: `tiltyard party` prints the sheet.",
        ) from None


def _check_ids_differ(entries: Sequence[Sheet]) -> None:
    seen = set()
    for entry in entries:
        if entry["id"] in seen:
            wrong(f"combatants[{entry['name']}].id", f"{entry['id']!r} is taken.")
        seen.add(entry["id"])


def _player_meant(entry: Sheet, party: Mapping[str, Sheet]) -> Sheet | None:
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
        return next((each for each in namesakes if _imports_differ(each["id"], entry["id"])), None)
    if player and words_of(name)[:1] != words_of(player["name"])[:1]:
        _refuse(entry, player, f"write the name as {player['name']!r}")
    return player


def _refuse(entry: Sheet, player: Sheet, mend: str) -> NoReturn:
    wrong(
        f"combatants[{entry['name']}].id",
        f"{entry['id']!r} is the id of {player['name']}, a player's character who comes on from the last encounter. "
        f"For someone else, give another id. For that character, {mend}.",
    )


def _imports_differ(carried: str, stated: str) -> bool:
    """Whether two imports could have given one name these two ids."""
    return is_nameless(carried) or carried.startswith(f"{stated}-")


def _named_alike(one: Sheet, other: Sheet) -> bool:
    return len(set(spelled_alike([one["name"], other["name"]]))) == 1


def _change_ids(encounter: dict[str, Any], new_ids: Mapping[str, str]) -> None:
    """Wherever the file names one of its own combatants."""
    for entry in encounter.get("combatants", ()):
        entry["id"] = new_ids.get(entry["id"], entry["id"])
    for part, field in (("combatants", "engages"), ("vehicles", "aboard")):
        for entry in encounter.get(part, ()):
            if field in entry:
                entry[field] = [new_ids.get(who, who) for who in entry[field]]
