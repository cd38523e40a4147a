"""What every store promises, tried on SQLite, one Redis and a Cluster of three primaries."""

import asyncio
import time
from contextlib import asynccontextmanager

import pytest

from tests.stores.fixtures import on_redis
from tests.stores.kit import batch, eventually, opened, record
from tiltyard.server.stores.base import ABANDONED_AFTER, ROOT, Conflict, Deletion, Metadata, Notification, Repeated


@pytest.fixture
async def store(address):
    async with opened(address) as store:
        yield store


@pytest.fixture
async def other(address, store):
    """The same store, from another node."""
    async with opened(address) as store:
        yield store


@asynccontextmanager
async def watching(store, *encounters):
    """The notices of changes and of presence, from after the store has settled."""
    changes, presence = [], []
    for encounter in encounters:
        store.follow(encounter, True)
    task = asyncio.create_task(store.watch(changes.append, presence.append, lambda name, _: changes.append(name)))
    try:
        await eventually(lambda: "" in changes or set(changes) == set(encounters))
        changes.clear()
        presence.clear()
        yield changes, presence
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


async def test_commits_come_back_byte_for_byte_in_pages(store, other):
    await store.append(batch(1, 9))
    await store.append(batch(10, 12, openings=b'[{"salt":"\xff"}]'))
    assert await other.read("ford", 0, 2) == [record(1), record(2)]
    assert await other.read("ford", 8, 2) == [record(9), record(10, openings=b'[{"salt":"\xff"}]')]
    assert [each.seq for each in await other.read("ford", 0, 100)] == list(range(1, 13))
    assert await other.read("ford", 12, 100) == await other.read("road", 0, 100) == []


async def test_a_batch_of_a_thousand_commits_is_one_append(store):
    await store.append(batch(1, 1000, commands=[("aldo", f"c{seq}", seq) for seq in range(1, 1001)]))
    assert (await store.listing("ford")).seq == await store.find("ford", "aldo", "c1000") == 1000


@pytest.mark.parametrize("first", [1, 2, 4], ids=["created again", "behind", "a gap"])
async def test_an_append_on_any_other_head_writes_nothing(store, first):
    await store.append(batch(1, 2, tokens={"aldo": "old"}, openings=b"[1]"))
    before = await store.metadata("ford"), await store.read("ford", 0, 9)
    extras = {"commands": [("aldo", "x", first)], "tokens": {"aldo": "new"}, "erasures": {1: b"[]"}, "deadline": 5}
    with pytest.raises(Conflict):
        await store.append(batch(first, by="b", snapshot=b"state", **extras))
    assert (await store.metadata("ford"), await store.read("ford", 0, 9)) == before
    assert await store.find("ford", "aldo", "x") is await store.holder("new") is await store.snapshot("ford", 9) is None
    assert await store.holder("old") == ("ford", "aldo")
    assert await store.due(10) == []


async def test_the_right_number_on_the_wrong_hash_is_a_conflict(store):
    await store.append(batch(1, by="b"))
    with pytest.raises(Conflict):
        await store.append(batch(2))


async def test_of_many_appends_on_one_head_exactly_one_wins(store, other):
    await store.append(batch(1))
    racing = [(store, other)[n % 2].append(batch(2, by=f"n{n}-")) for n in range(20)]
    outcomes = await asyncio.gather(*racing, return_exceptions=True)
    assert sorted(type(each).__name__ for each in outcomes) == ["Conflict"] * 19 + ["NoneType"]
    assert await store.read("ford", 1, 9) == [record(2, by=f"n{outcomes.index(None)}-")]


async def test_a_repeat_is_found_ahead_of_a_conflict_and_only_for_its_seat(store, other):
    await store.append(batch(1, commands=[("aldo", "a:b", 1)]))
    for seq in (1, 2, 7):
        with pytest.raises(Repeated):
            await other.append(batch(seq, commands=[("aldo", "a:b", seq)]))
    await other.append(batch(2, commands=[("bren", "a:b", 2)]))
    await other.append(batch(1, encounter="road", commands=[("aldo", "a:b", 1)]))
    assert [await store.find("ford", seat, "a:b") for seat in ("aldo", "bren", "gm")] == [1, 2, None]


