"""What `next` makes of the GM's file, over the wire and from the command line."""

# ruff: noqa: RUF001  (the names are Cyrillic)

import asyncio
import json

import pytest

from tests.files.reading import typed
from tests.kit import example
from tiltyard.clients.cli.main import main
from tiltyard.clients.client import Refused
from tiltyard.domain.campaign import party as campaign
from tiltyard.domain.campaign.carrying import Plan, next_document
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.server.protocol.messages import Next, Party

HEADER = "Name,Type,Brawn,Agility,Intellect,Cunning,Willpower,Presence,Soak,WT,ST\n"
AVERAGE = {"brawn": 2, "agility": 2, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 2}
KNIFE = {"name": "Knife", "skill": "melee", "damage": "+1", "critical": 3, "range": "engaged"}
RIFLE = {"name": "Rifle", "skill": "ranged_heavy", "damage": 9, "critical": 3, "range": "long"}
ADA = {"id": "ada", "name": "Ada", "side": "crew", "characteristics": AVERAGE}
THUG = {"id": "thug", "name": "Thug", "side": "gang", "control": "gm", "characteristics": AVERAGE}


def structured(*combatants, **more):
    return {"rules": "structured", "start": False, "combatants": list(combatants), **more}


def from_rows(*rows):
    return structured(*typed(HEADER + "".join(f"{row},2,2,2,2,2,2,3,12,12\n" for row in rows)).combatants)


async def gm_of(venue, encounter):
    token = (await venue.host.create(encounter, seed=1)).seats["gm"]
    return token, await venue.seat(token)


async def standing(venue, token):
    """The latest encounter, with its combatants by id."""
    whole = await (await venue.seat(token)).ask(Party(whole=True))
    return whole | {"combatants": {each["id"]: each for each in whole["combatants"]}}


async def led_on(venue, first, second, **more):
    token, gm = await gm_of(venue, first)
    await gm.ask(Next(second, **more))
    return await standing(venue, token)


def cast(encounter):
    return [(who, each["name"], each["side"]) for who, each in encounter["combatants"].items()]


async def test_a_cyrillic_party_meets_a_cyrillic_foe(venue):
    after = await led_on(venue, from_rows("Вера,PC", "Олег,PC"), from_rows("Бандит,Nemesis"))
    assert cast(after) == [("vera", "Вера", "party"), ("oleg", "Олег", "party"), ("bandit", "Бандит", "opposition")]


@pytest.mark.parametrize(("tier", "side"), [("Nemesis", "opposition"), ("PC", "party")])
async def test_two_names_that_give_one_id_are_two_people(venue, tier, side):
    after = await led_on(venue, from_rows("Вера,PC"), from_rows(f"Vera,{tier}"))
    assert cast(after) == [("vera", "Вера", "party"), ("vera-2", "Vera", side)]


async def test_a_character_imported_again_is_the_same_person_whatever_id_they_had(venue):
    stored = structured(ADA | {"id": "combatant", "name": "Вера"}, ADA | {"id": "vera-2", "name": "Vera"})
    for name, who in (("Вера", "combatant"), ("Vera", "vera-2")):
        after = await led_on(venue, stored, from_rows(f"{name},PC"))
        assert list(after["combatants"]) == ["combatant", "vera-2"]
        assert [each["id"] for each in after["combatants"].values() if each["soak"] == 3] == [who]


async def test_a_foe_who_is_given_another_id_keeps_their_vehicle(venue):
    van = {"id": "van", "name": "Van", "silhouette": 2, "top_speed": 3, "hull_threshold": 6, "strain_threshold": 5}
    after = await led_on(venue, structured(ADA), structured(THUG | {"id": "ada"}, vehicles=[van | {"aboard": ["ada"]}]))
    assert cast(after) == [("ada", "Ada", "crew"), ("ada-2", "Thug", "gang")]
    assert after["vehicles"][0]["aboard"] == ["ada-2"]


