"""Seeded bot melees with mixed gear. The long run: python -m tests.wheel.fight.melees [COUNT]"""

import sys
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

from tests.kit import Game, plain
from tests.wheel.kit import STATS, sheet
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.wheel.character.gear import ARMOR, SHIELDS, WEAPONS
from tiltyard.domain.wheel.fight.ruleset import RULES

MAX_EXCHANGES = 100


def fighter(rng, who, side):
    weapons = rng.sample(list(WEAPONS), 2)
    skills = [WEAPONS[weapons[0]].skill, *rng.sample(["boxing", "brawling", "command", "intimidation", "knives"], 2)]
    armor = {"name": rng.choice(list(ARMOR)), "quality": rng.choice(["poor", "ordinary", "ordinary", "superior"])}
    return sheet(
        who,
        side,
        **{stat: f"B{rng.randint(3, 6)}" for stat in STATS},
        steel=f"B{rng.randint(3, 8)}",
        skills={skill: f"{rng.choice('BBBBBBBG')}{rng.randint(2, 6)}" for skill in skills},
        weapons=weapons,
        armor={rng.choice(["all", "all", "torso", "arms"]): armor} if rng.random() < 0.7 else None,
        shield=rng.choice([0, 0, 0, 0, 0, 0, *SHIELDS]),
        two_weapons=rng.random() < 0.1,
        stride=rng.choice([6, 7, 7, 8]),
        artha={kind: rng.choice([0, 0, 0, 1, 2]) for kind in ("fate", "persona", "deeds")},
        control=rng.choice(["player", "gm"]),
    )


def melee(seed):
    """Some seats take every choice into their own hands, and now and then a player or the GM breaks in."""
    rng = Random(seed)
    size = rng.randint(2, 12)
    sides = ["red", "blue", *rng.choices(["red", "blue", "green"], (5, 5, 1), k=size - 2)]
    game = Game({"rules": "fight", "combatants": [fighter(rng, f"f{n}", side) for n, side in enumerate(sides)]}, seed)
    for seat in game.table.house.seats:
        if rng.random() < 0.3:
            game.keep(seat, *RULES.orders)
    while game.table.under_way and game.table.game.exchange <= MAX_EXCHANGES:
        if rng.random() < 0.02:
            with suppress(Refusal):
                _break_in(game, rng)
        else:
            game.play_bot(rng)
    _keep_sheets(game)
    _roll_freely(game, rng)
    return game


def _keep_sheets(game):
    """Afterwards everyone's stats go up, and a trophy goes round."""
    everyone = list(game.table.game.fighters)
    for who, neighbour in pairwise(everyone):
        game.gm("edit_sheet", combatant=who, stats=dict.fromkeys(STATS, "B9"), gear={"add": ["Trophy"]})
        game.gm("hand_item", combatant=who, target=neighbour, item="Trophy")


def _roll_freely(game, rng):
    """Everyone who is still up makes a test, and spends artha on it where that is offered."""
    game.keep("gm", *RULES.orders)
    game.send("gm", {"type": "roll_dice", "pool": "B4"})
    for who in game.table.game.fighters:
        with suppress(Refusal):
            game.do(who, "roll_dice", ability="forte", ob=4)
            game.send(game.table.seat_of(who), {"type": "spend_artha", "artha": rng.choice(["deeds", "fate", "none"])})


def _break_in(game, rng):
    progress = game.table.game.progress
    who = rng.choice([who for who in progress if progress[who].ready] or list(progress))
    kind = rng.choice(["unlock", "unlock", "standing_script", "flee", "remove_combatant", "adjust", "improvise"])
    if kind in ("unlock", "standing_script", "flee"):
        game.do(who, kind)
    elif kind == "adjust" and rng.random() < 0.5:
        game.gm("change_action", combatant=who, to={"action": "avoid"})
    elif kind == "adjust" and rng.random() < 0.5:
        _think_better_of_it(game, who)
    elif kind == "remove_combatant" and rng.random() < 0.5:
        game.gm("pair", combatant=who, foes=game.table.game.targets(who)[-1:])
    elif kind == "improvise":
        game.gm(kind, combatant=who, ability="speed", obstacle=2, failure={"down": True})
    else:
        game.gm(kind, combatant=who, **{"artha": {"fate": 3}} if kind == "adjust" else {})


def _think_better_of_it(game, who):
    """The GM parts a fighter from their foes and pairs them again, and then takes them out until the next exchange."""
    foes = game.table.game.engaged(who)
    game.gm("pair", combatant=who, foes=[])
    game.gm("pair", combatant=who, foes=foes)
    game.gm("adjust", combatant=who, enters="next")


def survey(seeds):
    """How many melees hit the limit, how many left no side standing, and the events that none produced."""
    seen, endings = set(), Counter()
    for seed in seeds:
        game = melee(seed)
        assert Journal(RULES, game.journal.records).tables == game.journal.tables, f"seed {seed} replays differently"
        ending = game.table.scene.ending
        endings["unfinished" if ending is None else "won" if ending.winner else "all fell"] += 1
        for event in game.events():
            seen.add(type(event))
            for reason in _reasons(plain(event)) if type(event) in RULES.events else ():
                assert reason in RULES.book, f"seed {seed} cites {reason}"
    return endings, sorted(kind.__name__ for kind in set(RULES.events) - seen)


def _reasons(value):
    if isinstance(value, dict):
        yield from filter(None, [value.get("rule")])
        value = list(value.values())
    for part in value if isinstance(value, list) else ():
        yield from _reasons(part)


def mirror_wins(seeds, size):
    """By side, when red's fighters come first in the file and blue's are their mirror images."""
    wins = Counter()
    for seed in seeds:
        sheets = [fighter(Random(f"{seed}:{n}"), f"{side}{n}", side) for side in ("red", "blue") for n in range(size)]
        ending = Game({"rules": "fight", "combatants": sheets}, seed).play_out(seed).table.scene.ending
        wins[ending and ending.winner] += 1
    return wins


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 2000
    print("endings and events never seen:", *survey(range(count)), flush=True)
    for size in (1, 3):
        print(f"mirror images, {size} a side:", mirror_wins(range(count // size), size), flush=True)
