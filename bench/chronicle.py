"""What it costs to open and search a long campaign's chronicle, and what that costs another table."""

import asyncio
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import accumulate
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from websockets.sync.client import ClientConnection

from bench.figures import Figure, Readings, Scale, side_by_side
from bench.processes import KEY, Server, durable_redis, node, scratch
from bench.recording import encounter_for
from bench.stalls import LONGEST_HOLD_MS, MOST_MEMORY_MB, ask, peak_megabytes, waits_of, wire
from tiltyard.clients.cli.main import main as command_line
from tiltyard.domain.conformance.sandbox import Sandbox
from tiltyard.domain.engine.journal import rules_of
from tiltyard.server.archive.writing import batch_of
from tiltyard.server.stores import open_store
from tiltyard.server.stores.chain import END, PAGE
from tiltyard.server.tokens import salt

TARGET_MS = 200
RARE = "brazier"
"""Only the first encounter has this word."""

OLDEST = "a word of the first encounter"

Message = dict[str, Any]


def questions(character: str) -> dict[str, Message]:
    """What the page asks, with its own size of page."""
    search, history = {"type": "search", "limit": 30}, ["wounds", "artha", "gear", "sheet"]
    return {
        "opens": {"type": "chronicle"},
        OLDEST: search | {"words": RARE},
        "a word that is everywhere": search | {"words": "strike"},
        "common words that share no line": search | {"words": "against locks"},
        "a word once in each encounter": search | {"words": "nightfall"},
        "a character's history": search | {"character": character, "kinds": history},
        "changes between encounters": {"type": "arrivals", "character": character},
        "a ruling of the first encounter": {"type": "rulings", "words": RARE, "limit": 30},
        "precedent": {"type": "precedents", "like": "The brazier should have given me cover."},
    }


class Talker:
    """Made-up sentences, with a few words common and most of them rare."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._words = ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(2, 9))) for _ in range(5000)]
        self._weights = list(accumulate(1 / rank for rank in range(1, len(self._words) + 1)))

    def sentence(self) -> str:
        return " ".join(self._rng.choices(self._words, cum_weights=self._weights, k=self._rng.randint(4, 20)))


def play(game: Sandbox, commits: int, rng: Random, talker: Talker, first_reason: str) -> None:
    """Bots' fights, with chat, notes and disputes. The GM rewinds each fight that ends, and it is fought afresh."""
    start, players = game.table.seq, [seat for seat in game.table.house.seats if seat != "gm"]

    def dispute(reason: str) -> None:
        game.send(rng.choice(players), {"type": "challenge", "commit": start, "text": talker.sentence()})
        game.gm("verdict", challenge=game.table.seq, verdict="upheld", text=reason)

    dispute(first_reason)
    while game.table.seq < commits:
        chance = rng.random()
        if chance < 0.2:
            game.send(rng.choice(players), {"type": "say", "text": talker.sentence()})
        elif chance < 0.22:
            game.gm("note", text=talker.sentence())
        elif chance < 0.24:
            dispute(talker.sentence())
        elif game.table.house.paused:
            game.send("gm", {"type": "resume"})
        elif game.table.under_way:
            game.play_bot(rng)
        else:
            game.gm("rewind", to=start, reroll=True, text=talker.sentence())


async def fill(file: Path, encounter: str, playing: Callable[[Sandbox], None]) -> int:
    """Plays on in memory, and stores that as another node would have. Returns the log's length."""
    store = await open_store(str(file))
    try:
        records = await store.read(encounter, 0, END)
        game = Sandbox(rules_of(records[0]), salt, records)
        playing(game)
        journal = game.journal
        applied = journal.applied_commits()
        for stored in range(len(records), len(applied), PAGE):
            await store.append(batch_of(game.rules, encounter, journal.tables[stored], applied[stored : stored + PAGE]))
        return game.table.seq
    finally:
        await store.close()


def stock_campaign(file: Path, scale: Scale) -> tuple[str, int]:
    """A server makes each encounter with `next`. Returns the GM's token, and how many commits were played."""
    rng, commits = Random(0), 0
    talker, fight = Talker(rng), encounter_for("fight")
    with node(file) as server, wire(server) as gm:
        created = ask(gm, type="create", key=KEY, encounter=fight, seed=1)
        token = created["seats"]["gm"]
        for number in range(scale.encounters):
            if number:
                ask(gm, type="join", token=token, recent=0)
                created = ask(gm, type="next", id=salt(), encounter=fight | {"name": f"Fight {number}"}, party=False)
            reason = "It is nightfall." if number else f"At nightfall a {RARE} gives no cover."
            playing = partial(play, commits=scale.commits_each, rng=rng, talker=talker, first_reason=reason)
            commits += asyncio.run(fill(file, created["encounter"], playing))
    # Each encounter was indexed as the party left it. An upgrade or a copy loses that.
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("delete from search_indexes")
    return token, commits


