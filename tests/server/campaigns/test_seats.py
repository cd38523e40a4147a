"""A seat is its player's, through the whole campaign."""

import pytest

from tests.kit import example
from tests.live import KEY, serving
from tests.server.campaigns.kit import Group, bandit, last_words_to
from tests.server.kit import END

LIGHT_WOUND = {"combatant": "aldo", "wounds": ["light"], "text": "So."}


@pytest.fixture
async def group(venue):
    return await Group.start(venue)


async def test_a_character_who_sits_out_keeps_her_wound_her_link_and_her_seat(group):
    await group.pick("aldo")
    await group.send("adjust", **LIGHT_WOUND)
    second = await group.go_on(sit_out=["aldo"])
    view = await group.view("aldo")
    assert (view["encounter"], view["sitting_out"]) == (second, {"aldo": "Aldo"})
    assert "Sitting this one out: Aldo." in await group.story("aldo")
    assert (await group.send("say", by="aldo", text="Go on without me."))["type"] == "accepted"
    assert await group.pick("aldo") == "seat_taken"
    await group.go_on()
    await group.go_on(bring=["aldo"])
    assert (await group.sheets())["aldo"]["wounds"] == ["light"]
    assert (await group.first_frame("aldo"))["prompts"][0]["combatant"] == "aldo"


async def test_a_character_who_is_taken_out_in_mid_fight_stays_as_he_left(group):
    await group.send("adjust", **LIGHT_WOUND)
    await group.send("remove_combatant", combatant="aldo")
    await group.go_on(bring=["aldo"])
    assert (await group.sheets())["aldo"]["wounds"] == ["light"]


async def test_no_foe_takes_the_id_of_someone_who_sits_out(group):
    await group.go_on(sit_out=["aldo"])
    impostor = bandit()["combatants"][0] | {"id": "aldo", "name": "Impostor"}
    refused = await group.send("add_combatant", sheet=impostor)
    assert refused["message"] == "'aldo' is Aldo, who sits out: give Impostor another id."


async def test_a_ruling_on_the_past_waits_for_someone_who_sits_out(group):
    first = group.encounters[0]
    await group.go_on(sit_out=["aldo"])
    await group.send("adjust", at=first, **LIGHT_WOUND)
    await group.send("adjust", at=first, **LIGHT_WOUND | {"combatant": "bren"})
    assert list((await group.view())["earlier"][first]["difference"]) == ["bren"]
    await group.send("carry_difference", encounter=first, text="So it was.")
    await group.go_on(bring=["aldo"])
    assert list((await group.view())["earlier"][first]["difference"]) == ["aldo"]
    await group.send("carry_difference", encounter=first, text="So it was.")
    assert [sheet["wounds"] for sheet in (await group.sheets()).values()] == [["light"], ["light"]]


async def test_a_retired_character_leaves_with_his_link(group):
    first = group.encounters[0]
    still_there = await group.venue.wire(group.links["aldo"])
    await group.go_on(retire=["aldo"])
    assert (await last_words_to(still_there))["code"] == "bad_token"
    assert [(await group.first_frame("aldo", at))["code"] for at in ("", first)] == ["bad_token"] * 2
    assert list((await group.ask("party", campaign=True))["characters"]) == ["bren"]
    assert list((await group.view())["seats"]) == ["gm", "bren"]


@pytest.mark.parametrize("sat_out", [False, True])
async def test_a_retirement_is_taken_back_with_its_next(group, sat_out):
    await group.pick("aldo")
    await group.send("adjust", **LIGHT_WOUND)
    await group.go_on(sit_out=["aldo"] if sat_out else [])
    await group.go_on(retire=["aldo"])
    assert "Retired from the campaign: Aldo." in await group.story()
    await group.ask("take_back_next")
    assert [(await group.view("aldo", at))["encounter"] for at in group.encounters[:2]] == group.encounters[:2]
    assert await group.pick("aldo") == "seat_taken"
    await group.go_on(bring=["aldo"] if sat_out else [])
    assert (await group.sheets())["aldo"]["wounds"] == ["light"]


async def test_a_player_with_real_dice_rolls_the_next_encounters_initiative(venue):
    group = await Group.start(venue, example("alley") | {"typed_dice": True})
    await group.send("set_orders", by="vex", orders=[])
    await group.go_on({"combatants": example("alley")["combatants"][1:]})
    assert [prompt["kind"] for prompt in (await group.first_frame("vex"))["prompts"]] == ["roll"]


async def test_standing_orders_go_on_and_a_bot_only_with_a_seat_that_nobody_holds(group):
    await group.send("set_orders", by="aldo", orders=["artha"])
    for seat in ("aldo", "bren"):
        await group.send("seat_bot", seat=seat)
    await group.go_on(bandit() | {"start": False})
    seats = (await group.view())["seats"]
    assert (seats["aldo"]["orders"], seats["aldo"]["bot"], seats["bren"]["bot"]) == (["artha"], False, True)


