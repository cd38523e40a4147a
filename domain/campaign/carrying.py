"""The file of a campaign's next encounter: what the GM wrote, with the party, house rules and pace carried in."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec

from tiltyard.domain.campaign.edits import Edits, with_edits
from tiltyard.domain.campaign.following import with_edits_followed
from tiltyard.domain.campaign.identity import settle_ids
from tiltyard.domain.campaign.party import Party, is_same_game, named_alike
from tiltyard.domain.engine.core.refusal import Refusal, suggest, wrong
from tiltyard.domain.engine.core.ruleset import Rules
from tiltyard.domain.engine.core.sheet_rules import Document, SheetRules
from tiltyard.domain.engine.core.state import Table
from tiltyard.domain.engine.reading.reader import field_of
from tiltyard.domain.engine.reading.spelling import spelled_alike
from tiltyard.domain.engine.registry import rule_set
from tiltyard.domain.files.encounter import read_encounter, refuse_open_questions, tidy_encounter


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How the party goes on. By default, all who are in the present encounter come as they stand."""

    party: bool = True
    """Without it, the file holds everyone and everything already, and its `options` are whole."""
    changes: Edits = field(default_factory=dict)
    was: Edits = field(default_factory=dict)
    """The changed fields as the GM found them. See `with_edits`."""
    sit_out: Collection[str] = ()
    bring: Collection[str] = ()
    new_session: bool = False
    whole_options: bool = False


def next_document(party: Party, document: object, plan: Plan) -> Document:
    """An encounter file, for `read_encounter`. `party` is as it stands now. Raises `Refusal`."""
    if isinstance(document, dict) and field_of(document, "rules") is None:
        document = {**document, "rules": party.table["rules"]}
    _check_plan(party, plan)
    if plan.party and isinstance(document, dict):
        document, plan = _short_entries_as_changes(party, document, plan)
    encounter = tidy_encounter(document)
    rules = rule_set(encounter["rules"])
    refuse_open_questions(rules, encounter)
    if plan.party and not is_same_game(party.table["rules"], rules.name):
        wrong("rules", f"the party was made for {party.table['rules']!r}, and cannot change rule sets across games.")
    encounter = _pace_for(party, encounter) | encounter | _options_for(rules, party, encounter, plan)
    session = {} if plan.new_session else _known_to(rules.setup, party.session)
    if not plan.party:
        _mark_belongings(rules.sheets, party, encounter)
        return session | encounter
    _add_party(rules, party, encounter, plan)
    # Like harm, what lasts the session is not undone by a file that was saved earlier.
    return encounter | session


def refuse_lost_encounter(rules: Rules, table: Table[Any]) -> None:
    """`table` is the next encounter just after its creation, before it is stored."""
    everyone = rules.tally(table.game)
    players = [tally for who, tally in everyone.items() if who in table.house.seats]
    sides = {tally.side for tally in players}
    has_foes = any(tally.side not in sides for tally in everyone.values())
    if table.scene.ending and has_foes and players and all(tally.out for tally in players):
        raise Refusal(
            "party_down",
            "The whole party is down, so this encounter would be lost at once. "
            "Heal someone first, or go on with no foes, or do not start at once.",
        )


def _check_plan(party: Party, plan: Plan) -> None:
    members = party.members()
    for name, ids in (("changes", plan.changes), ("sit_out", plan.sit_out), ("bring", plan.bring)):
        if ids and not plan.party:
            wrong(name, "this needs the party. With `party` false, the file holds everyone.")
        for id in ids:
            if id not in members:
                wrong(name, f"the party has no {id!r}. {suggest(id, members)}")
    for id in plan.bring:
        if id in plan.sit_out:
            wrong("bring", f"{members[id]['name']} cannot both come and sit out.")
        if id in party.made_for:
            wrong("bring", f"{members[id]['name']} was made for {party.made_for[id]!r}, which is another game system.")
    for id, fields in plan.changes.items():
        if fields.get("id", id) != id:
            wrong(f"changes.{id}.id", "an id lasts the campaign. The name can be changed.")


def _short_entries_as_changes(party: Party, document: Document, plan: Plan) -> tuple[Document, Plan]:
    """An entry with an id of the party's and no name brings that one along, and changes only the fields that it has."""
    document, short = dict(document), {}
    for part, own in {"combatants": party.characters, **party.belongings}.items():
        if not isinstance(entries := document.get(part), list):
            continue
        document[part] = []
        for entry in entries:
            id = field_of(entry, "id")
            if isinstance(id, str) and id in own and id not in short and field_of(entry, "name") is None:
                short[id] = entry
            else:
                document[part].append(entry)
    changes = {id: short.get(id, {}) | plan.changes.get(id, {}) for id in (*short, *plan.changes)}
    return document, replace(plan, changes=changes, bring=(*plan.bring, *short))


# The table


def _pace_for(party: Party, encounter: Document) -> Document:
    # A file that sets either of these two sets the pace as a whole.
    sets_pace = "slow" in encounter or "deadline" in encounter
    inherited = ("typed_dice",) if sets_pace else ("slow", "deadline", "typed_dice")
    return {name: party.table[name] for name in inherited if name in party.table}


