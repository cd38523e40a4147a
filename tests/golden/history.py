"""What a group has played on its server, over the wire: all the kinds of thing that a store can hold."""

import json
import time
from hashlib import sha256

from websockets.sync.client import connect

from tests.duelling import script
from tests.kit import example

PRIVATE_NOTE = "The sniper leaves if she is paid."
ERASED_WORDS = "A line that its writer will regret."
LOCKED = script("aldo", "feint, strike / block / avoid")
FOUR_STRIKES = "strike, strike / strike / strike"


class Refused(Exception):
    pass


class Server:
    """Each exchange has a connection of its own, and ignores updates."""

    def __init__(self, url):
        self.socket = url.replace("http", "ws", 1) + "ws"

    def ask(self, *messages):
        """The reply to the last of these. Raises `Refused` with the code."""
        with connect(self.socket, max_size=None, proxy=None) as socket:
            for message in messages:
                socket.send(json.dumps(message))
                while (reply := json.loads(socket.recv(30)))["type"] == "update":
                    pass
                if reply["type"] in ("error", "rejected"):
                    raise Refused(reply["code"], reply["message"])
        return reply.get("result", reply)


class Table:
    """One encounter, and the links to it."""

    def __init__(self, server, encounter, tokens):
        self.server, self.encounter, self.tokens = server, encounter, tokens
        self.dead = []

    @classmethod
    def of(cls, server, created, carried=()):
        invitation = {"invitation": created["invitation"]} if created.get("invitation") else {}
        return cls(server, created["encounter"], dict(carried) | created["seats"] | invitation)

    def ask(self, seat, *messages):
        join = {"type": "join", "token": self.tokens[seat], "encounter": self.encounter, "recent": 0}
        return self.server.ask(join, *messages)

    def send(self, seat, command, prompt=None, id=None):
        id = id or f"c{self.ask(seat)['seq']}"
        return self.ask(seat, {"type": "command", "id": id, "command": command, "prompt": prompt})

    def gm(self, kind, **fields):
        return self.send("gm", {"type": kind, **fields})

    def prompt(self, seat):
        return self.ask(seat)["prompts"][0]["id"]

    def relink(self, seat, token):
        self.dead.append(self.tokens[seat])
        self.tokens[seat] = token

    def play(self, until):
        """Bots answer every prompt until `until(view)`, or the end."""
        while not ((view := self.ask("gm")["view"])["ending"] or until(view)):
            owing = (seat for seat in view["seats"] if self.ask(seat)["prompts"])
            prompt = self.prompt(seat := next(owing))
            self.send(seat, self.ask(seat, {"type": "draft", "prompt": prompt})["command"], prompt)

    def close(self):
        if not self.ask("gm")["view"]["ending"]:
            self.gm("end", text="That is enough for tonight.")
        self.gm("open")

    def export(self, seat):
        """The header, and then one line a commit."""
        lines = []
        while True:
            page = self.ask(seat, {"type": "export", "after": len(lines)})
            lines += page["lines"]
            if len(lines) >= page["header"]["commits"]:
                return [json.dumps(page["header"], separators=(",", ":")), *lines]

    def digest(self, seat, commits):
        """Of the first commits, with just the secrets that this seat may read."""
        return sha256("\n".join(self.export(seat)[1 : commits + 1]).encode()).hexdigest()


def _create(server, key, document, seed=None):
    return Table.of(server, server.ask({"type": "create", "key": key, "encounter": document, "seed": seed}))


