"""The GM edits the party for the next encounter, while play changes the same things."""

import pytest

from tests.campaign.test_carrying import ADA, KNIFE, RIFLE, gm_of, standing, structured
from tests.wheel.kit import sheet
from tiltyard.domain.campaign.edits import with_edits
from tiltyard.domain.engine.registry import rule_set
from tiltyard.server.protocol.messages import Next, Party, PreviewParty


@pytest.mark.parametrize(
    ("rules", "field", "was", "edited", "played", "both"),
    [
        ("fight", "artha", {"fate": 3}, {"fate": 4}, {"fate": 1}, {"fate": 2}),
        ("fight", "artha", {"fate": 2}, {"fate": 3}, None, {"fate": 1}),
        ("fight", "artha", None, {"deeds": 1}, {"deeds": 1}, {"deeds": 2}),
        ("fight", "artha", {"fate": 1}, {"fate": 0}, {"fate": 3}, {"fate": 2}),
        ("fight", "artha", {"fate": 3}, {"fate": 1}, {"fate": 1}, {"fate": 0}),
        ("fight", "wounds", ["light"], [], ["light", "midi"], []),
        ("fight", "wounds", ["light", "midi"], ["light"], ["light", "midi", "severe"], ["light", "severe"]),
        ("fight", "armor", *({"head": {"lost": lost}} for lost in (2, 1, 3, 2))),
        ("structured", "strain", 6, 4, 3, 1),
        ("structured", "strain", 6, 8, None, 2),
        ("structured", "strain", 6, 2, 1, 0),
        ("structured", "wounds", 5, 0, 7, 0),
        ("structured", "wounds", 5, None, 7, None),
        ("structured", "hull", 4, 1, 6, 3),
        ("structured", "weapons", *([RIFLE | {"fired": fired}] for fired in (2, 1, 3, 2))),
        ("structured", "soak", 3, 5, 4, 5),
        ("fight", "shield", None, 1, 2, 2),
        ("fight", "shield", 3, 1, 2, 1),
        ("fight", "armor", None, "Gambeson", *[{"torso": {"name": "Light mail"}}] * 2),
        ("fight", "armor", {}, {"torso": {"name": "Gambeson", "dice": 1}}, *[{"torso": {"name": "Light mail"}}] * 2),
    ],
)
def test_what_play_counts_merges_as_a_difference(rules, field, was, edited, played, both):
    now = {} if played is None else {field: played}
    assert with_edits(rule_set(rules).sheets, now, {field: edited}, {field: was}).get(field) == both


async def after_handover(venue, file, item, field, edit):
    """Ada hands Bo the item once the GM has edited her sheet. Gives that field of everyone's, as they arrive."""
    token, gm = await gm_of(venue, file)
    seen = {each["id"]: each.get(field) for each in (await gm.ask(Party()))["combatants"]}
    edits = {"changes": {"ada": {field: edit(seen["ada"])}}, "was": {who: {field: seen[who]} for who in seen}}
    await gm.send({"type": "hand_item", "combatant": "ada", "target": "bo", "item": item})
    preview = await gm.ask(PreviewParty(**edits))
    await gm.ask(Next({"start": False}, **edits))
    arrived = {who: each.get(field) for who, each in (await standing(venue, token))["combatants"].items()}
    previewed = preview["party"]["characters"] | preview["edited"]
    assert (previewed["bo"].get(field) or None) == (arrived["bo"] or None)
    return arrived


@pytest.mark.parametrize(
    ("edited", "gained"),
    [
        ([RIFLE, KNIFE | {"critical": 2}], [("Knife 2", 2)]),
        ([RIFLE, KNIFE | {"name": "Fang"}], [("Fang", 3)]),
        ([RIFLE, KNIFE | {"name": "Keen knife", "critical": 2}], [("Keen knife", 2)]),
        ([RIFLE], []),
    ],
)
async def test_an_edit_follows_the_weapon_and_leaves_its_namesakes_alone(venue, edited, gained):
    others = [ADA | {"id": name.lower(), "name": name, "weapons": [KNIFE]} for name in ("Bo", "Cy")]
    file = structured(ADA | {"weapons": [RIFLE, KNIFE]}, *others)

    def edit(seen):
        return [was | new for was, new in zip(seen, edited, strict=False)]

    arrived = await after_handover(venue, file, "Knife", "weapons", edit)
    told = {who: [(weapon["name"], weapon["critical"]) for weapon in weapons] for who, weapons in arrived.items()}
    assert told == {"ada": [("Rifle", 3)], "bo": [("Knife", 3), *gained], "cy": [("Knife", 3)]}


async def test_mending_follows_the_armor(venue):
    worn = {"torso": {"name": "Light mail", "lost": 2}}
    file = {"rules": "fight", "combatants": [sheet("ada", "us", armor=worn), sheet("bo", "us")]}
    arrived = await after_handover(
        venue, file, "Light mail", "armor", lambda seen: {"torso": seen["torso"] | {"lost": 1}}
    )
    assert (arrived["ada"] or {}, arrived["bo"]["torso"]["lost"]) == ({}, 1)


@pytest.mark.parametrize(("edited", "gained"), [(3, 3), (0, 0)])
async def test_an_edit_follows_the_shield_and_leaves_its_like_alone(venue, edited, gained):
    everyone = [sheet("ada", "us", shield=2), sheet("bo", "us"), sheet("cy", "us", shield=2)]
    arrived = await after_handover(
        venue, {"rules": "fight", "combatants": everyone}, "shield", "shield", lambda _: edited
    )
    assert {who: dice or 0 for who, dice in arrived.items()} == {"ada": 0, "bo": gained, "cy": 2}


@pytest.mark.parametrize(
    ("edited", "kept", "gained"),
    [
        (["Rope", "Map", "Torch"], ["Map", "Torch"], ["Rope"]),
        (["Map"], ["Map"], []),
        (["Rope (frayed)", "Map"], ["Map"], ["Rope (frayed)"]),
        (["Ropes", "Map"], ["Map"], ["Ropes"]),
        (["Map", "Lantern"], ["Map", "Lantern"], []),
    ],
)
@pytest.mark.parametrize("rules", ["fight", "structured"])
async def test_gear_that_is_handed_on_is_neither_doubled_nor_saved_from_an_edit(venue, rules, edited, kept, gained):
    gear = {"ada": ["Rope", "Map"], "bo": [], "cy": ["Rope"]}
    blank = sheet("ada", "us") if rules == "fight" else ADA
    everyone = [blank | {"id": who, "name": who.title(), "gear": own} for who, own in gear.items()]
    arrived = await after_handover(venue, {"rules": rules, "combatants": everyone}, "Rope", "gear", lambda _: edited)
    assert {who: own or [] for who, own in arrived.items()} == {"ada": kept, "bo": gained, "cy": ["Rope"]}
