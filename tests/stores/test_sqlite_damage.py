"""One flipped bit in a SQLite store harms one encounter, and never in silence."""

import sqlite3
from contextlib import closing

import pytest

from tests.live import serving, tiltyard
from tests.operations.kit import standoff
from tests.stores.kit import RELEASED, batch, opened, run_sql
from tiltyard.events.commit import LogError
from tiltyard.server.tokens import token_hash


def flip(path, wanted, table, bit=0):
    """Changes one bit of the last of these bytes, in the one page of this table or index."""
    [(page,)] = run_sql(path, "select rootpage from sqlite_master where name = ?", table)
    data = bytearray(path.read_bytes())
    data[data.index(wanted, (page - 1) * 4096, page * 4096) + len(wanted) - 1] ^= 1 << bit
    path.write_bytes(data)


def flips(path, created):
    query = "select seq, head, deadline, rules || status from encounters where id = ?"
    [(seq, head, deadline, status)] = run_sql(path, query, created.encounter)
    link = token_hash(created.seats["aldo"]).encode()
    return {
        "name": (b"Unlucky", "encounters"),
        "name, to no text": (b"Unlucky", "encounters", 7),
        "status": (f"Unlucky{status}".encode(), "encounters"),
        "seq": (f"Unlucky{status}".encode() + bytes([seq]), "encounters"),
        "head": (head.encode(), "encounters"),
        "deadline": (deadline.to_bytes(6, "big"), "encounters"),
        "deadline's index": (deadline.to_bytes(6, "big"), "deadlines"),
        "link": (link, "tokens"),
        "link's index": (link, "sqlite_autoindex_tokens_1"),
        "setting's name": (b"webhook", "sqlite_autoindex_settings_1"),
        "setting's owner": (created.encounter.encode(), "sqlite_autoindex_settings_1"),
        "setting": (b"a webhook", "settings"),
    }


PARTS = [
    "name",
    "name, to no text",
    "status",
    "seq",
    "head",
    "deadline",
    "deadline's index",
    "link",
    "link's index",
    "setting",
    "setting's name",
    "setting's owner",
]


@pytest.mark.parametrize("part", PARTS)
async def test_a_flipped_bit_is_one_encounters_damage(tmp_path, part):
    async with serving(path := tmp_path / "log.db") as venue:
        unlucky = await venue.host.create(standoff(name="Unlucky", deadline=3600), bots=["gm"])
        sound = await venue.host.create(standoff())
        await venue.node.store.set_setting(unlucky.encounter, "webhook", "a webhook")
    flip(path, *flips(path, unlucky)[part])

    done = tiltyard("copy", path, tmp_path / "backup.db")
    assert (done.returncode, f"{unlucky.encounter} is damaged" in done.stderr) == (1, True)
    assert run_sql(tmp_path / "backup.db", "select id from encounters") == [(sound.encounter,)]
    async with serving(path) as venue:
        damaged = {each.encounter: each.status == "damaged" for each in await venue.host.encounters()}
        assert damaged == {unlucky.encounter: True, sound.encounter: False}
        assert (await (await venue.wire()).ask({"type": "join", "token": unlucky.seats["gm"]}))["code"] == "damaged"
        await venue.host.delete(unlucky.encounter, for_good=True)
        assert [each.encounter for each in await venue.host.encounters()] == [sound.encounter]
    assert run_sql(path, "select id from encounters") == [(sound.encounter,)]
    assert run_sql(path, "pragma integrity_check") == [("ok",)]


async def test_copy_names_a_secret_that_does_not_match_its_seal(tmp_path):
    async with serving(path := tmp_path / "log.db") as venue:
        created = await venue.host.create(standoff())
        await (await venue.wire(created.seats["aldo"])).command({"type": "say", "text": "Yield"})
    run_sql(path, "update commits set openings = cast(replace(openings, 'Yield', 'Xield') as blob)")
    done = tiltyard("copy", path, tmp_path / "backup.db")
    assert (done.returncode, "does not match its seal" in done.stderr) == (1, True)
    assert run_sql(tmp_path / "backup.db", "select * from commits") == []


async def test_an_append_to_a_damaged_head_is_damage_and_no_conflict(tmp_path):
    async with opened(path := tmp_path / "log.db") as store:
        await store.append(batch(1))
        run_sql(path, "update encounters set head = 'a0'")
        with pytest.raises(LogError):
            await store.append(batch(2))


@pytest.mark.parametrize("damage", ["head = 'x' || substr(head, 2)", "seq = 3", "name = cast(x'44f5' as text)"])
async def test_an_upgrade_does_not_pass_earlier_damage_as_sound(tmp_path, damage):
    with closing(sqlite3.connect(path := tmp_path / "old.db")) as db:
        db.executescript(f"{RELEASED.read_text()} update encounters set {damage};")
    async with opened(path) as store:
        assert [each.status for each in await store.listings()] == ["damaged"]
