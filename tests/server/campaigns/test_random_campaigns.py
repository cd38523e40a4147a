"""A slice of the long run, `python -m tests.server.campaigns`."""

import pytest

from tests.kit import ALL_EXAMPLES
from tests.server.campaigns.random_campaign import STEPS, RandomCampaign
from tests.stores.fixtures import on_redis


async def play(name, folder, store):
    campaign = RandomCampaign(name, 1, folder, store)
    await campaign.run(2 * len(STEPS))
    done = campaign.done
    assert min(done[what] for what in ("moves", "encounters", "kills", "deletions", "links replaced")) > 0, done


@pytest.mark.parametrize("name", ALL_EXAMPLES)
async def test_no_character_is_lost_and_every_link_is_right(tmp_path, name):
    await play(name, tmp_path, tmp_path / "store.db")


@on_redis
async def test_the_same_holds_on_redis(tmp_path, address):
    await play("firefight", tmp_path, address)
