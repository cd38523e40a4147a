"""Flips one stored bit of a fight in play. Each answer must then be as it was before, or say `damaged`."""

import asyncio
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from tests.duelling import BLOCK_FIRST, script
from tests.live import KEY
from tests.operations.faults.checker import require
from tests.operations.faults.long_logs import IN_PLAY, forking, joining
from tests.operations.faults.site import NoAnswer, patiently
from tests.stores.kit import opened
from tiltyard.domain.audit.verify import verify_text
from tiltyard.events.codec import encode
from tiltyard.events.commit import LogError
from tiltyard.server.stores.redis.keys import part as key_of

FORKED = IN_PLAY + 1
"""The fork's own commit, whose opening is the seed of its dice."""

# By part: its table and column in SQLite, its key and field in Redis, and its commit where that is fixed.
# fmt: off
PARTS = {
    "snapshot": ("snapshots",  "state",    "snapshots", None,       None),
    "body":     ("commits",    "body",     "log",       b"body",    None),
    "hash":     ("commits",    "hash",     "log",       b"hash",    None),
    "words":    ("commits",    "openings", "openings",  None,       None),
    "script":   ("commits",    "openings", "openings",  None,       IN_PLAY),
    "seed":     ("commits",    "openings", "openings",  None,       FORKED),
    "name":     ("encounters", "name",     "head",      b"listing", None),
    "status":   ("encounters", "status",   "head",      b"listing", None),
    "length":   ("encounters", "seq",      "head",      b"listing", None),
    "head":     ("encounters", "head",     "head",      b"hash",    None),
    "link":     ("tokens",     "hash",     "tokens",    None,       None),
    "setting":  ("settings",   "value",    "settings",  None,       None),
}
# fmt: on


async def flip_bit(run, rng):
    parent, _ = await run.parent("Flipped")
    created = (await run.ask(*forking(parent, run.new_name("Flipped"))))[-1]
    encounter, seats = created["encounter"], created["seats"]
    run.damaged.add(encounter)
    # One node has it in memory when the bit flips, and another has yet to load it.
    warm, cold = sorted(rng.sample(run.sites, len(run.sites)), key=lambda site: site.borrowed)[:2]
    before = await _answers(warm, encounter, seats)
    require("damaged" not in before.values(), f"{encounter} was damaged before a bit was flipped")
    stored = await run.records(encounter), await run.reading(lambda store: store.metadata(encounter))

    part = run.deal("part", run.parts)
    async with run.store_lock:
        await asyncio.to_thread(_flip_in_redis if run.redis else _flip_in_sqlite, run, encounter, part, rng)

    is_reported = False
    for site in (cold, warm):
        after = await _answers(site, encounter, seats)
        # A link whose own hash has changed can be traced to no encounter. The host's list must then name it.
        reports = ("damaged", "bad_token") if after["listing"] == "damaged" else ("damaged",)
        for question, answer in after.items():
            is_reported |= answer in reports
            require(answer in (before[question], *reports), f"a flipped {part} silently changed the {question}")
    is_reported |= await _copy_reports_it(run, encounter, part, stored)
    is_reported |= await _play_reports_it(cold, seats, part, after["listing"] == "damaged")
    run.counts[f"flipped bits that {'were reported' if is_reported else 'changed nothing'}"] += 1
    await run.delete(encounter)


def _essence(reply):
    return reply.get("code") or reply.get("result", reply)


async def _answers(site, encounter, seats):
    """By question, the answer or the code of its refusal."""
    found = {}
    for seat, token in seats.items():
        found[f"view of {seat}"] = _essence((await site.ask(joining(token)))[-1])
    questions = {"past": {"type": "replay", "at": 170}, "snapshot's past": {"type": "replay", "at": 200}}
    for question, message in questions.items():
        found[question] = _essence((await site.ask(joining(seats["aldo"]), message))[-1])
    found["export"] = await _export(site, seats["aldo"])
    [listed] = await site.ask({"type": "list", "key": KEY})
    require("result" in listed, f"a flipped bit keeps every encounter from being listed: {listed}")
    listing = next((each for each in listed["result"]["encounters"] if each["encounter"] == encounter), None)
    found["listing"] = "damaged" if listing and listing["status"] == "damaged" else listing
    return found


async def _export(site, token):
    """The header and the lines, or the code of a refusal."""
    lines = []
    while True:
        reply = (await site.ask(joining(token), {"type": "export", "after": len(lines)}))[-1]
        if "code" in reply:
            return reply["code"]
        header, page = reply["result"]["header"], reply["result"]["lines"]
        lines += page
        if len(lines) >= header["commits"] or not page:
            return [encode(header).decode(), *lines]