async def test_a_new_token_ends_the_old_one(store, other):
    await store.append(batch(1, tokens={"aldo": "first", "gm": "gms"}))
    await store.append(batch(2, tokens={"aldo": "second"}))
    assert [await other.holder(each) for each in ("first", "second", "")] == [None, ("ford", "aldo"), None]
    assert await other.tokens("ford") == {"aldo": "second", "gm": "gms"}


async def test_a_token_can_die_with_none_in_its_place(store, other):
    await store.append(batch(1, tokens={"aldo": "his", "gm": "gms"}))
    await store.append(batch(2, unlinked=["aldo", "nobody"]))
    assert (await other.holder("his"), await other.tokens("ford")) == (None, {"gm": "gms"})


async def test_a_token_moves_on_and_outlives_the_encounter_that_it_left(store):
    await store.append(batch(1, tokens={"aldo": "his", "bren": "hers"}))
    await store.append(batch(1, encounter="road", tokens={"aldo": "his"}))
    await store.append(batch(2, tokens={"aldo": "another"}))
    assert [await store.holder(each) for each in ("his", "hers")] == [("road", "aldo"), ("ford", "bren")]
    await store.discard("ford", 1, 2)
    await store.purge("ford")
    assert await store.holder("his") == ("road", "aldo")


async def test_a_token_that_moved_never_opens_its_old_encounter_again(store):
    await store.append(batch(1, tokens={"aldo": "his", "bren": "hers"}))
    await store.append(batch(1, encounter="road", tokens={"aldo": "his", "bren": "hers"}))
    await store.append(batch(2, encounter="road", tokens={"aldo": "another"}))
    assert await store.holder("his") is None
    await store.discard("road", 1, 2)
    await store.purge("road")
    assert await store.holder("hers") is None


async def test_a_move_that_fails_leaves_the_token_where_it_was(store):
    await store.append(batch(1, tokens={"aldo": "his"}))
    with pytest.raises(Conflict):
        await store.append(batch(2, encounter="road", tokens={"aldo": "his"}))
    assert await store.holder("his") == ("ford", "aldo")


async def test_an_erasure_changes_only_that_commits_openings(store):
    await store.append(batch(1, 2, openings=b'["rude","script"]'))
    await store.append(batch(3, erasures={1: b'["script"]'}))
    assert await store.read("ford", 0, 2) == [record(1, "a", b'["script"]'), record(2, "a", b'["rude","script"]')]


async def test_the_snapshot_is_the_latest_that_is_not_too_late(store):
    await store.append(batch(1, 9, snapshot=b"nine"))
    await store.append(batch(10, 100, snapshot=b"hundred"))
    found = [await store.snapshot("ford", at) for at in (8, 9, 99, 100, 2**31)]
    assert found == [None, b"nine", b"nine", b"hundred", b"hundred"]


async def test_only_the_latest_deadline_comes_due(store, other):
    await store.append(batch(1, deadline=100))
    await store.append(batch(1, encounter="road", deadline=300))
    assert [sorted(await other.due(now)) for now in (99, 100, 100, 300)] == [[], ["ford"], ["ford"], ["ford", "road"]]
    await store.append(batch(2, deadline=200))
    assert [await other.due(now) for now in (199, 200)] == [[], ["ford"]]
    await store.append(batch(3))
    assert await other.due(1000) == ["road"]


async def test_settings_are_kept_apart_by_encounter(store, other):
    await store.set_setting("", "host_key", "first")
    await store.set_setting("ford", "host_key", "one")
    await store.set_setting("ford", "host_key", "twö")
    assert [await other.setting(each, "host_key") for each in ("", "ford", "road")] == ["first", "twö", None]
    await store.set_setting("ford", "host_key", None)
    assert await other.setting("ford", "host_key") is None