@pytest.mark.parametrize("sent_in", [0, 1])
async def test_a_link_dies_everywhere_at_once(group, sent_in):
    await group.go_on()
    old = group.links["aldo"]
    open_pages = [await group.venue.wire(old, encounter=at) for at in group.encounters]
    new = (await group.send("reissue", at=group.encounters[sent_in], seat="aldo"))["token"]
    assert [(await last_words_to(page))["code"] for page in open_pages] == ["bad_token", "link_replaced"]
    assert [(await group.first_frame(old, at))["code"] for at in group.encounters] == ["bad_token"] * 2
    assert [(await group.view(new, at))["encounter"] for at in group.encounters] == group.encounters


async def test_an_encounter_that_is_left_before_its_end_is_paused_and_says_so(venue):
    group = await Group.start(venue, example("duel") | {"slow": True, "deadline": 60})
    first, [prompt] = group.encounters[0], (await group.first_frame("aldo"))["prompts"]
    late = await venue.wire(group.links["aldo"])
    await group.go_on()
    view = await group.view("aldo", first)
    assert (view["paused"], view["waiting"]) == ("left", {})
    assert (await group.story("aldo", first))[-1] == "Play here is paused, and no deadline runs."
    assert (await venue.node.store.metadata(first)).deadline is None
    assert {each.encounter: each.status for each in await venue.host.encounters()}[first] == "unfinished"
    assert (await late.command(prompt["default"], prompt=prompt["id"]))["code"] == "carried_on"


async def test_a_recovery_that_would_be_lost_is_refused(venue):
    group = await Group.start(venue, example("alley"))
    await group.send("adjust", combatant="vex", value="strain", to=3, text="Tired.")
    await group.send(**END)
    await group.go_on({"combatants": []})
    assert (await group.send("recover", by="vex", at=group.encounters[0], combatant="vex"))["code"] == "carried_on"


async def test_a_link_to_one_fight_opens_no_other(group):
    first, second = group.encounters[0], await group.go_on()
    alone = (await group.send("reissue", at=first, seat="one_fight"))["token"]
    frame = await group.first_frame(alone)
    assert (frame["view"]["encounter"], frame["view"]["you"]["seat"], "campaign" in frame) == (
        first,
        "spectator",
        False,
    )
    assert (await group.first_frame(alone, second))["code"] == "bad_token"
    # It is not the campaign's, even when its encounter is the present one again.
    await group.ask("take_back_next")
    await group.go_on()
    assert (await group.view(alone))["encounter"] == first


async def test_the_link_to_one_fight_and_the_spectators_are_replaced_apart(group):
    alone = (await group.send("reissue", seat="one_fight"))["token"]
    friend = await group.venue.wire(alone)
    screen = await group.venue.wire((await group.send("reissue", seat="spectator"))["token"])
    assert (await friend.ask({"type": "ping"}))["type"] == "answer"
    await group.send("reissue", seat="one_fight")
    assert (await last_words_to(friend))["code"] == "link_replaced"
    assert (await screen.ask({"type": "ping"}))["type"] == "answer"


async def test_any_device_of_the_gms_has_the_invitation_and_the_store_does_not(group, tmp_path):
    handed_out = {seat: group.links[seat] for seat in ("invitation", "spectator")}
    await group.go_on()
    assert (await group.ask("links"))["tokens"] == handed_out
    group.links["gm"] = (await group.venue.host.gm_link(group.encounters[0])).partition("#")[2]
    assert (await group.ask("links"))["tokens"] == handed_out
    handed_out["invitation"] = (await group.send("reissue", seat="invitation"))["token"]
    group.links["gm"] = (await group.send("reissue", seat="gm"))["token"]
    assert (await group.ask("links"))["tokens"] == handed_out
    on_disk = b"".join(path.read_bytes() for path in tmp_path.glob("log.db*"))
    assert not [secret for secret in (*handed_out.values(), group.links["gm"], KEY) if secret.encode() in on_disk]


async def test_a_loaded_log_can_be_picked_from_and_go_on(group, tmp_path):
    await group.pick("aldo")
    await group.send("adjust", **LIGHT_WOUND)
    await group.send(**END)
    await group.send("open")
    await group.go_on()
    log = await (await group.venue.seat(f"{group.links['gm']}&e={group.encounters[0]}")).export()
    async with serving(tmp_path / "other.db") as other:
        there = Group(other, await other.host.load(log.decode()))
        assert (await there.view())["next"] == ""
        assert await there.pick("aldo") is None
        second = await there.go_on()
        assert (await there.view("aldo"))["encounter"] == second
        assert (await there.sheets())["aldo"]["wounds"] == ["light"]
