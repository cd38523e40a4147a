"""Stopping background tasks."""

import asyncio
from collections.abc import Iterable
from typing import Any

CANCEL_AGAIN_AFTER = 0.1


async def stop_all(tasks: Iterable[asyncio.Task[Any]]) -> None:
    """Cancels the tasks, and waits until they have ended.

    One cancel is not always enough. A task that waits in `asyncio.gather` just as the store fails gets that failure in
    place of its cancellation, and a task that outlasts failures then goes on.
    """
    running = set(tasks)
    while running:
        for task in running:
            task.cancel()
        ended, running = await asyncio.wait(running, timeout=CANCEL_AGAIN_AFTER)
        await asyncio.gather(*ended, return_exceptions=True)
