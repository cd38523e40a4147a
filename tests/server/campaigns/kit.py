"""A small campaign over the wire. Aldo and Bren are the party, and a bandit is the foe."""

from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from tests.kit import example
from tests.seeding import salt


def bandit():
    sheet = example("duel")["combatants"][1] | {"id": "bandit", "name": "Bandit", "side": "woods", "control": "gm"}
    return {"name": "Ambush", "rules": "fight", "combatants": [sheet]}


async def last_words_to(wire):
    with suppress(ConnectionClosed):
        while True:
            await wire.next()
    return wire.frames[-1]


class Group:
    """Each method opens a connection of its own, as a device would."""

    def __init__(self, venue, created):
        self.venue, self.encounters = venue, [created.encounter]
        self.links = created.seats | {"invitation": created.invitation}

    @classmethod
    async def start(cls, venue, file=None):
        return cls(venue, await venue.host.create(file or example("duel")))

    async def first_frame(self, seat, encounter=""):
        """`seat` may be a token."""
        return (await self.venue.wire(self.links.get(seat, seat), encounter=encounter)).frames[0]

    async def view(self, seat="gm", encounter=""):
        return (await self.first_frame(seat, encounter))["view"]

    async def story(self, seat="gm", encounter=""):
        entries = (await self.first_frame(seat, encounter))["entries"]
        return [line for entry in entries for _, line in entry["story"]]

    async def ask(self, type, seat="gm", at="", **fields):
        reply = await (await self.venue.wire(self.links[seat], encounter=at)).ask({"type": type, **fields})
        return reply.get("result", reply)

    async def send(self, type, by="gm", at="", **fields):
        return await (await self.venue.wire(self.links[by], encounter=at)).command({"type": type, **fields})

    async def go_on(self, file=None, **more):
        created = await self.ask("next", id=salt(), encounter=file or bandit(), **more)
        self.links |= created["seats"]
        self.encounters.append(created["encounter"])
        return created["encounter"]

    async def pick(self, seat):
        reply = await (await self.venue.wire()).ask({"type": "pick", "token": self.links["invitation"], "seat": seat})
        if "result" in reply:
            self.links[seat] = reply["result"]["token"]
        return reply.get("code")

    async def sheets(self):
        return {sheet["id"]: sheet for sheet in (await self.ask("party"))["combatants"]}
