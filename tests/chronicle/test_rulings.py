"""The register of rulings, precedent, and what changes for a character between encounters."""

import pytest

from tests.chronicle.kit import ask, bandit, do, go_on, register, texts
from tests.duelling import AVOID, STRIKE_FIRST, script
from tests.kit import example
from tests.narrative.structured.kit import crew
from tests.wheel.kit import sheet


async def table(venue):
    created = await venue.host.create(example("duel"), seed=1)
    return created, await venue.wire(created.seats["gm"]), await venue.wire(created.seats["aldo"])


async def uphold(gm, aldo, complaint, reason):
    challenge = await do(aldo, "challenge", commit=1, text=complaint)
    return await do(gm, "verdict", challenge=challenge, verdict="upheld", text=reason)


async def test_a_verdict_is_found_by_a_word_of_its_challenge_or_of_its_reason(venue):
    created, gm, aldo = await table(venue)
    verdict = await uphold(gm, aldo, "I had the high ground.", "A ford is level.")
    await do(gm, "adjust", combatant="bren", wounds=["light"], text="He slipped.")
    gm = await go_on(venue, created, bandit())
    [found] = await register(gm, words="GROUND level")
    assert found | {"time": 0} == {
        "encounter": created.encounter,
        "commit": verdict,
        "time": 0,
        "lines": ["On the challenge in #2: the result stands."],
        "reason": "A ford is level.",
        "challenge": ["Aldo challenges #1.", "Aldo: I had the high ground."],
        "undone": False,
        "hidden": False,
    }
    assert [ruling["reason"] for ruling in await register(gm, limit=1)] == ["He slipped.", "A ford is level."]
    assert [ruling["lines"] for ruling in await register(gm, character="bren")] == [
        ["The GM changes Bren: wounds from none to light."]
    ]
    assert await texts(gm, "level", kinds=["ruling"]) == ["GM: A ford is level."]


async def test_a_ruling_that_a_correction_repeats_is_listed_once_and_stands(venue):
    created, gm, aldo = await table(venue)
    bren = await venue.wire(created.seats["bren"])
    await aldo.command(script("aldo", STRIKE_FIRST), prompt=aldo.latest["prompts"][0]["id"])
    await bren.command(script("bren", AVOID), prompt=bren.latest["prompts"][0]["id"])
    *_, strike = (await ask(gm, "search", words="strike", kinds=["roll"]))["hits"]
    gift = await do(gm, "adjust", combatant="aldo", artha={"fate": 9}, text="For daring.")
    dice = {"type": "add_modifier", "combatant": "bren", "name": "Mud", "dice": -1}
    await do(gm, "play_again", commit=strike["commit"], correction=dice, text="I forgot the mud.")
    assert [(each["reason"], each["undone"]) for each in await register(aldo)] == [
        ("I forgot the mud.", False),
        ("For daring.", False),
    ]
    [precedent] = (await ask(gm, "precedents", like="forgot"))["rulings"]
    assert "from Mud" in precedent["lines"][0]
    await do(gm, "rewind", to=1, text="From the top.")
    await do(gm, "erase", commit=gift)
    assert [(each["reason"], each["undone"]) for each in await register(aldo)] == [
        ("From the top.", False),
        ("I forgot the mud.", True),
        (None, True),
    ]


async def test_precedent_is_the_rulings_that_share_the_rarest_words_or_else_the_latest_verdicts(venue):
    created, gm, aldo = await table(venue)
    await uphold(gm, aldo, "That should be covered by the wall.", "Low walls give no cover.")
    for reason in ("One.", "Two.", "Two.", "Three."):
        await uphold(gm, aldo, "That should have hit.", reason)
    undone = await do(gm, "adjust", combatant="bren", wounds=["light"], text="The wall falls on his cover.")
    await do(gm, "rewind", to=undone - 1, text="No.")
    gm = await go_on(venue, created, bandit())

    async def offered(like):
        return [ruling["reason"] for ruling in (await ask(gm, "precedents", like=like))["rulings"]]

    assert await offered("That cart should be cover.") == ["Low walls give no cover.", "Three.", "Two."]
    assert await offered("My wall!") == ["Low walls give no cover."]
    assert await offered("Dragons") == ["Three.", "Two.", "One."]


async def test_a_history_has_what_changed_between_two_encounters_and_nothing_else(venue):
    created, gm, aldo = await table(venue)
    await do(gm, "adjust", combatant="aldo", wounds=["midi"], artha={"fate": 3}, text="So.")
    sheets = (await ask(gm, "party"))["combatants"]
    sheets[0] |= {"wounds": ["light"], "artha": sheets[0]["artha"] | {"fate": 4}}
    ambush = bandit()
    gm = await go_on(venue, created, ambush | {"combatants": [*sheets, *ambush["combatants"]]}, party=False)
    second = gm.latest["view"]["encounter"]
    await go_on(venue, created, bandit("Another ambush"))
    changed, first = (await ask(aldo, "arrivals", character="aldo"))["arrivals"]
    assert (changed["encounter"], changed["since"], changed["differences"]) == (
        second,
        created.encounter,
        [
            {"kind": "wounds", "what": "Wounds", "was": "midi", "now": "light"},
            {"kind": "artha", "what": "Fate", "was": "3", "now": "4"},
        ],
    )
    assert (first["encounter"], first["since"]) == (created.encounter, "")
    assert {"kind": "gear", "what": "Weapons", "was": "", "now": "Arming sword, Bare fist"} in first["differences"]
    assert len((await ask(aldo, "arrivals", character="bren"))["arrivals"]) == 1


@pytest.mark.parametrize(
    ("member", "change", "difference"),
    [
        (sheet("ada", "us"), {"skills": {"sword": "B5"}}, ("Sword", "B4", "B5")),
        (sheet("ada", "us"), {"stats": {"speed": "B5"}}, ("Speed", "B4", "B5")),
        (crew("ada"), {"skills": {"charm": 2}}, ("Charm", "", "2")),
        (crew("ada"), {"characteristics": {"presence": 3}}, ("Presence", "2", "3")),
    ],
)
async def test_a_history_has_what_the_gm_changed_on_a_sheet_on_the_way(venue, member, change, difference):
    rules = "fight" if "stats" in member else "structured"
    created = await venue.host.create({"rules": rules, "combatants": [member]})
    gm = await go_on(venue, created, {"name": "On"}, changes={"ada": change})
    [found] = (await ask(gm, "arrivals", character="ada"))["arrivals"][0]["differences"]
    assert tuple(found.values()) == ("sheet", *difference)
