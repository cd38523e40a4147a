"""Backs up, restores or moves a store: every commit, hash and link. Either side may be in use.

Each side is a SQLite file or redis://... The target gains what it lacks, so a second run only catches up. A target that
a server has used keeps its own settings, links and deletions. Exits 1 if an encounter was left out, after copying all
the others.

examples, where STORE is the path that `serve` names as it starts:
  tiltyard copy STORE monday.db                     back up
  tiltyard copy monday.db restored.db               restore
  tiltyard copy monday.db STORE --only ENCOUNTER    put one campaign back
  tiltyard copy STORE ford.db --only ENCOUNTER      one campaign as a file, to take to another server
  tiltyard copy STORE redis://127.0.0.1:6379        move to Redis
"""

import asyncio
from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import AsyncExitStack, aclosing
from pathlib import Path
from secrets import token_hex

from tiltyard.clients.cli.console import BadInput, Failure, show, warn
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.events.commit import LogError
from tiltyard.server.archive.campaign_file import merge_library
from tiltyard.server.stores import file_of, open_store
from tiltyard.server.stores.base import Unavailable
from tiltyard.server.stores.copying import marks
from tiltyard.server.stores.copying.campaign import campaign_of
from tiltyard.server.stores.copying.moving import CannotMove
from tiltyard.server.stores.copying.store import Copied, copy_store
from tiltyard.server.stores.sqlite.vetting import require_nothing_foreign

UNFINISHED = "The copy is unfinished. Run the same command again to finish it."


class Interrupted(Failure):
    status = 130


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="FROM")
    parser.add_argument("target", metavar="TO")
    parser.add_argument(
        "--only",
        metavar="ENCOUNTER",
        help="copy that encounter's campaign and nothing else, and bring it back if it is deleted",
    )


def run(args: Namespace) -> None:
    try:
        results = asyncio.run(_copy(args.source, args.target, args.only))
    except KeyboardInterrupt:
        raise Interrupted(f"Interrupted. {UNFINISHED}") from None
    left_out = [each for each in results if each.reason]
    for each in left_out:
        warn(f"{each.encounter} {'is damaged' if each.outcome == 'damaged' else each.outcome}. {each.reason}")
    count = Counter(each.outcome for each in results)
    commits = sum(each.commits for each in results)
    show(f"Encounters copied: {count['copied']}. Commits written: {commits}. Up to date already: {count['unchanged']}.")
    if count["restored"]:
        show(f"Restored from the target's own deleted encounters: {count['restored']}.")
    if count["deleted"]:
        show(f"Deleted in the target, as in the source: {count['deleted']}.")
    if left_out:
        raise Failure(f"Encounters left out: {len(left_out)}.")


async def _copy(source_address: str, target_address: str, only: str | None) -> list[Copied]:
    async with AsyncExitStack() as stack:
        try:
            source = await open_store(source_address, create=False)
            stack.push_async_callback(source.close)
            if only is not None and (file := file_of(source_address)):
                require_nothing_foreign(file.resolve())
            origin, destination = _canonical_address(source_address), _canonical_address(target_address)
            if origin == destination:
                raise BadInput("FROM and TO are the same store.")
            await marks.refuse_unfinished(source)
            if only is not None and not await campaign_of(source, only):
                raise BadInput(f"There is no encounter {only!r} in FROM. `tiltyard list` shows the ids.")
            if (path := file_of(target_address)) and not path.resolve().exists():
                await _start_file(path.resolve(), marks.CAMPAIGN_UNFINISHED if only else marks.UNFINISHED)
            target = await open_store(target_address)
            stack.push_async_callback(target.close)
        except (Unavailable, LogError) as error:
            raise BadInput(str(error)) from None
        try:
            results = copy_store(source, target, only=only or "", origin=origin, destination=destination)
            async with aclosing(results):
                copies = [copied async for copied in results]
            if only and not any(copied.reason for copied in copies):
                await merge_library(source, target, only)
            return copies
        except (CannotMove, Refusal) as refusal:
            raise Failure(str(refusal)) from None
        except (Unavailable, LogError) as error:
            raise Failure(f"{error} {UNFINISHED}") from None


def _canonical_address(address: str) -> str:
    """The same from any folder, and with any password."""
    if path := file_of(address):
        return str(path.resolve())
    return address.rpartition("@")[2].removeprefix("redis://").removeprefix("rediss://").partition("?")[0]


async def _start_file(path: Path, state: str) -> None:
    """It appears already marked as unfinished, so that at no moment can it be taken for a whole, empty store."""
    if not path.parent.is_dir():
        raise Unavailable(f"There is no folder {path.parent}.")
    draft = path.with_name(f".{path.name}.{token_hex(4)}")
    try:
        store = await open_store(str(draft))
        try:
            await marks.set_state(store, state)
        finally:
            await store.close()
        if not path.exists():
            draft.rename(path)
    except Unavailable as error:
        raise Unavailable(str(error).replace(str(draft), str(path))) from None
    finally:
        if draft.exists():
            draft.unlink()