async def test_holdings_are_all_that_stands_beside_the_log(store):
    await store.append(written := batch(1, 2, tokens={"gm": "gms"}, deadline=7))
    await store.set_setting("ford", "forks", "3")
    assert await store.metadata("ford") == Metadata(written.listing, 7, {"gm": "gms"}, {"forks": "3"})
    assert await store.metadata("road") is await store.listing("road") is None


async def test_of_many_swaps_of_one_value_exactly_one_wins(store, other):
    won = await asyncio.gather(*((store, other)[n % 2].swap_setting("", "key", None, str(n)) for n in range(10)))
    assert sorted(won) == [False] * 9 + [True]
    assert not await store.swap_setting("", "key", "", "new")
    assert await store.swap_setting("", "key", str(won.index(True)), "")
    assert not await store.swap_setting("", "key", None, "new")
    assert await store.swap_setting("", "key", "", None)
    assert await other.setting("", "key") is None


async def test_a_batch_sets_its_settings_and_leaves_the_others(store):
    await store.append(batch(1, settings={"previous": "road", "webhook": "old"}))
    await store.append(batch(2, settings={"webhook": "new"}))
    with pytest.raises(Conflict):
        await store.append(batch(2, settings={"webhook": "refused"}, notification="refused"))
    assert (await store.metadata("ford")).settings == {"previous": "road", "webhook": "new"}
    assert await store.claim_notifications(0, 1) == []


async def test_snapshots_are_kept_only_for_a_live_encounter_and_can_be_dropped(store):
    await store.append(batch(1, 9, snapshot=b"nine"))
    await store.append(batch(1, encounter="road", snapshot=b"road"))
    await store.save_snapshot("ford", 4, b"four")
    await store.save_snapshot("ford", 9, b"better")
    await store.save_snapshot("nowhere", 1, b"lost")
    assert [await store.snapshot("ford", at) for at in (3, 8, 9)] == [None, b"four", b"better"]
    await store.drop_snapshots("ford")
    assert [await store.snapshot(name, 9) for name in ("ford", "nowhere", "road")] == [None, None, b"road"]


async def test_a_search_index_goes_with_an_erasure_and_an_older_one_cannot_come_back(store, other):
    await store.append(batch(1, 3))
    assert await store.save_search_index("ford", 3, b"with the words")
    assert not await store.save_search_index("nowhere", 3, b"lost")
    await store.append(batch(4))
    assert [await other.search_index(name) for name in ("ford", "nowhere")] == [b"with the words", b""]
    await store.append(batch(5, erasures={2: b"[]"}))
    assert not await other.save_search_index("ford", 4, b"with the words")
    assert await other.search_index("ford") == b""
    assert await other.save_search_index("ford", 5, b"without")
    assert await store.search_index("ford") == b"without"
    await store.discard("ford", 1, 2)
    await store.purge("ford")
    assert await other.search_index("ford") == b""


async def test_the_latest_deadlines_come_first_and_no_more_than_five_hundred(store):
    await asyncio.gather(*(store.append(batch(1, encounter=f"e{n}", deadline=n)) for n in range(1, 521)))
    assert await store.due(510) == [f"e{n}" for n in range(510, 10, -1)]