@contextmanager
def reader_at(store: object, token: str) -> Iterator[tuple[Server, ClientConnection]]:
    """The GM, at a node that has just started."""
    with node(store) as server, wire(server) as gm:
        ask(gm, type="join", token=token, recent=0)
        yield server, gm


@contextmanager
def another_table(server: Server) -> Iterator[list[float]]:
    """Lists how many milliseconds each of its chat lines takes to be accepted."""
    with wire(server) as other:
        token = ask(other, type="create", key=KEY, encounter=encounter_for("fight"))["seats"]["gm"]
        ask(other, type="join", token=token)
        with waits_of(lambda: ask(other, type="command", id=salt(), command={"type": "say", "text": "Hm."})) as waits:
            yield waits


def cpu_ms(server: Server, gm: ClientConnection, message: Message) -> float:
    """For the whole answer. Like the page, it asks again while the index is being made."""
    before, found = server.cpu_seconds(), 0
    while True:
        result = ask(gm, **message)["result"]
        assert not result.get("damaged"), result["damaged"]
        found += len(result.get("hits") or result.get("rulings") or ())
        if result.get("next") and found < message["limit"]:
            message = message | {"before": result["next"]}
        elif not result.get("partial"):
            return 1000 * (server.cpu_seconds() - before)


def build_index(store: object, token: str) -> Readings:
    """The first opening of a campaign with no index. Its CPU includes the other table's."""
    with reader_at(store, token) as (server, gm):
        with another_table(server) as waits:
            answers, partial_answer = [], True
            while partial_answer:
                before = server.cpu_seconds()
                partial_answer = ask(gm, type="chronicle")["result"]["partial"]
                answers.append(1000 * (server.cpu_seconds() - before))
        memory = peak_megabytes(server)
    return {"total": sum(answers), "first": answers[0], "worst": max(answers), "hold": max(waits), "memory": memory}


def after_a_restart(store: object, token: str, message: Message) -> Readings:
    with reader_at(store, token) as (server, gm):
        return {"cpu": cpu_ms(server, gm, message)}


def warm(store: object, token: str, asked: dict[str, Message], runs: int) -> Readings:
    """Someone speaks before each question, so that the present encounter's index has to grow."""
    with reader_at(store, token) as (server, gm):

        def cost(message: Message, words_are: str = "say") -> float:
            ask(gm, type="command", id=salt(), command={"type": words_are, "text": "Hear ye."})
            return cpu_ms(server, gm, message)

        costs = {name: median(cost(message) for _ in range(runs + 2)) for name, message in asked.items()}
        costs["after a note"] = median(cost(asked[OLDEST], "note") for _ in range(runs + 2))
        with another_table(server) as waits:
            for message in list(asked.values()) * runs:
                cost(message)
        return costs | {"hold": max(waits), "memory": peak_megabytes(server)}


def figures_on(kind: str, store: object, token: str, scale: Scale) -> Iterator[Figure]:
    def cpu(name: str, ms: float) -> Figure:
        return Figure(f"Chronicle ({kind}), {name}", ms, TARGET_MS, "0.2 s of CPU", "ms", 1)

    def others(name: str, found: Readings) -> Iterator[Figure]:
        yield Figure(f"Chronicle ({kind}), {name}, longest wait", found["hold"], LONGEST_HOLD_MS, "0.1 s", "ms", 1)
        yield Figure(f"Chronicle ({kind}), {name}, peak memory", found["memory"], MOST_MEMORY_MB, "200 MB", "MB", 1)

    built = build_index(store, token)
    yield Figure(f"Chronicle ({kind}), indexing it all, once", built["total"], 1000, "a second of CPU", "ms")
    yield cpu("opens with no index", built["first"])
    yield Figure(f"Chronicle ({kind}), indexing, dearest answer", built["worst"], TARGET_MS, "0.2 s of CPU", "ms")
    yield from others("indexing", built)
    asked = questions(encounter_for("fight")["combatants"][0]["id"])
    first_asked = {name: partial(after_a_restart, store, token, asked[name]) for name in ("opens", OLDEST)}
    for name, found in side_by_side(scale.runs, first_asked).items():
        yield cpu(f"after a restart, {name}", found["cpu"])
    found = warm(store, token, asked, scale.runs)
    yield from (cpu(name, found[name]) for name in asked)
    yield cpu(f"after a note, {OLDEST}", found["after a note"])
    yield from others("searching", found)


def measure(scale: Scale) -> Iterator[Figure]:
    with scratch() as folder, durable_redis() as redis:
        file, url = folder / "campaign.db", f"redis://127.0.0.1:{redis.port}"
        token, commits = stock_campaign(file, scale)
        assert commits >= scale.encounters * scale.commits_each
        yield from figures_on("SQLite", file, token, scale)
        assert command_line(["copy", str(file), url]) == 0
        yield from figures_on("Redis", url, token, scale)
