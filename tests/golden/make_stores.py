"""Keeps what one release stores on SQLite, on Redis and in Chromium: python -m tests.golden.make_stores FOLDER

Run it in a checkout of that release, and only once: the folder stands for what its users have on their disks.
"""

import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.golden import history
from tests.golden.make import HERE, LOGS
from tests.live import ENVIRONMENT, ROOT, free_port
from tests.stores.redis_servers import DURABLE, RedisServer
from tests.web.kit import LAPTOP, Club, chromium
from tests.web.wheel.fight import act

# The server's clock is set back to 2024, so that a stored deadline has passed on whichever machine runs the tests.
_BACKDATED = f"""import runpy, time
now = time.time
time.time = lambda: now() - {time.time() - 1_710_000_000}
runpy.run_module("tiltyard", run_name="__main__")"""

WEBHOOKS = "https://chat.invalid/hooks/"
"""Nothing is sent there: only slow play pings, and the campaign that has the webhook is not slow."""


class Serving(history.Server):
    """`tiltyard serve` with no host key, so that it makes its own."""

    def __init__(self, store):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}/"
        super().__init__(self.url)
        self.words = ["serve", f"--port={port}", f"--store={store}", "--rate-limit=0", f"--allow-webhook={WEBHOOKS}"]

    def start(self):
        environment = ENVIRONMENT | {"TILTYARD_HOST_KEY": "", "PYTHONUNBUFFERED": "1"}
        command = [sys.executable, "-c", _BACKDATED, *self.words]
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.key = next(found[1] for line in self.process.stdout if (found := re.search(r"#host=(\w+)", line)))


def _play(store, browser=None):
    """Returns what the tests need to know, and the logs of the opened encounters. It leaves the server killed."""
    server = Serving(store)
    server.start()
    try:
        key = server.key
        tables = history.evening(server, key) | history.by_post(server, key)
        tables |= history.campaign(server, key, f"{WEBHOOKS}ours")
        browsers = _use_the_page(Club(browser, server), tables) if browser else None
        # After a clean stop, SQLite's `-wal` file holds only the last minute.
        server.process.terminate()
        server.process.wait()
        server.start()
        tables |= history.last_minute(server, key, tables)
        listed = {each["encounter"]: each for each in server.ask({"type": "list", "key": key})["encounters"]}
        known = {name: _describe(table, listed[table.encounter]) for name, table in tables.items()}
        logs = {name: table.export("gm") for name, table in tables.items() if known[name]["status"] == "opened"}
        assert tables["overdue"].ask("gm")["seq"] == 2, "the deadline passed too soon"
    finally:
        server.process.kill()
        server.process.wait()
    return {"host_key": key, "webhook": f"{WEBHOOKS}ours", "encounters": known}, logs, browsers


def _describe(table, listing):
    seats = table.tokens.keys() - {"invitation"}
    digests = {seat: table.digest(seat, listing["seq"]) for seat in sorted(seats)}
    return listing | {"tokens": table.tokens, "dead": table.dead, "digests": digests}


def _use_the_page(club, tables):
    """A host makes a duel, imports a crew and leaves an encounter unfinished. Bren starts a script and a line."""
    host = club.open(f"host={club.server.key}", LAPTOP)
    host.tap("Duel at the ford", within=host.page.locator(".rule-set[data-rules=fight]"))
    host.tap("Create")
    gm = host.token
    links = host.page.evaluate("name => JSON.parse(localStorage.getItem(name))", f"tiltyard:links:{gm}")
    tables["from-the-page"] = history.Table(club.server, club.state(gm)["view"]["encounter"], {"gm": gm, **links})
    host.page.goto(f"{club.url}#host={club.server.key}")
    host.tap("Close", "Discard Duel at the ford")
    host.tap("Your own", within=host.page.locator(".rule-set[data-rules=structured]"))
    host.fill("Name of the encounter", "Next week")
    host.upload(ROOT / "tests/files/samples/crew.csv")
    host.sees("Rowdies")
    host.tap("Close")
    host.sees("Drafts")

    token = tables["campaign-3"].tokens["bren"]
    bren = club.laptop(f"{token}&e={tables['campaign-1'].encounter}")
    bren.sees("The gate")
    bren.page.goto(f"{club.url}#{token}")
    act(bren, "Block", "Feint")
    bren.fill("Say something", "Half a thought")
    bren.page.wait_for_timeout(1000)
    kept = {who: tab.page.evaluate("({ ...localStorage })") for who, tab in (("host", host), ("bren", bren))}
    assert club.close() == []
    return kept


def _commands_that_fill(redis):
    """Every key as plain commands, which any Redis takes. A DUMP would be bound to this one's version."""
    for key in sorted(redis.scan_iter()):
        match redis.type(key):
            case "string":
                yield ["SET", key, redis.get(key)]
            case "hash":
                yield from (["HSET", key, *pair] for pair in redis.hgetall(key).items())
            case "set":
                yield ["SADD", key, *redis.smembers(key)]
            case "list":
                yield ["RPUSH", key, *redis.lrange(key, 0, -1)]
            case "zset":
                yield from (["ZADD", key, score, name] for name, score in redis.zrange(key, 0, -1, withscores=True))
            case "stream":
                for name, fields in redis.xrange(key):
                    yield ["XADD", key, name, *(word for pair in fields.items() for word in pair)]
            case other:
                raise AssertionError(f"{key} is a {other}")
        if (left := redis.pttl(key)) > 0:
            yield ["PEXPIRE", key, left]


def main(folder, scratch):
    def keep(name, data):
        (folder / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))

    def note(name, value):
        (folder / name).write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")

    folder.mkdir()
    with chromium(shutil.which("chromium")) as browser:
        known, logs, browsers = _play(scratch / "tiltyard.db", browser)
    note("sqlite.json", known)
    note("browsers.json", browsers)
    for ending in ("", "-wal"):
        keep(f"sqlite{ending}", (scratch / f"tiltyard.db{ending}").read_bytes())
    for name in logs.keys() - LOGS:
        (HERE / f"{name}.jsonl").write_text("\n".join([*logs[name], ""]), "utf-8")
    with RedisServer(shutil.which("redis-server"), scratch, *DURABLE) as redis:
        note("redis.json", _play(redis.url)[0])
        keep("redis-commands.json", json.dumps(list(_commands_that_fill(redis.admin))).encode())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(scratch))