def evening(server, key):
    """A hidden combatant, notes of each kind, new links, take-backs, erased words and a waived rule."""
    document = example("alley") | {"name": "An evening in the alley"}
    vex, toughs = document["combatants"]
    sniper = next(each for each in example("firefight")["combatants"] if each.get("hidden"))
    document["combatants"] = [
        vex | {"notes": "Owes Marlow money.", "wound_threshold": 30},
        toughs | {"notes": "They run when two are down.", "count": 6},
        sniper | {"side": "gang", "notes": "On the roof."},
    ]
    table = _create(server, key, document)
    table.relink("vex", server.ask({"type": "pick", "token": table.tokens["invitation"], "seat": "vex"})["token"])
    for seat in ("vex", "spectator", "invitation"):
        table.relink(seat, table.gm("reissue", seat=seat)["token"])
    table.gm("note", text=PRIVATE_NOTE)
    regretted = table.send("vex", {"type": "say", "text": ERASED_WORDS})["seq"]
    table.play(until=lambda view: any((w["kind"], w["seat"]) == ("turn", "vex") for w in view["waiting"].values()))
    maneuver = {"type": "maneuver", "combatant": "vex", "maneuver": "aim"}
    for _ in range(3):
        table.send("vex", maneuver, table.prompt("vex"))
        table.send("vex", {"type": "take_back"})
    for pay in ("free", "strain"):
        table.send("vex", maneuver | {"pay": pay}, table.prompt("vex"))
    third = maneuver | {"maneuver": "take_cover", "pay": "action"}
    challenge = table.send("vex", {"type": "challenge_refusal", "command": third, "prompt": table.prompt("vex")})
    table.gm("verdict", challenge=challenge["seq"], verdict="allowed", text="The crates are right there.")
    forked_at = table.send("vex", third, table.prompt("vex"))["seq"]
    table.send("vex", {"type": "erase", "commit": regretted})
    table.play(until=lambda view: view["round"] > 2)
    table.close()
    fork = Table.of(server, table.ask("vex", {"type": "fork", "at": forked_at}))
    fork.play(until=lambda view: view["round"] > 1)
    fork.close()
    return {"evening": table, "evening-fork": fork}


def by_post(server, key):
    """A deadline passes for one who has a standing script, and a second is set and met."""
    table = _create(server, key, example("duel") | {"name": "A duel by post"}, seed=1)
    table.send("aldo", script("aldo", "avoid, avoid / block / avoid") | {"type": "standing_script"})
    table.send("bren", script("bren", "avoid, avoid / block / avoid"), table.prompt("bren"))
    table.gm("set_pace", slow=True, deadline=1)
    while table.ask("gm")["view"]["round"] < 2:
        time.sleep(0.05)
    table.gm("set_pace", slow=True, deadline=86400)
    table.send("aldo", {"type": "nudge", "seat": "bren"})
    table.gm("move_on", prompt=table.prompt("bren"))
    table.play(until=lambda view: view["round"] > 2)
    table.close()
    return {"by-post": table}


def campaign(server, key, webhook):
    """Three fights in a chain. In the third, Aldo has locked a script, and Bren may strike too often once."""
    aldo, bren = example("duel")["combatants"]
    foe = bren | {"id": "warden", "name": "The warden", "side": "keep", "control": "gm", "notes": "Yields if hurt."}
    foe |= {"skills": {"sword": "B2"}, "stats": bren["stats"] | {"power": "B1", "forte": "B8"}}
    party = [aldo | {"notes": "Left-handed."}, bren | {"side": "ford"}]
    table = _create(server, key, {"name": "The gate", "rules": "fight", "combatants": [*party, foe]}, seed=1)
    table.ask("gm", {"type": "webhook", "url": webhook})
    refused = script("aldo", FOUR_STRIKES)
    table.send("aldo", {"type": "challenge_refusal", "command": refused, "prompt": table.prompt("aldo")})
    table.gm("allow", seat="aldo", code="weapon_speed", text="He is furious.")
    table.send("aldo", refused, table.prompt("aldo"))
    tables = {}
    for number, name in enumerate(("The yard", "The hall"), 1):
        table.play(until=lambda view: view["round"] > 1)
        table.close()
        tables[f"campaign-{number}"] = table
        following = {"type": "next", "encounter": {"name": name, "combatants": [foe]}}
        table = Table.of(server, table.ask("gm", following), table.tokens)
    table.gm("allow", seat="bren", code="weapon_speed", text="Her turn to be furious.")
    table.gm("note", text=PRIVATE_NOTE)
    return tables | {"campaign-3": table}


def last_minute(server, key, tables):
    """What happens just before the server is killed: a script is locked, and a deadline is set that it will miss."""
    latest = tables["campaign-3"]
    latest.send("aldo", LOCKED, latest.prompt("aldo"), id="locked")
    overdue = _create(server, key, example("duel") | {"name": "An overdue duel"})
    overdue.gm("set_pace", slow=True, deadline=3)
    return {"overdue": overdue}
