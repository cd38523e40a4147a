"""A file that is not a sound campaign is refused with its cause, and the server stays as it was."""

import asyncio
import gzip
import json
from contextlib import closing
from random import Random

import pytest
from msgspec.structs import replace

from tests.golden import released
from tests.live import serving, tiltyard
from tests.operations.kit import standoff
from tests.operations.moving.kit import bring, campaign_at, everything_in, save, where
from tests.stores.fixtures import on_one_server
from tests.stores.kit import opened
from tiltyard.server.stores import campaigns
from tiltyard.server.stores.base import Batch
from tiltyard.server.stores.campaigns import Member
from tiltyard.server.stores.sqlite.schema import checksum, connect
from tiltyard.server.tokens import token_hash

ENDLESS = "with recursive n(i) as (select 1 union all select i + 1 from n) select i as encounter, 0 as time from n"


@pytest.fixture
async def file(tmp_path):
    """A campaign of two, from a server that has since stopped."""
    async with serving(tmp_path / "elsewhere.db") as elsewhere:
        _, second = await campaign_at(elsewhere)
        (file := tmp_path / "file.db").write_bytes(await save(elsewhere, second))
    return file


def changed(file, sql):
    """As someone who knows the format would: every row keeps a good checksum."""
    with closing(connect(file)) as db:
        db.create_function("checksum", -1, checksum)
        db.executescript(f"""{sql};
            update encounters set checksum = checksum(id, name, rules, status, seq, head, time, deadline);
            update tokens set checksum = checksum(hash, encounter, seat);
            update settings set checksum = checksum(encounter, name, value);
        """)
    return file.read_bytes()


def renaming_second_to(stored_id):
    old = "(select id from encounters where name = 'Second')"
    return f"""update commits set encounter = '{stored_id}' where encounter = {old};
        delete from settings where encounter = {old}; update encounters set id = '{stored_id}' where id = {old}"""


async def refusal_of(venue, data):
    before = await everything_in(venue)
    refused = await bring(venue, data)
    assert refused.get("type") == "error", refused
    assert await everything_in(venue) == before
    return f"{refused['code']}: {refused['message']}"


async def test_what_is_no_store_is_named(venue, file):
    whole = file.read_bytes()
    for data in (b"", b"name = 'A duel'", gzip.compress(whole)):
        assert "not a campaign's file" in await refusal_of(venue, data)
    for data in (whole[:16], whole[: len(whole) // 2], whole.replace(b"\n", b"\r\n")):
        assert "bad_file: The file is damaged" in await refusal_of(venue, data)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("pragma application_id = 7", "That file is another program's database"),
        ("pragma user_version = 99", "written by a newer Tiltyard"),
        (f"drop table unfinished; create view unfinished as {ENDLESS}", "a view that Tiltyard did not make"),
        ("create trigger spy after delete on snapshots begin delete from commits; end", "a trigger that"),
        ("alter table pings add column more as (zeroblob(1e9))", "a table that Tiltyard did not make, 'pings'"),
        ("drop index commands", "damaged"),
        ("update commits set body = zeroblob(33 * 1024 * 1024) where rowid = 1", "a row of over 32 MiB"),
        ("update commits set body = cast(replace(body, 'Aldo', 'Odla') as blob)", "does not have its hash"),
        ("delete from commits where seq = 2", "Commit 2"),
        ("update encounters set time = 'noon'", "changed by hand"),
        ("update encounters set time = 1 << 62 where name = 'Second'", "is another's"),
        ("delete from encounters where name = 'First'", "record does not match"),
        ("update settings set value = '{\"members\": []}' where name = 'value'", "record cannot be read"),
        ("update settings set value = 'campaign unfinished' where name = 'copy'", "never finished"),
        ("delete from encounters", "holds no campaign"),
        (renaming_second_to(""), "bad_file"),
        (renaming_second_to("a}b"), "No encounter can be stored as 'a}b'"),
        (renaming_second_to("borrowed"), "is another's"),
    ],
)
async def test_a_store_that_was_tampered_with_is_refused(venue, file, sql, cause):
    assert cause in await refusal_of(venue, changed(file, sql))


async def test_the_command_line_runs_no_view_of_a_file_s_either(file, tmp_path):
    changed(file, f"drop table unfinished; create view unfinished as {ENDLESS}")
    refused = await asyncio.to_thread(tiltyard, "copy", file, tmp_path / "new.db", "--only", "any")
    assert (refused.returncode, "a view that Tiltyard did not make" in refused.stderr) == (2, True)


async def test_a_whole_store_of_several_campaigns_is_sent_to_the_command_line(venue, tmp_path):
    released.restore(str(old := tmp_path / "old.db"))
    with closing(connect(old)) as db:
        db.execute("pragma wal_checkpoint(truncate)")
    assert "more than one campaign" in await refusal_of(venue, old.read_bytes())


async def test_a_file_brings_neither_host_keys_nor_saved_states(venue, file):
    planted = "insert into snapshots select id, seq, 'forged' from encounters"
    data = changed(file, f"{planted}; insert into settings values ('', 'host_keys', '{token_hash('theirs')}', 0)")
    keys = await venue.node.store.setting("", "host_keys")
    brought = await bring(venue, data)
    assert await venue.node.store.setting("", "host_keys") == keys
    assert [await venue.node.store.snapshot(each.encounter, 99) for each in await venue.host.encounters()] == [None] * 2
    assert brought["encounters"] == 2


@on_one_server
@pytest.mark.parametrize("how", ["member", "previous", "link"])
async def test_a_file_cannot_lay_claim_to_another_campaign(address, file, how):
    async with serving(address) as venue:
        ours = await venue.host.create(standoff(name="Ours"))
        async with opened(str(file)) as store:
            first = next(each for each in await store.listings() if each.name == "First")
            campaign = await campaigns.find(store, first.encounter)
            if how == "member":
                members = (*campaign.record.members, Member(ours.encounter))
                await campaigns.save(store, campaign.with_record(members=members), {})
                await store.discard(ours.encounter, 2**50, 0)
            elif how == "previous":
                await store.set_setting(first.encounter, "previous", ours.encounter)
            else:
                await campaigns.save(store, campaign, {"gm": token_hash(ours.seats["gm"])})
        assert "collides: " in await refusal_of(venue, file.read_bytes())
        assert await where(venue, ours.seats["gm"]) == "Ours"


@on_one_server
async def test_an_id_that_the_server_has_for_another_encounter_collides(address, file):
    async with serving(address) as venue, opened(str(file)) as theirs:
        taken = next(each.encounter for each in await theirs.listings() if each.name == "Second")
        store, ours = venue.node.store, await venue.host.create(standoff(name="Ours"))
        listing, log = await store.listing(ours.encounter), await store.read(ours.encounter, 0, 99)
        await store.append(Batch(replace(listing, encounter=taken), json.loads(log[0].body)["prev"], log))
        assert f'uses the id {taken}, which on the server is "Ours"' in await refusal_of(venue, file.read_bytes())


async def test_a_flipped_bit_is_refused_or_harmless(venue, file):
    whole, rng = file.read_bytes(), Random(1)
    await bring(venue, whole)
    before, used, codes = await everything_in(venue), [at for at, byte in enumerate(whole) if byte], set()
    for at in rng.sample(used, 60):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << rng.randrange(8)
        codes.add((await bring(venue, flipped)).get("code", "harmless"))
    assert codes - {"harmless"} == {"bad_file"}
    assert await everything_in(venue) == before
