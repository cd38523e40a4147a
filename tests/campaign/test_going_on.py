"""Who and what comes to the next encounter, with the GM's edits on top, over the wire and from the command line."""

import asyncio
import json
from random import Random

import pytest

from tests.campaign.test_carrying import gm_of, standing, structured
from tests.campaign.test_what_lasts import GRENADE, by_id, party_of
from tests.kit import ALL_EXAMPLES, Game, example
from tests.narrative.structured.kit import KNIFE, PISTOL, RIFLE, car, crew, gang
from tests.wheel.kit import sheet
from tiltyard.clients.cli.main import main
from tiltyard.clients.client import Refused
from tiltyard.domain.campaign.carrying import Plan, next_document
from tiltyard.domain.campaign.edits import with_edits
from tiltyard.domain.engine.core.sheet_rules import SheetRules
from tiltyard.server.protocol.messages import Next, Party, PreviewParty

ADA, KIT, THUG = crew("ada", wounds=5, strain=4), crew("kit"), gang("thug")
VAN = car("van", "ada", "kit", hull=3)


class Campaign:
    def __init__(self, venue, token):
        self.venue, self.token = venue, token

    @classmethod
    async def start(cls, venue, encounter):
        return cls(venue, (await gm_of(venue, encounter))[0])

    async def ask(self, message):
        return await (await self.venue.seat(self.token)).ask(message)

    async def rule(self, kind, **fields):
        await (await self.venue.seat(self.token)).send({"type": kind, "text": "So.", **fields})

    async def next(self, *combatants, file=(), **plan):
        """Gives the new encounter as it stands, with its combatants and vehicles by id."""
        await self.ask(Next({"start": False, "combatants": list(combatants), **dict(file)}, **plan))
        now = await standing(self.venue, self.token)
        return now | {"vehicles": by_id(now.get("vehicles", ()))}


@pytest.mark.parametrize("name", ALL_EXAMPLES)
@pytest.mark.parametrize("seed", range(4))
def test_the_party_is_the_same_after_going_on_and_after_everyone_sits_one_out(name, seed):
    game, rng = Game(example(name), seed), Random(seed)
    for _ in range(rng.choice([8, 25, 400])):
        if game.table.under_way:
            game.play_bot(rng)
    party = party_of(game)
    assert party.characters

    def go_on(before, **plan):
        return party_of(Game(next_document(before, {"start": False}, Plan(**plan))), before)

    assert go_on(party) == party
    away = go_on(party, sit_out=party.members())
    assert {*away.sitting_out, *away.left_behind} == set(party.members())
    assert go_on(away, bring=party.members()) == party


async def test_a_recovery_and_the_gms_edits_both_hold(venue):
    campaign = await Campaign.start(venue, structured(ADA | {"soak": 2}))
    edits = {"changes": {"ada": {"soak": 4, "weapons": [PISTOL, KNIFE]}}, "was": {"ada": {"soak": 2}}}
    await campaign.rule("adjust", combatant="ada", value="strain", to=1)
    preview = await campaign.ask(PreviewParty(**edits))
    assert (preview["party"]["characters"]["ada"]["soak"], preview["edited"]["ada"]["soak"]) == (2, 4)
    ada = (await campaign.next(THUG, **edits))["combatants"]["ada"]
    assert (ada["strain"], ada["wounds"], ada["soak"], len(ada["weapons"])) == (1, 5, 4, 2)


THROWN = GRENADE | {"fired": 1}


@pytest.mark.parametrize(
    ("was", "edited", "played", "both"),
    [
        (5, 3, 1, 3),
        (["Rope"], ["Rope", "Torch"], ["Key"], ["Torch", "Key"]),
        (["light", "light"], ["light"], ["light", "light", "midi"], ["light", "midi"]),
        (None, ["Torch"], ["Key"], ["Torch", "Key"]),
        ([GRENADE], [GRENADE | {"damage": 9}, RIFLE], [THROWN], [THROWN | {"damage": 9}, RIFLE]),
        ([PISTOL, KNIFE], [PISTOL, KNIFE | {"critical": 2}], [PISTOL], [PISTOL]),
        (["Axe", "Mace"], ["Axe", "Mace", "Spear"], ["Mace", "Axe"], ["Mace", "Axe", "Spear"]),
        (["Axe", "Mace"], ["Spear", "Mace"], ["Axe", "Mace", "Dagger"], ["Spear", "Mace", "Dagger"]),
        ({"fate": 1, "deeds": 0}, {"fate": 1, "deeds": 1}, {"fate": 0, "deeds": 0}, {"fate": 0, "deeds": 1}),
        ({"cool": 1, "melee": 1}, {"cool": 1}, {"cool": 2, "melee": 1}, {"cool": 2}),
        ("A limp.", None, "A limp.", None),
    ],
)
def test_an_edit_and_a_change_in_play_to_one_field(was, edited, played, both):
    assert with_edits(SheetRules(), {"field": played}, {"field": edited}, {"field": was}).get("field") == both


