"""The matrix, typed here again from the rules, and every ordered pair of actions played against it."""

import copy
import json
from collections import defaultdict, deque
from itertools import product

import pytest

from tests.wheel.kit import HIT, MISS, UNHURTABLE, Bout, sheet, won
from tiltyard.clients.cli.main import main
from tiltyard.events.wheel import events as wheel_ev
from tiltyard.events.wheel import fight as ev

ORDER = ["strike", "great_strike", "avoid", "block", "counterstrike", "beat"]
ORDER += ["disarm", "feint", "charge", "lock", "push", "throw"]
PRINTED = """
Ob 1|Ob 1|vs Spd|vs Skill|vs+ Skill|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1
Ob 1|Ob 1|vs Spd|Ob 1|vs Skill|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1
vs Skill|vs Skill|—|—|—|vs Skill|+vs Skill|—|vs Pow|vs Pow|vs Pow|vs Skill
vs Skill|—|—|—|—|vs Skill|+vs Skill|—|—|vs Pow|vs Pow|vs Skill
vs+ Skill|vs+ Skill|—|—|—|vs+ Skill|+vs+ Skill|—|—|vs Pow|vs Pow|vs+ Skill
½ Skill|½ Skill|vs Spd|vs Skill|vs+ Skill|vs Skill|+vs Skill|vs Skill|½ Skill|½ Skill|½ Skill|½ Skill
Skill|Skill|+vs Spd|+vs Skill|+vs+ Skill|+vs Skill|vs Skill|Skill|Skill|Skill|Skill|Skill
—|—|—|Ob 1|Ob 1|vs Skill|vs Skill|vs Skill|—|—|—|—
½ For|½ For|vs Spd|½ Spd|½ Spd|½ Spd|½ For|½ For|vs Pow|½ For|vs Pow|vs Skill
½ Pow|½ Pow|vs Spd|vs Skill|vs+ Skill|½ Pow|vs Skill|½ Pow|½ Pow|vs Pow|½ Pow|½ Pow
½ Spd|½ Spd|vs Spd|vs Skill|vs+ Skill|½ Spd|½ Pow|½ Spd|vs Pow|½ Spd|vs Pow|vs Skill
½ Spd|½ Spd|vs Spd|vs Skill|vs+ Skill|½ Agi|½ Agi|½ Spd|vs Pow|vs Pow|vs Pow|vs Skill
"""
SOURCE = {
    (row, column): cell
    for row, line in zip(ORDER, PRINTED.strip().split("\n"), strict=True)
    for column, cell in zip(ORDER, line.split("|"), strict=True)
}
ATTACKS = ["strike", "great_strike", "beat", "disarm", "charge", "lock", "push", "throw"]
NO_COLUMN = {
    "nothing": "Ob 1|Ob 1|½ Skill|Skill|½ For|½ Pow|½ Spd|½ Spd",
    "physical_action": "Ob 1|Ob 1|½ Skill|Skill|½ Spd|½ Pow|½ Spd|½ Spd",
    "assess": "Ob 1|Ob 1|½ Skill|Skill|½ Spd|½ Pow|½ Pow|½ Spd",
    "hesitating": "Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1|Ob 1",
    "running": "½ Spd|½ Spd|Ob 1|½ Skill|vs Spd|vs Agi|vs Spd|vs Spd",
}
CELLS = (
    {(row, column): "—" for row in ORDER for column in NO_COLUMN}
    | {(row, c): cell for c, line in NO_COLUMN.items() for row, cell in zip(ATTACKS, line.split("|"), strict=True)}
    | SOURCE
)
CATEGORIES = {
    "aggressive": "strike great_strike block_and_strike lock push throw charge beat disarm",
    "defensive": "block avoid counterstrike",
    "special": "assess change_stance disengage draw_weapon feint physical_action command get_up intimidate wait",
}


def test_all_144_cells_are_as_the_source_prints_them(capsys):
    assert len(SOURCE) == 144
    for (you, them), cell in CELLS.items():
        assert main(["lookup", you, them, "--json"]) == 0
        found = json.loads(capsys.readouterr().out)
        assert (found["you"]["cell"], found["them"]["cell"]) == (cell, CELLS.get((them, you), "—"))


