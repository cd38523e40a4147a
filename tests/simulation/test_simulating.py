import json
import multiprocessing
import subprocess
import sys

import pytest

from tests.files.reading import refusal
from tests.kit import EXAMPLES, example, plain
from tests.live import ENVIRONMENT, KEY, tiltyard
from tiltyard.domain.engine.core.ruleset import Tally
from tiltyard.domain.simulation.fights import Result, play_fights, seeds_for
from tiltyard.domain.simulation.summary import share, summarise
from tiltyard.server.housekeeping.simulating import simulation


def simulated(document, fights, seed=1):
    return summarise(list(play_fights(document, seeds_for(seed, fights))))


def test_intervals_are_wilsons():
    assert plain(share(5, 10)) == {"count": 5, "rate": 0.5, "low": 0.2366, "high": 0.7634}
    assert plain(share(0, 20)) == {"count": 0, "rate": 0, "low": 0, "high": 0.1611}


def test_a_summary_counts_wins_draws_length_and_wounds():
    def fight(winner, rounds, wounds, out):
        tally = {"ada": Tally("us", wounds, 1, out), "ogre": Tally("them", 9, 0, winner == "us")}
        return Result(winner, rounds, winner is None, "round", {"ada": "Ada", "ogre": "Ogre"}, tally)

    fights = [
        fight("us", 2, 0, False),
        fight("us", 4, 5, False),
        fight("them", 3, 13, True),
        fight(None, 100, 2, False),
    ]
    summary = summarise(fights)
    assert [(side.side, side.wins.count, side.loses_someone.count) for side in summary.sides] == [
        ("us", 2, 1),
        ("them", 1, 2),
    ]
    assert (summary.draws.rate, summary.unfinished) == (0.25, 1)
    assert plain(summary.length) == {"unit": "round", "mean": 27.25, "median": 3.5, "shortest": 2, "longest": 100}
    ada = summary.combatants[0]
    assert (ada.name, ada.wounds, ada.strain, ada.falls.rate) == ("Ada", 5, 1, 0.25)


def test_the_rules_decide_who_wins():
    alley = example("alley")
    alley["combatants"][1] |= {"soak": 99, "wound_threshold": 99, "count": 6}
    alley["combatants"][0] |= {"weapons": [], "soak": 0}
    crew, gang = simulated(alley, 5).sides
    assert (crew.wins.count, gang.wins.count) == (0, 5)


def test_twins_win_about_equally_often():
    duel = example("duel")
    aldo = duel["combatants"][0]
    duel["combatants"] = [aldo, aldo | {"id": "twin", "side": "mirror"}]
    summary = simulated(duel, 60)
    assert summary.length.unit == "exchange"
    assert all(side.wins.low < 0.5 - summary.draws.rate / 2 < side.wins.high for side in summary.sides)


def test_someone_hidden_takes_part():
    alley = example("alley")
    vex, toughs = alley["combatants"]
    rifle = {"name": "Rifle", "skill": "ranged_light", "damage": 40, "range": "extreme"}
    sniper = {"id": "sniper", "name": "Sniper", "side": toughs["side"], "control": "gm", "hidden": True}
    alley["combatants"].append(vex | sniper | {"weapons": [rifle], "skills": {"ranged_light": 5}})
    summary = simulated(alley, 10)
    assert "sniper" in [combatant.id for combatant in summary.combatants]
    assert summary.combatants[0].wounds > 20


def test_a_file_for_slow_play_with_real_dice_simulates_the_same():
    patient = example("alley") | {"start": False, "slow": True, "deadline": 60, "typed_dice": True}
    assert simulated(patient, 3) == simulated(example("alley"), 3)


def test_one_side_is_refused():
    alley = example("alley")
    del alley["combatants"][1:]
    assert "needs two sides" in refusal(simulated, alley, 1)


def test_a_fight_with_nobody_standing_is_a_draw():
    alley = example("alley")
    alley["combatants"] = [sheet | {"wounds": 99} for sheet in alley["combatants"]]
    summary = simulated(alley, 1)
    assert (summary.draws.count, summary.unfinished) == (1, 0)