@pytest.mark.parametrize("entry", [ADA | {"control": "gm"}, ADA | {"name": "Thug", "side": "gang"}])
async def test_an_entry_that_may_or_may_not_be_a_returning_character_is_refused(venue, entry):
    with pytest.raises(Refused, match=r"'ada' is the id of Ada.*give another id"):
        await led_on(venue, structured(ADA), structured(entry))


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ({}, {"preset": "published", "defense_cap": 2}),
        ({"options": {"Defence Cap": 4, "quality_cost": 3}}, {"preset": "published", "quality_cost": 3}),
        ({"options": {}}, {}),
        ({"options": {"quality_cost": 3}, "party": False}, {"quality_cost": 3}),
    ],
)
async def test_house_rules_carry_on_but_for_those_that_the_file_states(venue, stated, expected):
    first = structured(ADA, options={"preset": "published", "defense_cap": 2})
    stated = dict(stated)
    party = stated.pop("party", True)
    assert (await led_on(venue, first, structured(THUG, **stated), party=party)).get("options", {}) == expected


async def test_the_files_sheet_holds_and_harm_carries(venue):
    before = ADA | {"weapons": [KNIFE], "wounds": 5, "strain": 2, "criticals": [{"roll": 5}], "soak": 4}
    before |= {"talents": ["Durable 1"], "gear": ["Rope"]}
    again = ADA | {"weapons": [RIFLE], "wounds": 0, "talents": ["Durable 2"], "characteristics": AVERAGE | {"brawn": 3}}
    ada = (await led_on(venue, structured(before), structured(again, THUG)))["combatants"]["ada"]
    assert ([weapon["name"] for weapon in ada["weapons"]], ada["gear"], ada["durable"]) == (["Rifle"], ["Rope"], 2)
    assert (ada["wounds"], ada["strain"], ada["criticals"]) == (5, 2, [{"roll": 5}])
    assert (ada["soak"], ada["wound_threshold"]) == (5, 12)


@pytest.mark.parametrize(("armor", "torso"), [("light mail", (3, 2)), ("Heavy mail", (4, 0))])
async def test_naming_the_same_armor_again_does_not_mend_it(venue, armor, torso):
    aldo = example("duel")["combatants"][0]
    worn = {"all": "Light mail", "torso": {"name": "Light mail", "lost": 2}}
    first = {"rules": "fight", "combatants": [aldo | {"armor": worn, "wounds": ["light"]}]}
    after = await led_on(venue, first, {"combatants": [aldo | {"armor": armor, "weapons": ["Axe"]}]})
    aldo = after["combatants"]["aldo"]
    assert (aldo["armor"]["torso"]["dice"], aldo["armor"]["torso"].get("lost", 0)) == torso
    assert (aldo["weapons"][0]["name"], aldo["wounds"]) == ("Axe", ["light"])


@pytest.mark.parametrize("document", [{"combatants": THUG}, {"Rules": "Structured", "Combatants": [THUG]}])
async def test_the_file_is_read_as_create_reads_it(venue, document):
    assert cast(await led_on(venue, structured(ADA), document)) == [("ada", "Ada", "crew"), ("thug", "Thug", "gang")]


async def test_the_command_line_keeps_house_rules_and_lets_the_file_build_on_them(venue, tmp_path):
    aldo, bren = example("duel")["combatants"]
    flail = {"skill": "mace", "power": 3, "add": 2, "va": 1, "speed": 1, "length": "long"}
    options = {"armor_ob": 2, "weapons": {"Flail": flail}}
    token, _ = await gm_of(venue, {"rules": "fight", "options": options, "combatants": [aldo]})
    foe = bren | {"control": "gm", "weapons": ["Flail"], "engages": ["aldo"]}
    (tmp_path / "next.json").write_text(json.dumps({"rules": "fight", "combatants": [foe]}))
    assert await asyncio.to_thread(main, ["next", f"{venue.url}#{token}", str(tmp_path / "next.json")]) == 0
    after = await standing(venue, token)
    assert (after["options"]["armor_ob"], after["combatants"]["bren"]["weapons"][0]["power"]) == (2, 3)


def test_a_slip_on_a_carried_sheet_is_named_as_carried_and_the_file_can_mend_it():
    carried = ADA | {"soak": 2, "weapons": [RIFLE | {"qualities": ["Peirce 2"]}]}
    party = campaign.Party({"rules": "structured"}, {"ada": carried})
    with pytest.raises(Refusal, match=r"Did you mean 'Pierce 2'.* the sheet that Ada brings from the last"):
        next_document(party, structured(THUG), Plan())
    mended = ADA | {"weapons": [RIFLE | {"qualities": ["Pierce 2"]}]}
    _, setup = read_encounter(next_document(party, structured(mended, THUG), Plan()))
    assert setup.combatants[0].weapons[0].qualities == ("Pierce 2",)