def test_the_view_holds_the_matrix_and_the_actions_in_their_categories():
    reference = Bout().view().game.reference
    assert {(row, column): cell for row, cells in reference.matrix.items() for column, cell in cells.items()} == CELLS
    listed = {action: category for category, names in CATEGORIES.items() for action in names.split()}
    assert {name: action.category for name, action in reference.actions.items()} == listed


def test_the_published_matrix_swaps_two_cells_of_disarm():
    cells = Bout(options={"matrix": "published"}).view().game.reference.matrix
    changed = {(row, column): cells[row][column] for row, column in CELLS if cells[row][column] != CELLS[row, column]}
    assert changed == {("disarm", "disarm"): "Skill", ("disarm", "feint"): "vs Skill"}


def test_an_option_replaces_one_cell():
    bout = Bout(options={"cells": {"strike/nothing": "Ob 3"}}).play({"aldo": won(2)}, aldo="strike")
    assert (bout.outcome("aldo").obstacle, bout.only(ev.ActionResolved).rule) == (3, "matrix_option")


@pytest.mark.parametrize(
    ("action", "foe", "obstacle"),
    [
        ("charge", "strike", 4),
        ("push", "strike", 2),
        ("lock", "strike", 3),
        ("throw", "beat", 1),
        ("beat", "strike", 3),
    ],
)
def test_half_is_of_the_foe_s_ability_rounded_up(action, foe, obstacle):
    bren = {"forte": "B7", "speed": "B3", "power": "B5", "agility": "B2", "skills": {"sword": "B5"}}
    assert Bout(bren=bren).play(aldo=action, bren=foe).outcome("aldo").obstacle == obstacle


def test_half_and_skill_are_taken_after_wounds():
    bout = Bout(bren={"wounds": ["midi"]}).play(aldo="push / disarm")
    assert [event.outcome.obstacle for event in bout.since(ev.ActionResolved, "aldo")] == [1, 2]


@pytest.mark.parametrize("column", ["hesitating", "running"])
@pytest.mark.parametrize("action", ATTACKS)
def test_each_attack_against_hesitation(action, column):
    bout = Bout(bren={"steel": "B1"}).begin()
    bout.gm("improvise", combatant="bren", ability="will", obstacle=9, failure={"steel": True})
    bout.choose("hesitate", "bren", "run" if column == "running" else "stand")
    event = bout.play(aldo=f"{action}, {action}" if action == "great_strike" else action).only(ev.ActionResolved)
    assert (event.column, event.cell) == (column, CELLS[action, column])
    if event.cell.startswith("vs"):
        assert event.outcome.against.pool.ability == {"vs Spd": "speed", "vs Agi": "agility"}[event.cell]


# Every ordered pair. A fighter's dice all succeed or all fail, so each side of each test passes, fails and ties.

TWO_ACTIONS = ("great_strike", "draw_weapon", "physical_action", "command", "get_up", "intimidate")
STANCES = {"defensive": "block", "neutral": "feint", "aggressive": "physical_action"}
PLAYS = [name for names in CATEGORIES.values() for name in names.split() if name != "change_stance"] + list(STANCES)
COLUMN = (
    {"wait": "nothing", "get_up": "nothing", "block_and_strike": "block"}
    | dict.fromkeys(["draw_weapon", "command", "intimidate", "disengage"], "physical_action")
    | STANCES
)
DEFENCES = ("avoid", "block", "counterstrike")
POWER = ("charge", "lock", "push")
EFFECT = {
    **dict.fromkeys(["strike", "great_strike", "feint"], ev.HitLanded),
    "beat": ev.AdvantageTaken,
    "disarm": ev.WeaponDropped,
    "lock": ev.LockChanged,
    "push": wheel_ev.ModifierAdded,
    "charge": wheel_ev.ModifierAdded,
    "throw": wheel_ev.KnockedDown,
    "command": ev.Rallied,
    "intimidate": wheel_ev.SteelForced,
}


def rows_of(play, foe):
    """The rows that an action reads, with the dice of each."""
    if play == "block_and_strike":
        return {"block": 2, "strike": 2}
    if play == "counterstrike" and CELLS[play, COLUMN.get(foe, foe)] != "—":
        return {"counterstrike": 2, "strike": 2}
    row = STANCES.get(play, play)
    return {row: 5 if row == "charge" else 4} if row in ORDER else {}