async def _copy_reports_it(run, encounter, part, stored):
    with tempfile.TemporaryDirectory(dir=run.folder) as folder:
        backup = Path(folder, "backup.db")
        copy = run.program(Path(folder, "copy.log"), "copy", run.address, backup, "--only", encounter)

        async def attempt():
            status, said = await copy.finish()
            require("Traceback" not in said, f"a flipped {part} crashed a copy: {said}")
            if status and f"{encounter} is damaged" not in said:
                raise NoAnswer(said)
            return status

        if await patiently(attempt, NoAnswer):
            return True
        async with opened(backup) as store:
            copied = await store.read(encounter, 0, 2**31), await store.metadata(encounter)
    require(copied == stored, f"a flipped {part} silently changed a copy")
    return False


async def _play_reports_it(site, seats, part, is_listed_as_damaged):
    """Plays an exchange with its dice. Unless something says `damaged`, the log must then verify."""
    reports = ("damaged", "bad_token") if is_listed_as_damaged else ("damaged",)
    commands = [
        ("bren", script("bren", BLOCK_FIRST)),
        ("gm", {"type": "end", "text": "That will do."}),
        ("gm", {"type": "open"}),
    ]
    for number, (seat, command) in enumerate(commands):
        [reply] = await site.ask(joining(seats[seat]))
        if "code" not in reply:
            prompt = reply["prompts"][0]["id"] if seat == "bren" else None
            message = {"type": "command", "id": f"after-{number}", "command": command, "prompt": prompt}
            reply = (await site.ask(joining(seats[seat]), message))[-1]
        if reply.get("code") in reports:
            return True
        require(reply["type"] == "accepted" or reply["code"] == "ended", f"after a flipped {part}: {reply}")
    log = await _export(site, seats["gm"])
    if log in reports:
        return True
    try:
        reasons = (await asyncio.to_thread(verify_text, "\n".join([*log, ""]))).reasons
    except LogError as error:
        reasons = error
    require(not reasons, f"a flipped {part} silently changed later play: {reasons}")
    return False


def _flipped(value, rng):
    if isinstance(value, int):
        return value ^ 1 << rng.randrange(10)
    data = bytearray(value.encode() if isinstance(value, str) else value)
    data[rng.randrange(len(data))] ^= 1 << rng.randrange(8)
    return bytes(data)


def _flip_in_sqlite(run, encounter, part, rng):
    table, column, _, _, seq = PARTS[part]
    owner, row = ("id", "id") if table == "encounters" else ("encounter", "rowid")
    which = f"{owner} = ? and cast({column} as text) != '[]'" + (f" and seq = {seq}" if seq else "")
    with closing(sqlite3.connect(run.address, timeout=60)) as db, db:
        key, value = rng.choice(
            db.execute(f"select {row}, {column} from {table} where {which}", [encounter]).fetchall()
        )
        new = "cast(? as text)" if isinstance(value, str) else "?"
        db.execute(f"update {table} set {column} = {new} where {row} = ?", [_flipped(value, rng), key])


def _flip_in_redis(run, encounter, part, rng):
    _, _, name, field, seq = PARTS[part]
    for server in run.redis:
        # Every server but the key's primary refuses.
        with (
            redis.Redis("127.0.0.1", server.port, protocol=2, retry=Retry(NoBackoff(), 0)) as client,
            suppress(redis.exceptions.MovedError, redis.exceptions.ReadOnlyError),
        ):
            return _flip_key(client, key_of(encounter, name), field or (seq and b"%d" % seq), rng)
    raise AssertionError(f"no server holds {encounter}")


def _flip_key(client, key, field, rng):
    kind, change = client.type(key), client.pipeline()
    if kind == b"hash":
        field = field or rng.choice(sorted(client.hkeys(key)))
        change.hset(key, field, _flipped(client.hget(key, field), rng))
    elif kind == b"zset":
        member, score = rng.choice(client.zrange(key, 0, -1, withscores=True))
        change.zrem(key, member).zadd(key, {_flipped(member, rng): score})
    else:
        # A stream's entry cannot be changed, so the whole stream is written again.
        entries = client.xrange(key)
        _, fields = rng.choice(entries)
        fields[field] = _flipped(fields[field], rng)
        change.delete(key)
        for name, fields in entries:
            change.xadd(key, fields, name)
    change.execute()
