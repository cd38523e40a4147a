"""Two servers, and a campaign that goes between them as the host's page sends it."""

from base64 import b64decode, b64encode

from tests.kit import example
from tests.live import KEY
from tests.operations.kit import say
from tiltyard.server.stores.chain import END

PART = 50_000


async def host_asks(venue, kind, wire=None, **fields):
    wire = wire or await venue.wire()
    reply = await wire.ask({"type": kind, "key": KEY, **fields})
    while reply["type"] == "progress":
        reply = await wire.next()
    return reply.get("result", reply)


async def save(venue, encounter):
    wire, file, size = await venue.wire(), b"", 1
    while len(file) < size:
        part = await host_asks(venue, "save_campaign", wire, encounter=encounter, at=len(file))
        assert "data" in part, part
        file, size = file + b64decode(part["data"]), part["size"]
    return file


async def bring(venue, file):
    """The result, or the error."""
    wire = await venue.wire()
    for at in range(0, len(file) or 1, PART):
        data = b64encode(file[at : at + PART]).decode()
        answer = await host_asks(venue, "bring_campaign", wire, data=data, at=at, size=len(file))
    return answer


async def go_on(venue, gm_token, name):
    reply = await (await venue.wire(gm_token)).ask({"type": "next", "encounter": example("duel") | {"name": name}})
    return reply["encounter"]


async def campaign_at(venue):
    """Two duels, the second in play. Returns the first's `created`, and the second's id."""
    first = await venue.host.create(example("duel") | {"name": "First"}, seed=1)
    return first, await go_on(venue, first.seats["gm"], "Second")


async def chat(venue, token, text="Have at you!"):
    accepted = await (await venue.wire(token)).command(say(text))
    assert accepted["type"] == "accepted", accepted
    return accepted


async def where(venue, token):
    """The name of the encounter that the link opens, or the code of its refusal."""
    reply = await (await venue.wire()).ask({"type": "join", "token": token})
    return reply["view"]["name"] if reply["type"] == "state" else reply["code"]


async def everything_in(venue):
    store = venue.node.store
    stored_ids = sorted(listing.encounter for listing in await store.listings())
    held = {each: (await store.metadata(each), await store.read(each, 0, END)) for each in stored_ids}
    return held, sorted(await store.deletions(), key=str), await store.setting("", "host_keys")
