"""A party goes from Fight! into another conflict of its game system, which a package adds, and back."""

import json

from tests.installing import install
from tests.kit import example
from tests.live import ServerProcess, tiltyard
from tiltyard.clients.cli.remote import ask_once
from tiltyard.server.protocol.messages import Party

BRAWL = """
from dataclasses import replace

from tiltyard.domain.wheel.fight.ruleset import RULES as FIGHT

RULES = replace(FIGHT, name="brawl")
"""


def test_the_party_changes_conflict_and_each_keeps_its_own_house_rules(tmp_path_factory, tmp_path):
    environment = install(
        tmp_path_factory.mktemp("brawl"), {"brawl.py": BRAWL}, "[tiltyard.rule_sets]\nbrawl = brawl:RULES\n"
    )
    server = ServerProcess(tmp_path / "log.db")
    server.environment = environment

    def run(*words, file):
        (tmp_path / "file.json").write_text(json.dumps(file))
        done = tiltyard(*words, tmp_path / "file.json", "--json", env=environment)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def go_on(**file):
        run("next", gm, file=file)
        now = ask_once(gm, Party(whole=True))
        return now["rules"], now["options"]["armor_ob"], now["combatants"][0]["wounds"]

    aldo = example("duel")["combatants"][0] | {"wounds": ["light"]}
    with server:
        first = {"rules": "fight", "options": {"armor_ob": 2}, "combatants": [aldo]}
        gm = run("new", "--server", server.url, file=first)["links"]["gm"]
        assert go_on(rules="brawl") == ("brawl", 2, ["light"])
        assert go_on(options={"armor_ob": 3}) == ("brawl", 3, ["light"])
        assert go_on(rules="fight") == ("fight", 2, ["light"])
        assert go_on(rules="brawl") == ("brawl", 3, ["light"])
