"""The index is a cache in the store: shared by nodes, made again when it is lost, and never holding erased words."""

from functools import partial

import pytest

from tests.chronicle.kit import ask, bandit, do, go_on, hits, pages, texts
from tests.kit import example
from tests.live import serving
from tests.operations.kit import nodes_on
from tests.server.kit import Reads, sql
from tests.stores.kit import eventually
from tiltyard.server.archive import chronicle
from tiltyard.server.stores.base import Full


async def talk(venue, *lines):
    created = await venue.host.create(example("duel"), seed=1)
    aldo = await venue.wire(created.seats["aldo"])
    return created, aldo, [await do(aldo, "say", text=text) for text in lines]


async def test_a_node_uses_another_s_index_and_loses_what_is_erased_there(address):
    async with nodes_on(address, 2) as (here, there):
        created, aldo, (regretted, _) = await talk(here, "Regrettable words", "Kind words")
        await go_on(here, created, bandit())
        assert len(await hits(aldo, "words")) == 2
        bren = await there.wire(created.seats["bren"])
        await hits(bren, "words")
        reads = Reads(there.node)
        assert await texts(bren, "regret") == ["Aldo: Regrettable words"]
        assert reads.commits == 0
        await do(aldo, "erase", commit=regretted)
        assert await there.node.store.search_index(created.encounter) == b""
        assert await texts(bren, "regret") == []
        assert await texts(bren, "aldo", kinds=["talk"]) == ["Aldo: Kind words", "Aldo: [erased]"]


def on_disk(folder, index):
    """An index is compressed, so it is looked for by pieces of its own bytes."""
    pieces = [index[at : at + 24] for at in range(0, len(index) - 24, 24)]
    files = [path.read_bytes() for path in folder.rglob("*") if path.is_file()]
    return [piece for piece in pieces if any(piece in held for held in files)]


async def erase_after_a_search(venue, folder):
    """Gives the packed lines that held the words."""
    created, aldo, [regretted] = await talk(venue, "Regrettable words")
    await hits(aldo, "words")
    stored = await venue.node.store.search_index(created.encounter)
    [[section]] = chronicle._unpack("fight", stored).stretches
    assert "Aldo: Regrettable words" in [line.text for line in section.lines()]
    packed = section.summary + section.packed_lines
    assert len(on_disk(folder, packed)) > 10
    await do(aldo, "erase", commit=regretted)
    return packed


async def test_the_index_that_held_erased_words_leaves_sqlite_s_files(venue, tmp_path):
    assert on_disk(tmp_path, await erase_after_a_search(venue, tmp_path)) == []


async def test_the_index_that_held_erased_words_leaves_redis_s_files(own_redis):
    own_redis.do("CONFIG", "SET", "rdbcompression", "no")
    async with serving(own_redis.url) as venue:
        packed = await erase_after_a_search(venue, own_redis.folder)

        def is_gone():
            try:
                return not on_disk(own_redis.folder, packed)
            except FileNotFoundError:
                return False

        assert await eventually(is_gone)


async def test_an_index_that_was_being_made_during_an_erasure_is_not_kept(venue):
    created, aldo, [regretted] = await talk(venue, "Regrettable words")
    bren, store = await venue.wire(created.seats["bren"]), venue.node.store
    save = store.save_search_index

    async def erase_first(*asked):
        store.save_search_index = save
        await do(aldo, "erase", commit=regretted)
        return await save(*asked)

    store.save_search_index = erase_first
    await hits(bren, "regret")
    assert await store.search_index(created.encounter) == b""
    assert await hits(bren, "regret") == []


@pytest.mark.parametrize("spoil", ["data = substr(data, 1, 90)", "data = 'text'", "data = null", "seq = 999, data = 1"])
async def test_a_damaged_index_is_made_again(venue, tmp_path, spoil):
    _, aldo, _ = await talk(venue, "Kind words")
    await hits(aldo)
    sql(tmp_path / "log.db", f"update search_indexes set {spoil}")
    assert await texts(aldo, "kind") == ["Aldo: Kind words"]


async def test_a_long_log_is_indexed_over_several_answers_and_then_only_grows(venue, monkeypatch):
    monkeypatch.setattr(chronicle, "COMMITS_PER_ANSWER", 10)
    _, aldo, said = await talk(venue, *["Toast"] * 24)
    assert [len(page["hits"]) for page in await pages(aldo, words="toast")] == [0, 0, 24]
    said.append(await do(aldo, "say", text="Toast"))
    [page] = await pages(aldo, words="toast")
    assert [hit["commit"] for hit in page["hits"]] == said[::-1]


async def test_a_player_s_pages_do_not_tell_a_note_from_a_new_foe_or_an_erasure(venue, monkeypatch):
    monkeypatch.setattr(chronicle, "COMMITS_PER_ANSWER", 10)
    created = await venue.host.create(example("firefight"), seed=1)
    gm, vex = await venue.wire(created.seats["gm"]), await venue.wire(created.seats["vex"])
    note = await do(gm, "note", text="Hm.")
    while await do(vex, "say", text="Toast") < 21:
        pass
    await hits(vex)
    another = example("firefight")["combatants"][-1] | {"id": "another", "name": "Another"}
    shapes = []
    for kind, fields in (("note", {"text": "Hm."}), ("add_combatant", {"sheet": another}), ("erase", {"commit": note})):
        await do(gm, kind, **fields)
        shapes.append([(len(page["hits"]), page["next"]) for page in await pages(vex, words="toast")])
    assert len(shapes[0]) == 3
    assert shapes[0] == shapes[1] == shapes[2]


async def test_an_encounter_is_indexed_when_the_party_leaves_it(venue):
    created, _, _ = await talk(venue, *["Toast"] * 24)
    gm = await go_on(venue, created, bandit())
    await eventually(partial(venue.node.store.search_index, created.encounter))
    reads = Reads(venue.node)
    assert len(await hits(gm, "toast")) == 24
    assert reads.commits < 24


async def test_a_full_store_is_searched_all_the_same(venue, monkeypatch):
    async def full(*asked):
        raise Full

    monkeypatch.setattr(chronicle, "COMMITS_PER_ANSWER", 10)
    created, aldo, _ = await talk(venue, *["Toast"] * 24)
    venue.node.store.save_search_index = full
    await go_on(venue, created, bandit())
    assert len(await hits(aldo, "toast")) == 24
    assert not (await ask(aldo, "chronicle"))["partial"]


async def test_a_damaged_encounter_is_named_and_the_others_are_searched(venue, tmp_path):
    created, _, [first] = await talk(venue, "Toast")
    gm = await go_on(venue, created, bandit())
    await do(gm, "say", text="Toast")
    await eventually(partial(venue.node.store.search_index, created.encounter))
    sql(tmp_path / "log.db", "delete from search_indexes")
    sql(tmp_path / "log.db", "update commits set hash = 'x' where encounter = ? and seq = ?", created.encounter, first)
    page = await ask(gm, "search", words="toast")
    assert ([hit["text"] for hit in page["hits"]], page["damaged"]) == (["GM: Toast"], [created.encounter])
    assert await do(gm, "say", text="Play goes on.")
