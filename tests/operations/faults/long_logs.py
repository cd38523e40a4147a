"""A duel that takes several batches to store, and the messages that load and fork it."""

import secrets

from tests.duelling import AVOID, STRIKE_FIRST, Duel, script
from tests.kit import example
from tests.live import KEY
from tests.seeding import salt
from tiltyard.domain.engine.journal import Journal, creation
from tiltyard.domain.files.encounter import read_encounter
from tiltyard.events.export import read_log

IN_PLAY = 230
"""At this commit, Aldo has locked a script and Bren owes one."""


def long_log(name):
    """The export of an opened encounter with an id of its own, and its commits."""
    duel = Duel()
    duel.journal = Journal(duel.rules)
    duel.journal.play(creation(salt()[:16], read_encounter(example("duel") | {"name": name})[1], None), duel.now, salt)
    while duel.table.seq < IN_PLAY - 1:
        if duel.table.seq % 50 == 49:
            duel.script(aldo=AVOID)
            duel.send("aldo", {"type": "take_back"})
        duel.send("bren", {"type": "say", "text": "Have at you!"})
    duel.send("aldo", script("aldo", STRIKE_FIRST))
    duel.gm("end")
    # Otherwise `load` would add a commit that frees them.
    for seat in ("aldo", "bren"):
        duel.send("gm", {"type": "free_seat", "seat": seat, "text": "Gone home."})
    duel.gm("open")
    text = duel.journal.export("gm").decode()
    return text, list(read_log(text).records)


def loading(text):
    return {"type": "load", "id": secrets.token_hex(16), "key": KEY, "text": text}


def joining(token):
    return {"type": "join", "token": token, "recent": 0}


def forking(parent, name):
    return joining(parent["seats"]["gm"]), {"type": "fork", "id": secrets.token_hex(16), "at": IN_PLAY, "name": name}
