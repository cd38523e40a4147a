"""One flipped bit in the store is harmless, or is reported. It never changes a fight."""

import zlib
from random import Random

import pytest

from tests.kit import example
from tests.live import serving
from tests.operations.kit import say
from tests.server.kit import sql


def flipped(data, at, bit=0):
    return data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]


async def chatty_alley(store):
    async with serving(store) as venue:
        token = (await venue.host.create(example("alley"), seed=1)).seats["gm"]
        gm = await venue.wire(token)
        await gm.command({"type": "adjust", "combatant": "vex", "wounds": 2, "text": "From last time."})
        for _ in range(100):
            await gm.command(say())
        return token, (await venue.wire(token, recent=0)).latest


async def test_a_snapshot_with_a_flipped_bit_is_folded_again(tmp_path):
    token, before = await chatty_alley(store := tmp_path / "log.db")
    [(sound,)], rng = sql(store, "select state from snapshots"), Random(1)
    spoiled = [flipped(sound, rng.randrange(len(sound)), rng.randrange(8)) for _ in range(10)]
    # The same change made to what the snapshot says, so that it still reads: 2 wounds become 6.
    start, body = (sound[:20], zlib.decompress(sound[20:])) if b'"wounds"' not in sound else (b"", sound)
    body = body.replace(b'"wounds":2', b'"wounds":6')
    for state in (start + zlib.compress(body) if start else body, *spoiled):
        sql(store, "update snapshots set state = ?", state)
        async with serving(store) as venue:
            assert (await venue.wire(token, recent=0)).latest == before


@pytest.mark.parametrize("snapshots", ["select 1", "delete from snapshots"])
async def test_a_flipped_bit_in_the_stored_seed_is_damage(tmp_path, snapshots):
    token, _ = await chatty_alley(store := tmp_path / "log.db")
    [(openings,)] = sql(store, "select openings from commits where seq = 1")
    a_digit_of_the_seed = openings.index(b'"value":"') + 20
    sql(store, "update commits set openings = ? where seq = 1", flipped(openings, a_digit_of_the_seed))
    sql(store, snapshots)
    async with serving(store) as venue:
        assert (await venue.wire(token)).frames[0].get("code") == "damaged"


@pytest.mark.parametrize(("column", "word"), [("openings", b"Have"), ("body", b'"time":')])
@pytest.mark.parametrize("message", [{"type": "history"}, {"type": "export"}, {"type": "explain", "commit": 5}])
async def test_a_flipped_bit_behind_the_snapshot_is_never_served(tmp_path, column, word, message):
    token, _ = await chatty_alley(store := tmp_path / "log.db")
    [(sound,)] = sql(store, f"select {column} from commits where seq = 5")
    sql(store, f"update commits set {column} = ? where seq = 5", flipped(sound, sound.index(word) + len(word) + 1))
    async with serving(store) as venue:
        assert (await (await venue.wire(token, recent=0)).ask(message)).get("code") == "damaged"


@pytest.mark.parametrize("name", ["uptime", "host_keys"])
async def test_a_damaged_setting_of_the_server_stops_no_table(tmp_path, caplog, name):
    async with serving(store := tmp_path / "log.db") as venue:
        token = (await venue.host.create(example("duel") | {"deadline": 3600}, seed=1)).seats["aldo"]
        await venue.node.store.set_setting("", name, "{}")
    sql(store, "update settings set value = '{|' where name = ?", name)
    async with serving(store) as venue:
        assert (await (await venue.wire(token)).command(say()))["type"] == "accepted"
    assert "a setting of the server is damaged" in caplog.text
