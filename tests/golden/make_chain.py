"""Keeps a campaign as the first release mangled it: python -m tests.golden.make_chain CHECKOUT_OF_THAT_RELEASE

Aldo is wounded at the gate, and sits out from then on. Bren sits out the yard, and has a new link in the hall.
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.golden.history import Server, Table
from tests.golden.released import FOLDER
from tests.kit import example
from tests.live import ENVIRONMENT, KEY, free_port


def _play(server):
    aldo, bren = example("duel")["combatants"]
    cara, foe = aldo | {"id": "cara", "name": "Cara"}, bren | {"id": "warden", "side": "keep", "control": "gm"}
    bren["side"] = aldo["side"]
    file = {"name": "The gate", "rules": "fight", "combatants": [aldo, bren, cara, foe]}
    tables = [Table.of(server, server.ask({"type": "create", "key": KEY, "encounter": file}))]
    tables[0].gm("adjust", combatant="aldo", wounds=["light"], text="A cut.")
    tables[0].send("aldo", {"type": "say", "text": "I shall rest."})
    for name, combatants in (("The yard", [cara, foe]), ("The hall", [bren, cara, foe])):
        following = {"type": "next", "encounter": file | {"name": name, "combatants": combatants}, "party": False}
        tables.append(Table.of(server, tables[-1].ask("gm", following), tables[-1].tokens))
    return [{"encounter": table.encounter, "tokens": table.tokens} for table in tables]


def main(checkout, store):
    port = free_port()
    serve = [sys.executable, "-u", "-m", "tiltyard", "serve", f"--port={port}", f"--store={store}", "--rate-limit=0"]
    environment = ENVIRONMENT | {"PYTHONPATH": checkout}
    with subprocess.Popen(serve, cwd=checkout, env=environment, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        try:
            known = _play(Server(f"http://127.0.0.1:{port}/"))
        finally:
            process.terminate()
    (FOLDER / "broken-chain.gz").write_bytes(gzip.compress(store.read_bytes(), mtime=0))
    (FOLDER / "broken-chain.json").write_text(json.dumps(known, indent=1) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch, "chain.db"))
