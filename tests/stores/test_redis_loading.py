"""A long log reaches Redis in several batches, and other work runs between them."""

from tests.kit import Game
from tests.live import serving
from tests.operations.kit import say, standoff

FAR_FUTURE = 2**50


async def test_no_deadline_of_a_by_post_log_comes_due_until_all_of_it_is_loaded(own_redis, monkeypatch):
    game = Game(standoff(slow=True, deadline=86400))
    for _ in range(1100):
        game.send("gm", say())
    game.gm("end", text="Enough.")
    game.gm("open")
    async with serving(own_redis.url) as venue:
        store, between_batches = venue.node.store, []
        append = store.append

        async def look_and_append(batch):
            between_batches.append((await store.due(FAR_FUTURE), await store.listings()))
            await append(batch)

        monkeypatch.setattr(store, "append", look_and_append)
        await venue.host.load(game.journal.export("gm").decode())
        assert len(between_batches) > 1
        assert between_batches == [([], [])] * len(between_batches)
        assert [each.head for each in await venue.host.encounters()] == [game.table.head]
