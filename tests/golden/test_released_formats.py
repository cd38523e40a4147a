"""What users stored with a release opens whole in this one. A failure here is a broken promise, not a stale file."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.golden.make import HERE, LOGS, golden, outcome, shapes
from tests.kit import ALL_EXAMPLES, Game
from tests.live import serving
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection.explain import explain_commit


def kept(file):
    return json.loads((HERE / file).read_text())


def test_every_example_has_a_golden_log():
    assert set(ALL_EXAMPLES) <= set(LOGS), "run: python -m tests.golden.make"


@pytest.mark.parametrize("name", LOGS)
def test_it_verifies(name):
    report = verify_text(golden(name))
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report


@pytest.mark.parametrize("name", LOGS)
def test_it_replays_to_the_same_end_and_every_commit_is_explained(name):
    game = Game.from_log(golden(name))
    assert outcome(game) == kept("outcomes.json")[name]
    for commit in game.journal.commits:
        assert explain_commit(game.rules, game.table, "gm", commit, "").declared


@pytest.mark.parametrize("name", LOGS)
def test_it_plays_on_from_the_middle(name):
    game = Game.from_log(golden(name))
    middle = next(table.seq for table in game.journal.tables[game.table.seq // 2 :] if table.under_way)
    game.journal = Journal(game.rules, game.journal.records[:middle])
    game.wait(0)
    assert game.play_out().table.scene.ending


def test_a_stored_type_only_gains_fields_with_defaults():
    released, now = kept("shapes.json"), shapes()
    for name, fields in released.items():
        # What was required is in all stored bytes, so it may be given a default.
        defaults = {field: default for field, default in fields.items() if default != "required"}
        assert fields.keys() <= now.get(name, {}).keys(), f"{name} lost something"
        assert defaults.items() <= now[name].items(), f"{name} changed a default"
        assert "required" not in [now[name][field] for field in now[name].keys() - fields.keys()], name
    assert released == now, "new types or fields are released too; run: python -m tests.golden.make"


async def test_a_released_sqlite_store_opens_with_its_links_secrets_and_command_ids(tmp_path):
    with closing(sqlite3.connect(tmp_path / "log.db")) as store:
        store.executescript((HERE / "store-1.sql").read_text())
    then = kept("store-1.json")
    async with serving(tmp_path / "log.db") as venue:
        aldo, bren = [await venue.wire(then["seats"][seat]) for seat in ("aldo", "bren")]
        assert aldo.latest["head"] == then["head"]
        assert aldo.latest["view"]["you"]["secrets"]["aldo"]
        assert (await aldo.command({"type": "say", "text": "Again."}, id="locked"))["code"] == "id_reused"
        [prompt] = bren.latest["prompts"]
        assert (await bren.command(prompt["default"], prompt=prompt["id"]))["type"] == "accepted"
        assert "VolleyRevealed" in [event["type"] for entry in bren.entries for event in entry["events"]]