def test_a_fight_that_goes_on_too_long_is_stopped(monkeypatch):
    monkeypatch.setattr("tiltyard.domain.simulation.fights.MAX_ROUNDS", 2)
    alley = example("alley")
    alley["combatants"] = [sheet | {"soak": 99} for sheet in alley["combatants"]]
    summary = simulated(alley, 1)
    assert (summary.draws.count, summary.unfinished, summary.length.longest) == (1, 1, 2)


def test_leaving_early_stops_every_worker():
    with simulation(example("alley"), 100_000, 1) as results:
        next(results)
        workers = multiprocessing.active_children()
    assert workers
    assert not any(worker.is_alive() for worker in workers)


def test_a_worker_that_dies_is_reported():
    others = set(multiprocessing.active_children())
    with simulation(example("alley"), 100_000, 1) as results:
        (set(multiprocessing.active_children()) - others).pop().kill()
        assert "stopped before it had finished" in refusal(list, results)


WAITING = """
from tests.kit import example
from tiltyard.server.housekeeping.simulating import simulation

with simulation(example("alley"), 100_000, 1) as results:
    print(next(results).round_name, flush=True)
    list(results)
"""


def test_no_worker_outlives_a_killed_parent():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", WAITING], env=ENVIRONMENT, **pipes) as parent:
        assert parent.stdout.readline() == "round\n"
        parent.kill()
        # The workers share these pipes, so they end only when the last worker has.
        assert parent.communicate(timeout=120) == ("", "")


def test_the_command_gives_one_answer_for_a_seed_on_any_number_of_cores():
    done = tiltyard("simulate", EXAMPLES / "alley.toml", "--fights", 9, "--seed", 7, "--json")
    assert json.loads(done.stdout) == {"seed": 7, **plain(simulated(example("alley"), 9, seed=7))}
    assert done.stderr.endswith("9 of 9 fights\n")


def test_the_report_has_intervals_and_says_that_bots_are_not_players():
    report = tiltyard("simulate", EXAMPLES / "alley.toml", "--fights", 2).stdout
    assert all(part in report for part in ("--seed", "% to ", "Vex", "Length in rounds", "Bots are not players"))


@pytest.mark.parametrize("fights", [0, 100_001])
def test_the_number_of_fights_is_bounded(fights):
    done = tiltyard("simulate", EXAMPLES / "alley.toml", "--fights", fights)
    assert (done.returncode, "from 1 to 100,000" in done.stderr) == (2, True)


async def test_the_server_reports_progress_and_then_the_same_answer(venue):
    wire = await venue.wire()
    await wire.send({"type": "simulate", "key": KEY, "encounter": example("alley"), "fights": 3, "seed": 7})
    progress = [await wire.next() for _ in range(3)]
    assert [(frame["type"], frame["done"]) for frame in progress] == [("progress", n) for n in (1, 2, 3)]
    assert (await wire.next())["result"] == plain(simulated(example("alley"), 3, seed=7))


def test_a_simulation_counts_only_those_who_fall_in_it():
    average = {"brawn": 2, "agility": 2, "intellect": 2, "cunning": 2, "willpower": 2, "presence": 2}
    giant = {"id": "giant", "name": "Giant", "side": "crew", "characteristics": average, "soak": 99}
    corpse = {"id": "corpse", "name": "Corpse", "side": "crew", "characteristics": average, "dead": True}
    gun = {"name": "Gun", "skill": "ranged_light", "damage": 30, "range": "long"}
    toughs = example("alley")["combatants"][1]
    document = {"rules": "structured", "combatants": [giant | {"weapons": [gun]}, corpse, toughs]}
    summary = summarise(list(play_fights(document, seeds_for(1, 5))))
    assert [side.loses_someone.count for side in summary.sides] == [0, 5]
    assert [one.falls.count for one in summary.combatants] == [0, 0, 5]