async def test_pings_are_claimed_in_order_by_one_node_at_a_time(store, other):
    await store.append(batch(1, 9, notification="first"))
    await store.append(batch(10, notification="sécond"))
    first, second = Notification("ford", 9, "first"), Notification("ford", 10, "sécond")
    assert (await other.metadata("ford")).notifications == (first, second)
    assert sorted(
        await asyncio.gather(store.claim_notifications(0, 50), other.claim_notifications(0, 50)), key=len
    ) == [[], [first]]
    await store.append(batch(1, encounter="road", notification="elsewhere"))
    assert await other.claim_notifications(49, 999) == [Notification("road", 1, "elsewhere")]
    assert await other.claim_notifications(50, 100) == [first]
    await other.postpone_notification(first, 200)
    assert await store.claim_notifications(199, 300) == []
    assert await store.claim_notifications(200, 300) == [Notification("ford", 9, "first", attempts=1)]
    await store.drop_notification(first)
    await other.drop_notification(first)
    await other.postpone_notification(first, 900)
    assert await other.claim_notifications(201, 300) == [second]
    await other.drop_notification(second)
    assert await store.claim_notifications(998, 999) == []


async def reach(store, encounter="ford"):
    """Whether each way to an encounter that was made with `furnished` finds it."""
    return {
        await store.listing(encounter) is not None,
        encounter in [each.encounter for each in await store.listings()],
        await store.holder(f"of {encounter}") is not None,
        encounter in await store.due(5),
        encounter in [each.encounter for each in await store.claim_notifications(0, 0)],
    }


def furnished(first=1, encounter="ford", **more):
    extras = {"tokens": {"gm": f"of {encounter}"}, "commands": [("gm", f"c{first}", first)], "snapshot": b"s"}
    return batch(first, encounter=encounter, deadline=1, settings={ROOT: "root"}, notification="Go", **extras, **more)


async def is_gone(store, encounter="ford"):
    left = [
        await store.read(encounter, 0, 9),
        await store.metadata(encounter),
        await store.tokens(encounter),
        await store.find(encounter, "gm", "c1"),
        await store.snapshot(encounter, 9),
        await store.setting(encounter, ROOT),
        encounter in await store.family("root"),
    ]
    return not any(left) and await reach(store, encounter) == {False}


async def test_an_unfinished_encounter_is_out_of_reach_until_its_last_batch(store, other):
    await store.append(furnished(unfinished=True))
    await store.append(furnished(2, unfinished=True))
    assert await reach(other) == {False}
    assert await other.family("root") == ["ford"]
    await store.append(furnished(3))
    assert await reach(other) == {True}
    assert await other.read("ford", 0, 9) == [record(1), record(2), record(3)]


async def test_a_live_encounter_never_becomes_unfinished(store):
    await store.append(furnished())
    await store.append(furnished(2, unfinished=True))
    await store.tidy(2**50)
    await store.purge("ford")
    assert await reach(store) == {True}


@pytest.mark.parametrize("was", ["unfinished", "deleted", "purged"])
async def test_a_first_batch_takes_the_place_of_what_is_not_live(store, was):
    await store.append(furnished(unfinished=was == "unfinished"))
    await store.append(furnished(2, unfinished=was == "unfinished"))
    if was != "unfinished":
        await store.discard("ford", 10, 20)
    if was == "purged":
        await store.purge("ford")
    await store.append(again := batch(1, 2, by="b", commands=[("gm", "c1", 1), ("gm", "c2", 2)]))
    await store.tidy(2**50)
    assert await store.metadata("ford") == Metadata(again.listing, None, {}, {})
    assert await store.listings() == [again.listing]
    assert await store.read("ford", 0, 9) == [record(1, "b"), record(2, "b")]
    assert await store.deletions() == await store.family("root") == await store.due(5) == []
    assert await store.holder("of ford") is await store.snapshot("ford", 9) is None


async def test_a_deleted_encounter_is_out_of_reach_until_it_is_restored(store, other):
    await store.append(furnished())
    before = await store.metadata("ford")
    assert [await store.discard("ford", 10, 20), await other.discard("ford", 11, 21)] == [True, False]
    assert await other.deletions() == [Deletion("ford", 10, 20, "Duel at the {ford}")]
    assert await reach(other) == {False}
    assert (await other.metadata("ford"), await other.read("ford", 0, 9)) == (before, [record(1)])
    assert await other.family("root") == ["ford"]
    with pytest.raises(Conflict):
        await other.append(batch(2))
    assert [await other.restore("ford"), await other.restore("ford")] == [True, False]
    assert await reach(store) == {True}
    assert (await store.metadata("ford"), await store.deletions()) == (before, [])
    await store.append(batch(2))


