"""Bots play made-up combats, chases and debates while the GM steps in.

    python -m tests.narrative.structured.soak [COUNT]

Each must end, fold from its stored bytes to the same states, and be decided the same again by the audit.
"""

import sys
from collections import Counter
from contextlib import suppress
from itertools import pairwise
from random import Random

from tests.kit import Game
from tests.narrative.structured.kit import CHARACTERISTICS, KNIFE, PISTOL, RIFLE, car, crew, gang, minions
from tiltyard.domain.audit.verify import verify_text
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.journal import Journal
from tiltyard.domain.engine.prompts.asking import prompt_of
from tiltyard.domain.narrative.structured.evolve import EVENTS
from tiltyard.domain.narrative.structured.ruleset import RULES
from tiltyard.events.narrative.checks import AttackWithdrawn, DieAdded

KINDS = ("combat", "driving", "debate")
ROUNDS = 100
QUALITIES = (
    *("Accurate 1", "Inaccurate 1", "Pierce 2", "Breach 1", "Vicious 4", "Defensive 1", "Deflection 1", "Superior"),
    *("Inferior", "Cumbersome 3", "Unwieldy 3", "Stun Damage", "Prepare 1", "Limited Ammo 2", "Slow-Firing 1"),
    *("Auto-fire", "Linked 2", "Blast 5", "Burn 2", "Concussive 1", "Ensnare 1", "Disorient 2", "Knockdown", "Stun 2"),
)
ABILITIES = (
    {"name": "Surge", "cost": "nothing", "strain": 1, "grants_action": True},
    {"name": "Stim", "cost": "maneuver", "uses": 1, "target": "ally", "heals_wounds": 5, "heals_strain": 2},
    {"name": "Flash", "target": "foe", "condition": "disoriented", "prepare": 1},
    {"name": "Dig in", "cost": "maneuver", "lasts": "next_turn", "effects": [{"name": "Dug in", "soak": 1}]},
)
SKILLS = ("ranged_light", "ranged_heavy", "melee", "driving", "charm", "deception", "cool", "vigilance")


def sheet(rng, id, side):
    weapons = [{**w, "qualities": rng.sample(QUALITIES, 2)} for w in rng.sample([PISTOL, RIFLE, KNIFE], 2)]
    fields = {name: rng.randint(1, 4) for name in CHARACTERISTICS}
    fields |= {"weapons": weapons, "abilities": rng.sample(ABILITIES, rng.randint(0, 2))}
    fields |= {"motivations": dict.fromkeys(rng.sample(["strength", "flaw", "desire", "fear"], 2), "Gold")}
    fields |= {"criticals": [{"roll": rng.randint(1, 110)}] if side == "crew" and rng.random() < 0.3 else []}
    skills = {skill: rng.randint(1, 3) for skill in rng.sample(SKILLS, 5)}
    if side == "crew":
        return crew(id, skills=skills, **fields)
    tier = rng.choice(["minion", "rival", "nemesis"])
    if tier == "minion":
        return minions(id, rng.randint(2, 5), 5, group_skills=list(skills), **fields)
    return gang(id, tier=tier, skills=skills, second_slot=tier == "nemesis" and rng.random() < 0.3, **fields)


def encounter(rng, kind):
    sides = {side: [sheet(rng, f"{side}{n}", side) for n in range(rng.randint(1, 3))] for side in ("crew", "gang")}
    people = [*sides["crew"], *sides["gang"]]
    if kind == "combat" and rng.random() < 0.3:
        people.append(sheet(rng, "lurker", "gang") | {"hidden": True})
    if kind == "combat" and rng.random() < 0.3:
        people = [who | {"at": [rng.randint(0, 12), rng.randint(0, 12)]} for who in people]
    vehicles = [
        car(f"{side}-car", *[who["id"] for who in members], speed=rng.randint(1, 3), handling=rng.randint(-1, 1))
        for side, members in sides.items()
    ]
    return {
        "rules": "structured",
        "kind": kind,
        "range": rng.choice(["short", "medium", "long", "engaged" if kind == "combat" else "medium"]),
        "options": {"preset": rng.choice(["source", "published"])},
        "combatants": [people[0] | {"recovered": True}, *people[1:]],
        "environment": [{"name": "Smoke", "setback": 1}] * rng.randint(0, 1),
        "vehicles": vehicles if kind == "driving" else [],
    }