def expected(play, foe, lucky, foe_lucky):
    """By row, whether it passes, or None for no effect."""
    if play == "disengage":
        return {play: lucky > foe_lucky or (foe == "disengage" and lucky == foe_lucky)}
    if play in ("assess", "command", "intimidate"):
        return {play: lucky}
    column, results = COLUMN.get(foe, foe), {}
    for row, dice in rows_of(play, foe).items():
        cell, own = CELLS[row, column], dice * lucky
        if "vs" not in cell:
            results[row] = None if cell == "—" else own >= {"Ob": 1, "½": 2, "Skill": 4}[cell.split()[0]]
            continue
        theirs = rows_of(foe, play)[column] * foe_lucky
        if row in POWER and column not in (*POWER, "avoid"):
            own //= 2
        if column in POWER and row not in (*POWER, "avoid"):
            theirs //= 2
        steep = cell.startswith("+")
        if row in DEFENCES:
            results[row] = theirs - own < (4 if steep else 1)
        else:
            results[row] = own - theirs >= (4 if steep and row == "disarm" else 1)
    return {"physical_action": None} if play == "physical_action" else results


@pytest.fixture(scope="module")
def arena():
    skills = dict.fromkeys(["sword", "boxing", "command", "intimidation"], "B4")
    fields = {"reflexes": "B3", "skills": skills, "two_weapons": True, "weapons": ["Arming sword", "Dagger"]}
    fields |= UNHURTABLE | {"hesitation": 0}
    seconds = [sheet("ann", "ford", reflexes="B1"), sheet("bo", "road", reflexes="B1", engages=["ann"])]
    bout = Bout(fields, fields | {"engages": ["aldo"]}, seconds)
    for second in ("ann", "bo"):
        bout.set(second, hesitating=9).script(**{second: "/ / wait"})
    return bout


def replica(bout):
    twin = Bout.__new__(Bout)
    twin.__dict__ |= bout.__dict__ | {"faces": defaultdict(deque), "journal": copy.copy(bout.journal)}
    for name in ("records", "commits", "tables"):
        setattr(twin.journal, name, list(getattr(bout.journal, name)))
    return twin


def words(play):
    action = f"change_stance stance={play}" if play in STANCES else play
    return f"{action if play in TWO_ACTIONS else 'wait'} / {action}"


@pytest.mark.parametrize("play", PLAYS)
def test_every_ordered_pair_of_actions_reaches_each_outcome(arena, play):
    seen = set()
    for foe, lucky, foe_lucky in product(PLAYS, (True, False), (True, False)):
        bout = replica(arena)
        if play == "get_up":
            bout.set("aldo", down=True)
        bout.usual = {"aldo": HIT if lucky else MISS, "bren": HIT if foe_lucky else MISS}
        bout.play(aldo=words(play), bren=words(foe))
        case = f"{play} against {foe}, {lucky=}, {foe_lucky=}"
        resolved = bout.since(ev.ActionResolved, "aldo")
        results = expected(play, foe, lucky, foe_lucky)
        assert {event.row: event.outcome and event.outcome.passed for event in resolved} == results, case
        for event in resolved:
            assert event.cell == CELLS.get((event.row, COLUMN.get(foe, foe)), ""), case
        check_effects(bout, play, results, case)
        seen |= set(results.items())
    assert {(row, not passed) for row, passed in seen if passed is not None} <= seen


def check_effects(bout, play, results, case):
    hits = bout.since(ev.HitLanded, "aldo")
    assert bool(hits) == any(results.get(row) for row in ("strike", "great_strike", "feint")) or play == "throw", case
    for row, passed in results.items():
        if row == "disengage":
            assert not passed or bout.since(ev.Parted), case
        elif row in EFFECT and EFFECT[row] is not ev.HitLanded:
            assert any(done_by_aldo(event, row) for event in bout.since(EFFECT[row])) == bool(passed), case
    if play in STANCES:
        assert bout.aldo.stance == play, case
    if play == "get_up":
        assert bout.since(ev.GotUp, "aldo"), case
    if play == "draw_weapon":
        assert bout.aldo.weapon == "Dagger", case


def done_by_aldo(event, row):
    match event:
        case wheel_ev.ModifierAdded():
            return event.modifier.name == f"Aldo's {row.title()}"
        case ev.AdvantageTaken():
            return event.combatant == "aldo" and event.why.rule in (row, "both_take")
        case wheel_ev.KnockedDown() | wheel_ev.SteelForced():
            return event.combatant == "bren" and event.why.rule == row
        case ev.Rallied():
            return event.by == "aldo"
    return event.combatant == "bren"
