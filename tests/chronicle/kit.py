"""Reads the chronicle as a client does, and a seat's history to hold it against."""

from tests.kit import example
from tiltyard.domain.chronicle.index import Index, Indexer
from tiltyard.domain.chronicle.sections import Query
from tiltyard.domain.engine.projection.history import first_played_as
from tiltyard.server.stores.chain import END


def bandit(name="Ambush", **sheet):
    foe = example("duel")["combatants"][1] | {"id": "bandit", "name": "Bandit", "side": "woods", "control": "gm"}
    return {"name": name, "rules": "fight", "combatants": [foe | sheet]}


async def ask(wire, type, **fields):
    reply = await wire.ask({"type": type, **fields})
    assert reply["type"] == "answer", reply
    return reply["result"]


async def do(wire, type, **fields):
    """Gives the command's commit."""
    reply = await wire.command({"type": type, **fields})
    assert reply["type"] == "accepted", reply
    return reply["seq"]


async def pages(wire, type="search", **fields):
    found = [await ask(wire, type, **fields)]
    while found[-1]["next"]:
        found.append(await ask(wire, type, **fields, before=found[-1]["next"]))
    return found


async def hits(wire, words="", **fields):
    return [hit for page in await pages(wire, words=words, **fields) for hit in page["hits"]]


async def texts(wire, words="", **fields):
    return [hit["text"] for hit in await hits(wire, words, **fields)]


async def register(wire, **fields):
    return [ruling for page in await pages(wire, "rulings", **fields) for ruling in page["rulings"]]


async def history(wire):
    """Each line of the joined encounter with its commit, in the order of a search."""
    entries = []
    while page := (await ask(wire, "history", after=len(entries), limit=500))["entries"]:
        entries += page
    return [(entry["seq"], text) for entry in reversed(entries) for _, text in entry["story"]]


async def go_on(venue, created, encounter, **fields):
    """The party goes on. Gives the GM's wire in the new encounter."""
    reply = await (await venue.wire(created.seats["gm"])).ask({"type": "next", "encounter": encounter, **fields})
    assert reply["type"] == "created", reply
    return await venue.wire(created.seats["gm"])


def indexed(journal, earlier=None):
    """With no server."""
    indexer = Indexer(journal.rules, journal.table, earlier or Index())
    for applied in journal.applied_commits()[indexer.seq :]:
        first = first_played_as(applied.commit, lambda seq: journal.commits[seq - 1])
        indexer.note_arrivals(indexer.add(applied.commit, applied.record.hash, first), applied.table)
    return indexer.index(journal.table)


def found_in(index, viewer, words="", character="", kinds=()):
    query = Query.of(words, character, kinds)
    return [hit for same in index.chapter("test", viewer).hits(query, END) for hit in same]