def step_in(game, rng):
    """Something that a GM or a player does outside any prompt. It may not be possible just now."""
    shown = game.view().game
    who, other = rng.choices(list(shown.combatants), k=2)
    drivers = [vehicle.driver for vehicle in shown.vehicles.values() if vehicle.driver]
    modifier = {"name": "Smoke", "setback": 1}
    commands = (
        {"type": "add_combatant", "sheet": sheet(rng, f"late{game.table.seq}", rng.choice(["crew", "gang"]))},
        {"type": "remove_combatant", "combatant": who},
        {"type": "remove_combatant", "combatant": rng.choice(drivers or [who])},
        {"type": "change_kind", "kind": rng.choice(["combat", "debate"])},
        {"type": "set_environment", "modifier": modifier},
        {"type": "clear_environment", "name": "Smoke"},
        {"type": "adjust", "combatant": who, "value": rng.choice(["wounds", "prone"]), "to": 1},
        {"type": "adjust", "combatant": rng.choice([*shown.vehicles, who]), "value": "strain", "to": 5},
        {"type": "adjust", "combatant": who, "name": f"Alias {game.table.seq}", "weapons": [KNIFE, PISTOL]},
        {"type": "adjust", "combatant": who, "side": rng.choice(["crew", "gang"])},
        {"type": "place", "combatant": who, "target": other, "band": rng.choice(["engaged", "long"])},
        {"type": "set_entry", "combatant": who, "enters": rng.choice(["now", "next_round"])},
        {"type": "inflict_damage", "combatant": rng.choice([*shown.vehicles, who]), "amount": 4},
        {"type": "add_modifier", "combatant": who, "modifier": modifier},
        {"type": "add_modifier", "combatant": who, "modifier": {"name": "Ward", "soak": 2, "ranged_defense": 1}},
        {"type": "improvise", "combatant": who, "skill": "athletics"},
        {"type": "retarget", "target": other},
        {"type": "roll_die", "combatant": who, "die": "setback"},
        {"type": "inflict_critical", "combatant": who, "roll": rng.choice([rng.randint(1, 155), 128])},
        {"type": "heal_critical", "combatant": who, "injury": "injury-1"},
    )
    with suppress(Refusal):
        if rng.random() < 0.1:
            game.do(who, "incidental", text="Watch out!")
        else:
            game.send("gm", rng.choice(commands) | {"text": "Because."})


ONLY_IN_VERSION_1 = (AttackWithdrawn, DieAdded)


def play(seed):
    """In every fourth encounter the GM steps in, and now and then any ready-made choice is taken."""
    rng = Random(seed)
    game, meddling = Game(encounter(rng, KINDS[seed % 3]), seed), seed % 4 == 3
    while game.table.under_way and RULES.round(game.table.game) <= ROUNDS:
        luck, ask = rng.random(), rng.choice(game.open_asks())
        if meddling and luck < 0.1:
            step_in(game, rng)
        elif meddling and luck < 0.3:
            game.send(ask.seat, rng.choice(prompt_of(RULES, game.table, ask).choices).command, ask.id)
        else:
            game.play_bot(rng)
    for who, neighbour in pairwise(game.view().names) if meddling else ():
        game.gm("edit_sheet", combatant=who, gear={"add": ["Trophy"]})
        game.gm("hand_item", combatant=who, target=neighbour, item="Trophy")
        game.do(who, "roll_dice", pool="yyyy")
        with suppress(Refusal):
            game.send(game.table.seat_of(who), {"type": "spend_symbols", "option": "words"})
    return game


def check(game):
    if game.table.scene.ending and game.table.game.chase:
        game.gm("reopen")
    if game.table.under_way:
        game.gm("end")
    game.send("gm", {"type": "open"})
    assert Journal(RULES, game.journal.records).tables == game.journal.tables
    report = verify_text(game.journal.export("gm").decode())
    assert (report.chain, report.dice, report.rules) == ("ok", "ok", "ok"), report
    names = game.table.house.cast
    for event in game.events(EVENTS):
        assert all(line.strip() for line in (RULES.tell(event, names) or "Untold.", *RULES.explain(event, names)))


def soak(count):
    """How many were drawn, and the types of event that never came."""
    drawn, seen = 0, Counter()
    for seed in range(count):
        try:
            game = play(seed)
            drawn += game.table.under_way
            check(game)
        except Exception as error:
            error.add_note(f"in the encounter of seed {seed}")
            raise
        seen.update(map(type, game.events()))
    return drawn, sorted(kind.__name__ for kind in EVENTS if kind not in (*seen, *ONLY_IN_VERSION_1))


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 2000
    drawn, unseen = soak(count)
    print(f"{count} encounters replayed exactly, {drawn} drawn. Event types never seen: {', '.join(unseen) or 'none'}.")
    sys.exit(drawn * 100 >= count or bool(unseen))
