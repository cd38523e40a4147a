"""All that a seat can learn of a game, as one text to search or to compare with another game's."""

import json
import re
from pathlib import Path

from tests.kit import Game, plain
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.projection import project
from tiltyard.domain.engine.projection.explain import explain_commit
from tiltyard.domain.engine.projection.summary import summary


def shown_to(game, seat):
    """Every view, entry and explanation, and the terminal's lines."""
    rules, tables = game.rules, game.journal.tables[1:]
    views = [project.view(rules, table, seat) for table in tables]
    explained = [explain_commit(rules, game.table, seat, commit, "") for commit in game.journal.commits]
    return json.dumps(plain([views, game.prompts(seat), game.entries(seat), explained, summary(rules, views[-1])]))


def known_to(game, seat):
    """The same and the seat's export, but for digests."""
    return re.sub(r"[0-9a-f]{12,}", "?", shown_to(game, seat) + game.journal.export(seat).decode())


def checks(game, seat="spectator"):
    report = verify_text(game.journal.export(seat).decode())
    return report.chain, report.dice, report.rules


def opened(game):
    game.gm("end")
    game.send("gm", {"type": "open"})
    return game


def released(name, upto=None):
    """A log that version 1 of the rules wrote, ready to play on from that commit."""
    game = Game.from_log((Path(__file__).parent / "released" / f"{name}.jsonl").read_text("utf-8"))
    game.journal = Journal(game.rules, game.journal.records[:upto])
    return game
