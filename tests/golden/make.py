"""Adds a golden log for each example that has none, and records each stored type: python -m tests.golden.make

What is here stands for what users have stored, so this never rewrites a log, a view, an outcome or a released field.
"""

import asyncio
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import inspect as types

from tests.duelling import BLOCK_FIRST, STRIKE_FIRST, Duel
from tests.golden import views
from tests.kit import EXAMPLES, Game, example, plain
from tests.live import serving
from tiltyard.domain.engine.core.commands import TABLE_COMMANDS
from tiltyard.domain.engine.registry import rule_set, rule_set_names
from tiltyard.events.commit import Commit, Opening
from tiltyard.events.export import Header
from tiltyard.events.table import TABLE_EVENTS, DiceReused
from tiltyard.events.wheel.fight import ActionResolved

HERE = Path(__file__).parent
LOGS = sorted(path.stem for path in HERE.glob("*.jsonl"))


def golden(name):
    return (HERE / f"{name}.jsonl").read_text("utf-8")


def outcome(game):
    return plain({"head": game.table.head, "ending": game.view().ending, "tally": game.rules.tally(game.table.game)})


def shapes():
    """By stored type, each field's default. Also each rule's origin, which old explanations cite by id."""
    found = {}
    for kind in (Header, Commit, Opening, *TABLE_EVENTS, *TABLE_COMMANDS):
        _describe(types.type_info(kind), "table", found)
    for name in rule_set_names():
        rules = rule_set(name)
        for kind in (*rules.events, *rules.commands, rules.setup):
            _describe(types.type_info(kind), name, found)
        found[f"{name} rules"] = {key: rule.origin for key, rule in rules.book.items()}
        found[f"{name} dice"] = plain(dict(rules.dice))
    return found


def _describe(kind, owner, found):
    if isinstance(kind, types.StructType):
        name = f"{owner} {kind.tag or kind.cls.__name__}"
        if name in found:
            return
        found[name] = {field.encode_name: _default(field) for field in kind.fields}
        parts = [field.type for field in kind.fields]
    else:
        parts = [getattr(kind, part) for part in ("type", "item_type", "value_type") if hasattr(kind, part)]
        parts += [*getattr(kind, "types", ()), *getattr(kind, "item_types", ())]
    for part in parts:
        _describe(part, owner, found)


def _default(field):
    if field.required:
        return "required"
    default = field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()
    return "unset" if default is msgspec.NODEFAULT else f"default {msgspec.json.encode(default).decode()}"


def _disputed():
    """The dispute that docs/audit.md walks through: real dice, a challenge, a rewind, and an erased line."""
    while True:
        duel = Duel(seed=None, typed_dice=True)
        duel.send("aldo", {"type": "add_entropy", "value": "6b1f03c2a9d84e75"})
        duel.send("bren", {"type": "say", "text": "A line that its writer will regret."})
        duel.send("bren", {"type": "erase", "commit": duel.table.seq})
        duel.keep("bren", "roll")
        duel.script(aldo=STRIKE_FIRST, bren=BLOCK_FIRST)
        duel.send("bren", {"type": "roll", "faces": [5, 3, 2, 2, 1]})
        # Aldo's dice are the server's. It is only worth a dispute if he wins by one.
        if duel.events(ActionResolved)[0].outcome.total == 2:
            break
    blocked = next(c.seq for c in duel.journal.commits if any(type(event) is DiceReused for event in c.events))
    duel.send("bren", {"type": "challenge", "commit": blocked, "text": "I was standing on the steps."})
    duel.gm("verdict", challenge=duel.table.seq, verdict="rewound", text="She was: the high ground is worth a die.")
    duel.gm("add_modifier", combatant="bren", name="High ground", dice=1, text="For the steps.")
    duel.gm("note", text="The steps are wet.")
    duel.send("gm", {"type": "resume"})
    duel.send("bren", {"type": "roll", "faces": [4]})
    duel.send("bren", {"type": "set_orders", "orders": [*duel.table.house.seats["bren"].orders, "roll"]})
    return duel.play_out()


def _add_logs():
    for name in ["disputed", *(path.stem for path in EXAMPLES.glob("*.toml"))]:
        if name not in LOGS:
            game = _disputed() if name == "disputed" else Game(example(name)).play_out()
            game.gm("open", text="")
            (HERE / f"{name}.jsonl").write_bytes(game.journal.export("gm"))


async def _add_store():
    """A SQLite store as SQL text: a duel that stopped mid-exchange, with a script locked. Its links go beside it."""
    with tempfile.TemporaryDirectory() as folder:
        async with serving(Path(folder) / "log.db") as venue:
            created = await venue.host.create(example("duel"))
            aldo = await venue.seat(created.seats["aldo"])
            await aldo.send(aldo.prompts[0].default, aldo.prompts[0].id, id="locked")
        with closing(sqlite3.connect(Path(folder) / "log.db")) as store:
            marks = [f"pragma {mark} = {store.execute(f'pragma {mark}').fetchone()[0]};" for mark in _MARKS]
            (HERE / "store-1.sql").write_text("\n".join([*marks, *store.iterdump(), ""]))
    _keep("store-1.json", {"seats": created.seats, "head": aldo.head})


_MARKS = ("application_id", "user_version")


def _keep(file, found):
    kept = json.loads((HERE / file).read_text()) if (HERE / file).exists() else {}
    merged = {name: found[name] | kept.get(name, {}) if name in kept else found[name] for name in found}
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in sorted((kept | merged).items())]
    (HERE / file).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    _add_logs()
    if not (HERE / "store-1.sql").exists():
        asyncio.run(_add_store())
    games = {path.stem: Game.from_log(golden(path.stem)) for path in HERE.glob("*.jsonl")}
    for name, game in games.items():
        if not views.path_of(name).exists():
            views.pin(name, game)
    _keep("outcomes.json", {name: outcome(game) for name, game in games.items()})
    _keep("shapes.json", shapes())
