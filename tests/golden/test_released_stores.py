"""A store that the first release wrote opens whole under this one, and its games play on. See `history` for them."""

import pytest

from tests.duelling import script
from tests.golden import history
from tests.golden.history import Refused, Server, Table
from tests.golden.released import restore, tables_of
from tests.kit import example
from tests.live import KEY, ServerProcess, tiltyard
from tests.stores.redis_servers import wait_for
from tiltyard.domain.audit.verify import verify_text

LISTED = ("encounter", "name", "rules", "status", "seq", "head", "time")


@pytest.fixture
def known(address):
    return restore(address)


@pytest.fixture
def tables(address, known):
    with ServerProcess(address) as server:
        yield tables_of(known, server.url)


def refusal(ask, *words, **named):
    with pytest.raises(Refused) as caught:
        ask(*words, **named)
    return caught.value.args[0]


def check_whole(known, url, key):
    server, tables = Server(url), tables_of(known, url)
    listed = {each["encounter"]: each for each in server.ask({"type": "list", "key": key})["encounters"]}
    assert len(listed) == len(tables)
    for name, then in known["encounters"].items():
        # The overdue duel goes on by itself.
        for field in LISTED[:3] if name == "overdue" else LISTED:
            assert listed[then["encounter"]][field] == then[field], (name, field)
        for seat, digest in then["digests"].items():
            assert tables[name].digest(seat, then["seq"]) == digest, f"{seat}'s export of {name}"
        assert tables[name].ask("invitation")["characters"]
        for token in then["dead"]:
            assert refusal(server.ask, {"type": "join", "token": token}) == "bad_token"
    assert tables["campaign-3"].ask("gm", {"type": "webhook"})["set"]


def check_verifies(table):
    """A log that this release has added to."""
    table.close()
    report = verify_text("\n".join([*table.export("gm"), ""]))
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report


def test_it_opens_whole_with_its_links_and_the_host_key_that_the_server_made(address, known):
    server = ServerProcess(address, key="")
    # The first start may migrate it, and the second must find all of it again.
    for _ in range(2):
        with server:
            check_whole(known, server.url, known["host_key"])


def test_the_campaign_plays_on_from_a_locked_script(tables):
    hall = tables["campaign-3"]
    volleys = hall.ask("aldo")["view"]["you"]["secrets"]["aldo"]["volleys"]
    assert [[move["action"] for move in volleys[n]] for n in "123"] == [["feint", "strike"], ["block"], ["avoid"]]
    assert hall.ask("gm")["view"]["you"]["secrets"] == {}
    assert refusal(hall.send, "aldo", {"type": "say", "text": "Again."}, id="locked") == "id_reused"
    # The GM had allowed it once.
    hall.send("bren", script("bren", history.FOUR_STRIKES), hall.prompt("bren"))
    hall.play(until=lambda view: view["round"] > 1)
    events = [event for entry in hall.ask("spectator", {"type": "history"})["entries"] for event in entry["events"]]
    revealed = next(e for e in events if (e["type"], e.get("combatant")) == ("VolleyRevealed", "aldo"))
    assert [move["action"] for move in revealed["moves"]] == ["feint", "strike"]
    check_verifies(hall)

    foe = example("duel")["combatants"][1] | {"id": "thief", "name": "A thief", "control": "gm"}
    following = {"type": "next", "encounter": {"name": "The roof", "combatants": [foe]}}
    assert refusal(tables["campaign-2"].ask, "gm", following) == "carried_on"
    roof = Table.of(hall.server, hall.ask("gm", following), hall.tokens)
    assert roof.ask("gm", {"type": "webhook"})["set"]
    names = [
        table.ask("bren")["view"]["name"] for table in (*map(tables.get, ("campaign-1", "campaign-2")), hall, roof)
    ]
    assert names == ["The gate", "The yard", "The hall", "The roof"]


def test_an_evening_is_rewound_past_its_take_backs_and_forked_again(tables):
    evening = tables["evening"]
    entries = evening.ask("gm", {"type": "history"})["entries"]
    take_back = next(entry["seq"] for entry in entries if "Rewound" in [event["type"] for event in entry["events"]])
    assert history.PRIVATE_NOTE in str(entries)
    for parent in (evening, tables["evening-fork"]):
        fork = Table.of(evening.server, parent.ask("vex", {"type": "fork", "at": take_back + 2}))
        fork.play(until=lambda view: view["round"] > 1)
        check_verifies(fork)
        assert history.ERASED_WORDS not in str(fork.export("gm"))
    evening.gm("rewind", to=take_back + 1, text="From the top.")
    evening.play(until=lambda view: view["round"] > 1)
    check_verifies(evening)


def test_a_stored_deadline_fires_with_nobody_there(known, tables):
    overdue, then = tables["overdue"], known["encounters"]["overdue"]

    def has_moved():
        listed = overdue.server.ask({"type": "list", "key": KEY})["encounters"]
        return next(each["seq"] for each in listed if each["encounter"] == overdue.encounter) > then["seq"]

    wait_for(has_moved, "the deadline")
    overdue.play(until=lambda view: view["round"] > 1)
    check_verifies(overdue)


def test_a_copy_of_it_is_whole(address, known, tmp_path):
    copied = tiltyard("copy", address, tmp_path / "backup.db")
    assert copied.returncode == 0, copied.stderr
    with ServerProcess(tmp_path / "backup.db") as server:
        check_whole(known, server.url, KEY)


@pytest.mark.parametrize("address", ["redis"], indirect=True)
def test_the_sqlite_store_moves_to_redis_whole(address, tmp_path):
    known = restore(str(tmp_path / "old.db"))
    copied = tiltyard("copy", tmp_path / "old.db", address)
    assert copied.returncode == 0, copied.stderr
    with ServerProcess(address) as server:
        check_whole(known, server.url, KEY)
