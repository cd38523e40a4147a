import base64

import pytest

from tests.kit import EXAMPLES, example
from tests.live import KEY, serving
from tests.operations.kit import say
from tests.server.campaigns.kit import bandit, last_words_to
from tests.stores.fixtures import on_one_server
from tiltyard.clients.client import Refused
from tiltyard.server.protocol import messages


async def wounded_party(venue):
    created = await venue.host.create(example("duel"))
    gm = await venue.seat(created.seats["gm"])
    await gm.send({"type": "adjust", "combatant": "aldo", "wounds": ["light"], "artha": {"fate": 2}, "text": "So."})
    return created, gm


async def test_the_next_encounter_has_the_wounds_the_artha_and_the_links(venue):
    first, gm = await wounded_party(venue)
    second = await gm.ask(messages.Next(bandit()))
    assert second.seats == {}
    await gm.until(lambda: gm.view.next == second.encounter)
    new_gm, aldo = await venue.seat(first.seats["gm"]), await venue.seat(first.seats["aldo"])
    assert (aldo.view.name, aldo.view.previous, list(aldo.view.names)) == (
        "Ambush",
        first.encounter,
        ["aldo", "bren", "bandit"],
    )
    sheet = (await new_gm.ask(messages.Party()))["combatants"][0]
    assert (sheet["wounds"], sheet["artha"]) == (["light"], {"fate": 2, "persona": 0, "deeds": 0})
    assert (await venue.wire(first.invitation)).frames[0]["name"] == "Ambush"
    with pytest.raises(Refused, match="gone on"):
        await gm.ask(messages.Next(bandit()))


async def test_a_carried_link_opens_its_earlier_encounters_and_no_others(venue):
    first, gm = await wounded_party(venue)
    newcomer = bandit()
    newcomer["combatants"][0]["control"] = "player"
    second = await gm.ask(messages.Next(newcomer))
    stranger = await venue.host.create(example("duel"))
    assert (await venue.wire(first.seats["aldo"], encounter=first.encounter)).latest["view"][
        "name"
    ] == "Duel at the ford"
    assert (await venue.wire(first.seats["aldo"], encounter=stranger.encounter)).frames[0]["code"] == "bad_token"
    assert (await venue.wire(second.seats["bandit"], encounter=first.encounter)).frames[0]["code"] == "bad_token"
    await venue.host.delete(first.encounter)
    assert (await venue.wire(first.seats["aldo"])).latest["view"]["name"] == "Ambush"


@pytest.mark.parametrize("name", ["duel", "alley"])
async def test_a_party_file_reads_back_the_same(venue, name):
    gm = await venue.seat((await venue.host.create(example(name), bots=["gm"], seed=1)).seats["gm"])
    party = await gm.ask(messages.Party())
    again = await venue.seat((await venue.host.create(party | {"start": False})).seats["gm"])
    assert await again.ask(messages.Party()) == party


async def test_a_party_cannot_change_rule_sets(venue):
    _, gm = await wounded_party(venue)
    with pytest.raises(Refused, match="cannot change rule sets"):
        await gm.ask(messages.Next(example("alley")))


async def test_a_file_is_imported_over_the_wire(venue):
    data = base64.b64encode((EXAMPLES / "duel.toml").read_bytes()).decode()
    reply = await (await venue.wire()).ask(
        {"type": "import", "key": KEY, "files": [{"name": "duel.toml", "data": data}]}
    )
    assert [each["name"] for each in reply["result"]["combatants"]] == ["Aldo", "Bren"]


async def test_the_gm_simulates_the_encounter_with_progress(venue):
    gm = await venue.wire((await venue.host.create(example("duel"))).seats["gm"])
    await gm.send({"type": "simulate", "fights": 20, "seed": 1})
    while (reply := await gm.next())["type"] == "progress":
        pass
    assert gm.frames[-2]["done"] == 20
    assert sum(side["wins"]["count"] for side in reply["result"]["sides"]) + reply["result"]["draws"]["count"] == 20


async def test_the_host_replaces_the_gms_link_in_the_whole_campaign(venue):
    first, gm = await wounded_party(venue)
    second = await gm.ask(messages.Next(bandit()))
    token = (await (await venue.wire()).ask({"type": "gm_link", "key": KEY, "encounter": first.encounter}))["result"][
        "token"
    ]
    old = await (await venue.wire()).ask({"type": "join", "token": first.seats["gm"], "encounter": first.encounter})
    assert old["code"] == "bad_token"
    assert (await venue.wire(token)).latest["view"]["encounter"] == second.encounter
    assert (await venue.wire(token, encounter=first.encounter)).latest["view"]["encounter"] == first.encounter


@pytest.mark.parametrize(
    ("stated", "pace"),
    [({}, (True, 86400, True)), ({"slow": False}, (False, 0, True)), ({"typed_dice": False}, (True, 86400, False))],
)
async def test_the_next_encounter_keeps_the_pace_unless_its_file_sets_one(venue, stated, pace):
    created = await venue.host.create(example("duel") | {"typed_dice": True})
    gm = await venue.seat(created.seats["gm"])
    await gm.send({"type": "set_pace", "slow": True, "deadline": 86400})
    await gm.ask(messages.Next(bandit() | stated))
    view = (await venue.seat(created.seats["gm"])).view
    assert (view.slow, view.deadline, view.typed_dice) == pace


@on_one_server
@pytest.mark.parametrize(
    ("same_node", "then"), [(True, "listens"), (False, "listens"), (False, "speaks"), (False, "reads")]
)
async def test_a_replaced_link_ends_where_it_is_open_on_an_earlier_encounter(address, same_node, then):
    async with serving(address) as venue, serving(address) as other:
        first, gm = await wounded_party(venue)
        await gm.ask(messages.Next(bandit()))
        there = venue if same_node else other
        old, aldo = [await there.wire(first.seats[seat], encounter=first.encounter) for seat in ("gm", "aldo")]
        answer = await (await venue.wire()).ask({"type": "gm_link", "key": KEY, "encounter": first.encounter})
        new = await venue.wire(answer["result"]["token"], encounter=first.encounter)
        if then != "listens":
            speech = {"type": "command", "id": "a", "command": say("Still here.")}
            assert (await old.ask(speech if then == "speaks" else {"type": "party"}))["code"] == "bad_token"
        said = await new.command(say("For the new link only."))
        assert (await last_words_to(old))["code"] == "bad_token"
        await aldo.reach(said["seq"])
    assert "For the new link only." not in str(old.frames)
    assert ["For the new link only." in str(aldo.frames), "Still here." in str(aldo.frames)] == [True, False]


async def test_a_gm_who_has_replaced_their_own_link_stays_on_after_the_party_goes_on(venue):
    _, gm = await wounded_party(venue)
    await gm.send({"type": "reissue", "seat": "gm"})
    await gm.ask(messages.Next(bandit()))
    assert (await gm.ask(messages.Party()))["rules"] == "fight"


async def test_a_quiet_page_on_an_earlier_encounter_is_told_that_its_link_has_ended(tmp_path, monkeypatch):
    monkeypatch.setattr("tiltyard.server.rooms.presence.LEASE", 0.6)
    async with serving(tmp_path / "log.db") as venue, serving(tmp_path / "log.db") as other:
        first, gm = await wounded_party(venue)
        await gm.ask(messages.Next(bandit()))
        aldo = await other.wire(first.seats["aldo"], encounter=first.encounter)
        await gm.send({"type": "reissue", "seat": "aldo"})
        assert (await last_words_to(aldo))["code"] == "bad_token"