async def test_an_entry_with_no_name_sets_only_its_fields(venue):
    campaign = await Campaign.start(venue, structured(ADA | {"weapons": [PISTOL, KNIFE], "held": ["Knife"]}))
    short = {"id": "ada", "Wounds": "0", "skills": {"cool": 2}, "weapons": [PISTOL]}
    ada = (await campaign.next(short))["combatants"]["ada"]
    assert (ada.get("wounds", 0), ada["strain"], ada["skills"], ada["held"]) == (
        0,
        4,
        {"ranged_light": 1, "cool": 2},
        [],
    )


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ({"sit_out": ("adda",)}, "sit_out: the party has no 'adda'. Did you mean 'ada'"),
        ({"sit_out": ("ada",), "bring": ("ada",)}, "Ada cannot both come and sit out"),
        ({"changes": {"ada": {"id": "eve"}}}, "an id lasts the campaign"),
        ({"changes": {"ada": {"sok": 3}}}, r"combatants\[Ada\].sok: There is no such field"),
        ({"changes": {"ada": {"held": 5, "name": None}}}, r"combatants\[ada\]"),
        ({"changes": {"ada": {"soak": 3}}, "party": False}, "changes: this needs the party"),
    ],
)
async def test_a_plan_that_cannot_be_followed_names_its_fault(venue, plan, words):
    campaign = await Campaign.start(venue, structured(ADA))
    with pytest.raises(Refused, match=words):
        await campaign.next(THUG, **plan)


@pytest.mark.parametrize(("entries", "plan"), [([], {"bring": ("ada",)}), ([{"id": "ada"}], {}), ([crew("ada")], {})])
async def test_whoever_sits_out_comes_back_hurt_and_once(venue, entries, plan):
    campaign = await Campaign.start(venue, structured(ADA, KIT))
    assert list((await campaign.next(sit_out=("ada",)))["combatants"]) == ["kit"]
    assert list((await campaign.next(THUG | {"id": "ada"}))["combatants"]) == ["kit", "ada-2"]
    back = (await campaign.next(*entries, **plan))["combatants"]
    assert (list(back), back["ada"]["wounds"], back["ada"]["strain"]) == (["ada", "kit"], 5, 4)


async def test_references_go_with_whoever_sits_out_but_a_slip_is_refused(venue):
    campaign = await Campaign.start(venue, structured(ADA | {"side": "runner"}, KIT))
    chase = {"kind": "driving", "fleeing": "Runner", "vehicles": [car("bus", "ada", "kit")]}
    with pytest.raises(Refused, match="there is no 'kat'"):
        await campaign.next(THUG, file={"vehicles": [car("bus", "kat")]}, sit_out=("ada",))
    after = await campaign.next(THUG, file=chase, sit_out=("ada",))
    assert (after["vehicles"]["bus"]["aboard"], after.get("fleeing")) == (["kit"], None)

    campaign = await Campaign.start(venue, {"rules": "fight", "combatants": [sheet("aldo", "a"), sheet("bren", "a")]})
    pike = sheet("pike", "b", control="gm", engages=["aldo", "bren"])
    assert (await campaign.next(pike, sit_out=("aldo",)))["combatants"]["pike"]["engages"] == ["bren"]


async def test_the_van_keeps_its_damage_through_an_encounter_that_it_is_not_in(venue):
    campaign = await Campaign.start(venue, structured(ADA, KIT, THUG, vehicles=[VAN, car("truck", "thug")]))
    await campaign.rule("adjust", combatant="van", value="strain", to=2)
    assert [each["id"] for each in (await campaign.ask(Party()))["vehicles"]] == ["van"]
    [van] = (await campaign.next())["vehicles"].values()
    assert (van["hull"], van["strain"], van["aboard"], van["speed"]) == (3, 2, [], 0)
    assert not (await campaign.next(sit_out=("van",)))["vehicles"]

    theirs = car("van", "thug", name="Police van")
    assert list((await campaign.next(THUG, file={"vehicles": [theirs]}))["vehicles"]) == ["van-2"]
    for entry in (car("van", "kit", hull=0, handling=1), {"id": "van", "aboard": ["kit"]}):
        [van] = (await campaign.next(file={"vehicles": [entry]}))["vehicles"].values()
        assert (van["hull"], van["strain"], van["handling"], van["aboard"]) == (3, 2, 1, ["kit"])
    await campaign.next(retire=("van",))
    assert (await campaign.ask(Party(campaign=True)))["belongings"] == {}


async def test_a_file_that_lists_the_same_grenade_again_does_not_bring_it_back(venue):
    campaign = await Campaign.start(venue, structured(ADA | {"weapons": [THROWN, PISTOL | {"damaged": 1}]}))
    ada = (await campaign.next(crew("ada", weapons=[GRENADE, RIFLE, PISTOL])))["combatants"]["ada"]
    assert [(each.get("fired"), each.get("damaged")) for each in ada["weapons"]] == [(1, None), (None, None), (None, 1)]