def _options_for(rules: Rules, party: Party, encounter: Document, plan: Plan) -> Document:
    """The file's `options` field, if its rule set has one."""
    kinds = {each.name: each.type for each in msgspec.structs.fields(rules.setup)}
    if "options" not in kinds:
        return {}
    remembered, stated = _house_rules(rules, party, kinds["options"]), encounter.get("options")
    if stated is None:
        return {"options": remembered} if remembered else {}
    is_whole = plan.whole_options or not plan.party or not stated
    return {"options": stated if is_whole else _laid_over(remembered, stated)}


def _house_rules(rules: Rules, party: Party, options: type) -> Document:
    """A rule set that is new to the party starts with those house rules of its game system that it has too."""
    last_rules, last_options = party.table["rules"], party.table.get("options", {})
    if rules.name == last_rules:
        return dict(last_options)
    if rules.name in party.house_rules:
        return party.house_rules[rules.name]
    return _known_to(options, last_options) if is_same_game(last_rules, rules.name) else {}


def _known_to(struct: type, fields: Document) -> Document:
    return {name: value for name, value in fields.items() if name in getattr(struct, "__struct_fields__", ())}


def _laid_over(old: Document, new: Document) -> Document:
    """The new house rules replace the old one by one. A rule that is a table is replaced entry by entry."""
    tables = {name: old[name] | value for name, value in new.items() if isinstance(value, dict) and name in old}
    return {**old, **new, **tables}


# The party


def _add_party(rules: Rules, party: Party, encounter: Document, plan: Plan) -> None:
    """In each list the party comes first. An entry of the file that describes one of them is merged with theirs."""
    sheets = rules.sheets
    party, changes = with_edits_followed(sheets, party, plan.changes, plan.was)
    plan = replace(plan, changes=changes)
    settle_ids(sheets, encounter, party)
    away = {*party.sitting_out, *party.left_behind}.difference(plan.bring)
    for part, own in _known_to(rules.setup, {"combatants": party.characters, **party.belongings}).items():
        stated = {entry["id"]: entry for entry in encounter.get(part, ())}
        coming = [id for id in own if id not in plan.sit_out and (id in stated or id not in away)]
        arriving = [_arriving(rules, party, encounter, plan, part, id, stated.get(id)) for id in coming]
        encounter[part] = [*arriving, *(entry for id, entry in stated.items() if id not in own)]
    _forget_the_absent(sheets, encounter, party.characters)


def _arriving(
    rules: Rules, party: Party, encounter: Document, plan: Plan, part: str, id: str, stated: Document | None
) -> Document:
    """One of the party as they stand, under what the file states, under the GM's changes."""
    is_character = part == "combatants"
    entry = party.members()[id]
    if stated and id in party.made_for:
        entry = stated
    elif stated:
        entry = (rules.sheets if is_character else rules.sheets.belongings[part]).returning(entry, stated)
    if id in plan.changes:
        entry = with_edits(rules.sheets, entry, plan.changes[id], plan.was.get(id, {}))
        alone = {"rules": rules.name, part: [entry]}
        refuse_open_questions(rules, alone)
        [entry] = tidy_encounter(alone)[part]
        return rules.sheets.edited(entry) if is_character else entry
    if is_character and not stated:
        _check_carried(encounter, entry)
    return entry


def _check_carried(encounter: Document, player: Document) -> None:
    """A sheet from an earlier release may hold a near miss. The refusal must say that the file is not at fault."""
    rules_and_options = {name: value for name, value in encounter.items() if name in ("rules", "options")}
    try:
        read_encounter({**rules_and_options, "combatants": [player]})
    except Refusal as refusal:
        raise Refusal(
            refusal.code,
            f"{refusal.message} That is on the sheet that {player['name']} brings from the last encounter. "
            "Put a mended copy in this file: `tiltyard party` prints the sheet.",
        ) from None


def _forget_the_absent(sheets: SheetRules, encounter: Document, characters: Mapping[str, Document]) -> None:
    """Takes out whatever names a character who sits out, or a side that only they were on."""
    present = {entry["id"]: entry for entry in encounter.get("combatants", ())}
    absent = {who: sheet for who, sheet in characters.items() if who not in present}
    for part, name in sheets.id_lists.items():
        for place, entry in enumerate(encounter.get(part, ())):
            if name in entry:
                encounter[part][place] = entry | {name: [who for who in entry[name] if who not in absent]}
    for name in sheets.side_fields:
        if (side := encounter.get(name)) and _has_side(absent, side) and not _has_side(present, side):
            del encounter[name]


def _has_side(sheets: Mapping[str, Document], side: str) -> bool:
    *theirs, wanted = spelled_alike([*(sheet["side"] for sheet in sheets.values()), side])
    return wanted in theirs


def _mark_belongings(sheets: SheetRules, party: Party, encounter: Document) -> None:
    """What the party owns stays theirs when a file that holds everything lists it."""
    for part in sheets.belongings:
        owned = party.belongings.get(part, {})
        for entry in encounter.get(part, ()):
            if entry["id"] in owned and named_alike(entry, owned[entry["id"]]):
                entry.setdefault("party", True)