async def test_restoring_takes_back_no_link_that_has_moved_on(store):
    await store.append(furnished())
    await store.discard("ford", 10, 20)
    await store.append(batch(1, encounter="road", tokens={"gm": "of ford"}))
    await store.restore("ford")
    assert await store.holder("of ford") == ("road", "gm")


async def test_a_purge_takes_everything_but_the_deletion_and_spares_the_living(store):
    for name in ("ford", "road"):
        await store.append(furnished(encounter=name))
    await store.discard("ford", 10, 20)
    for name in ("ford", "road", "nowhere"):
        await store.purge(name)
    assert await is_gone(store)
    assert await reach(store, "road") == {True}
    assert not await store.restore("ford")
    assert await store.deletions() == [Deletion("ford", 10)]
    with pytest.raises(Conflict):
        await store.append(batch(2))


async def test_the_deletion_of_what_was_never_here_is_remembered(store):
    assert not await store.discard("ford", 10, 20)
    assert not await store.restore("ford")
    assert await store.deletions() == [Deletion("ford", 10)]


async def test_tidying_purges_only_what_has_had_its_time(store):
    started = int(time.time() * 1000)
    await store.append(furnished(encounter="half", unfinished=True))
    await store.append(furnished())
    await store.discard("ford", 10, 20)
    await store.tidy(19)
    assert not await is_gone(store)
    await store.tidy(20)
    assert await is_gone(store)
    await store.tidy(started + ABANDONED_AFTER - 1000)
    assert not await is_gone(store, "half")
    await store.tidy(int(time.time() * 1000) + ABANDONED_AFTER + 1000)
    assert await is_gone(store, "half")
    assert await store.deletions() == [Deletion("ford", 10)]


async def test_odd_ids_stay_apart(store):
    names = ["}", "{a}", "%7D", "a}:log", "a", "é *", "1:2", "settings"]
    for name in names:
        await store.append(batch(1, encounter=name, by=name, tokens={"gm": f"of {name}"}, deadline=1))
    assert sorted(each.encounter for each in await store.listings()) == sorted(await store.due(1)) == sorted(names)
    for name in names:
        assert await store.read(name, 0, 9) == [record(1, name)]
        assert await store.holder(f"of {name}") == (name, "gm")


@pytest.mark.parametrize("act", [lambda store: store.append(batch(2)), lambda store: store.discard("ford", 1, 2)])
async def test_another_nodes_write_brings_a_notice(store, other, act):
    await store.append(batch(1))
    async with watching(store, "ford") as (changes, _):
        await act(other)
        assert (await eventually(lambda: changes))[0] in ("ford", "")


async def test_a_durable_store_is_well(store):
    await store.check()


@on_redis
async def test_no_notice_comes_of_its_own_writes_or_of_encounters_that_it_does_not_follow(store, other):
    async with watching(store, "ford", "{last}") as (changes, _):
        await store.append(batch(1))
        await other.append(batch(1, encounter="road"))
        await other.append(batch(1, encounter="{last}"))
        assert await eventually(lambda: changes) == ["{last}"]


async def test_company_crosses_nodes_and_lapses(store, other):
    async with watching(store, "ford") as (changes, presence):
        assert await other.exchange_presence("ford", ["aldo", "gm"], 60) == set()
        assert await eventually(lambda: presence) == ["ford"]
        assert await store.exchange_presence("ford", ["bren"], 60) == {"aldo", "gm"}
        assert await other.exchange_presence("ford", [], 60) == {"bren"}
        assert await store.exchange_presence("ford", ["bren"], 0.001) == set()
        await asyncio.sleep(0.01)
        assert await other.exchange_presence("ford", [], 60) == set()
        assert changes == []