async def test_story_points_last_until_a_new_session(venue):
    def pools(encounter):
        return encounter["story_points"]["players"], encounter["story_points"]["gm"]

    campaign = await Campaign.start(venue, structured(ADA, KIT, story_points={"players": 0, "gm": 3}))
    assert pools(await campaign.next(sit_out=("kit",))) == (0, 3)
    assert pools(await campaign.next(bring=("kit",), file={"story_points": {"players": 9, "gm": 9}})) == (0, 3)
    assert pools(await campaign.next(ADA, KIT, party=False)) == (0, 3)
    assert pools(await campaign.next(sit_out=("kit",), new_session=True)) == (1, 1)
    assert pools(await campaign.next(bring=("kit",))) == (2, 1)


DOWN = {
    "structured": ([crew("ada", wounds=13), crew("kit", strain=13)], THUG, {"ada": {"wounds": 0}}),
    "fight": (
        [sheet("ada", "crew", wounds=["mortal"]), sheet("kit", "crew", wounds=["mortal"])],
        sheet("thug", "gang", control="gm"),
        {"ada": {"wounds": []}},
    ),
}


@pytest.mark.parametrize("rules", DOWN)
async def test_a_party_that_is_down_is_not_led_into_a_lost_fight(venue, rules):
    party, foe, healing = DOWN[rules]
    campaign = await Campaign.start(venue, {"rules": rules, "start": False, "combatants": party})
    with pytest.raises(Refused, match="whole party is down") as refused:
        await campaign.next(foe, file={"start": True})
    assert (refused.value.code, (await venue.seat(campaign.token)).view.previous) == ("party_down", "")
    await campaign.next(file={"start": True})
    await campaign.next(foe)
    await campaign.next(foe, file={"start": True}, changes=healing)
    assert (await venue.seat(campaign.token)).view.ending is None


async def test_a_character_of_another_game_system_stays_out_of_this_one(venue):
    campaign = await Campaign.start(venue, structured(ADA))
    await campaign.next(sheet("aldo", "ford"), file={"rules": "fight"}, party=False)
    with pytest.raises(Refused, match="Ada was made for 'structured'"):
        await campaign.next(bring=("ada",))
    await campaign.next(KIT, file={"rules": "structured"}, party=False)
    assert (await campaign.next(bring=("ada",)))["combatants"]["ada"]["wounds"] == 5


async def test_an_imported_sheet_updates_the_character_whom_it_describes(venue):
    campaign = await Campaign.start(venue, structured(ADA, KIT))
    advanced = crew("ada", side="party", agility=4, soak="?", weapons=[RIFLE])
    preview = await campaign.ask(PreviewParty(changes={"ada": {"gear": ["Rope"]}}, stated=[THUG, advanced, {}]))
    ada = preview["edited"]["ada"]
    assert (preview["stated"], ada["side"], ada["wounds"], ada["gear"]) == ([None, "ada", None], "crew", 5, ["Rope"])
    assert (ada["characteristics"]["agility"], ada["soak"], ada["weapons"]) == (4, "?", [RIFLE])


async def test_the_command_line_says_who_sits_out_and_who_comes_back(venue, tmp_path):
    campaign = await Campaign.start(venue, structured(ADA, KIT, vehicles=[VAN], story_points={"players": 0, "gm": 3}))
    (tmp_path / "inn.json").write_text(json.dumps({"name": "The inn"}))

    async def go_on(*flags):
        words = ["next", f"{venue.url}#{campaign.token}", str(tmp_path / "inn.json"), *flags]
        assert await asyncio.to_thread(main, words) == 0
        now = await standing(venue, campaign.token)
        return list(now["combatants"]), len(now.get("vehicles", ())), now["story_points"]["gm"]

    assert await go_on("--sit-out", "ada", "--sit-out", "van") == (["kit"], 0, 3)
    assert await go_on("--bring", "ada", "--new-session") == (["ada", "kit"], 0, 1)
    assert await go_on("--retire", "kit", "--bring", "van") == (["ada"], 1, 1)
    assert list((await campaign.ask(Party(campaign=True)))["characters"]) == ["ada"]


@pytest.mark.parametrize("newcomers", [[], [crew("ada", name="Ada the younger")]])
async def test_a_character_who_retires_at_the_first_next_loses_their_link(venue, newcomers):
    seats = (await venue.host.create(structured(ADA, KIT))).seats
    await Campaign(venue, seats["gm"]).next(*newcomers, retire=("ada",), sit_out=("ada",))
    assert (await venue.wire(seats["ada"])).frames[0].get("code") == "bad_token"
    assert (await venue.seat(seats["kit"])).view.previous
