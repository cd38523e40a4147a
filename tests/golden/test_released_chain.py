"""A chain of the first release becomes a campaign, with those whom it had lost. `make_chain` says what it holds."""

import pytest

from tests.golden.released import kept, unpacked
from tests.live import serving
from tests.operations.kit import stored, verdict_on
from tests.server.campaigns.kit import Group
from tiltyard.server.protocol.replies import Created
from tiltyard.server.stores.base import Full

GATE, YARD, HALL = (each["encounter"] for each in kept("broken-chain"))
FIRST_LINKS, _, LINKS = (each["tokens"] for each in kept("broken-chain"))


@pytest.fixture
async def group(tmp_path):
    (tmp_path / "old.db").write_bytes(unpacked("broken-chain"))
    async with serving(tmp_path / "old.db") as venue:
        yield Group(venue, Created(HALL, LINKS, LINKS["invitation"]))


@pytest.mark.parametrize("first_to_come", ["gm", "aldo", "invitation"])
async def test_the_character_who_was_stranded_is_in_the_campaign_as_he_was_left(group, tmp_path, first_to_come):
    await group.first_frame(first_to_come)
    view = await group.view("aldo")
    assert (view["name"], view["sitting_out"], view["seats"]["aldo"]["taken"]) == ("The hall", {"aldo": "Aldo"}, True)
    assert [(await group.view("cara", at))["name"] for at in (GATE, YARD)] == ["The gate", "The yard"]
    await group.go_on(bring=["aldo"])
    assert (await group.sheets())["aldo"]["wounds"] == ["light"]
    for encounter in (GATE, YARD, HALL):
        await group.send("end", at=encounter, text="Enough.")
        await group.send("open", at=encounter)
        assert verdict_on(await stored(tmp_path / "old.db", encounter)).rules == "ok"


async def test_a_link_that_was_superseded_opens_what_it_did_until_the_seat_gets_another(group):
    old = FIRST_LINKS["bren"]
    assert (await group.view(old))["name"] == "The gate"
    assert (await group.first_frame(old, HALL))["code"] == "bad_token"
    assert (await group.first_frame("bren", GATE))["code"] == "bad_token"
    for encounter in (HALL, YARD):
        await group.venue.host.delete(encounter)
    assert (await group.view("bren"))["name"] == "The gate"
    await group.send("reissue", seat="bren")
    assert (await group.first_frame(old))["code"] == "bad_token"


async def test_the_host_can_delete_from_it_before_anyone_has_come(group):
    await group.venue.host.delete(HALL)
    assert (await group.view("cara"))["name"] == "The yard"


async def test_it_opens_in_a_store_that_takes_no_write(group, monkeypatch):
    async def refuse(*_):
        raise Full

    for write in ("append", "set_setting"):
        monkeypatch.setattr(group.venue.node.store, write, refuse)
    assert [(await group.view("cara", at))["name"] for at in ("", GATE)] == ["The hall", "The gate"]
