"""A released event's fold never changes, so each commit of an old log shows today what it showed then."""

import dataclasses

import pytest
from msgspec.structs import replace

from tests.golden.make import LOGS, golden
from tests.golden.views import Fields, differences, first_difference, pinned, shown
from tests.kit import Game
from tiltyard.domain.engine.journal import Journal
from tiltyard.events.wheel.fight import ActionsMet


@pytest.mark.parametrize("name", LOGS)
def test_every_commit_shows_what_it_showed_then(name):
    assert first_difference(name, Game.from_log(golden(name))) is None


def test_a_fold_that_ends_hesitation_at_once_is_caught_with_its_commit_and_path():
    game = Game.from_log(golden("melee"))
    evolve = game.rules.evolve

    def hasty(fight, event):
        fight = evolve(fight, event)
        acts = event.acts if isinstance(event, ActionsMet) else {}
        calmed = {who: replace(fight.fighters[who], hesitation=0) for who in acts if acts[who].instead == "hesitation"}
        return replace(fight, fighters=fight.fighters | calmed)

    game.rules = dataclasses.replace(game.rules, evolve=hasty)
    game.journal = Journal(game.rules, game.journal.records)
    found = first_difference("melee", game)
    assert found == "melee, commit 100: gm.view.game.fighters.guard-4.hesitation was 5, and is 0"


@pytest.mark.parametrize(
    ("then", "now", "paths"),
    [
        ({"wounds": 1}, Fields(wounds=1, added=2), []),
        ({"wounds": 1}, Fields(wounds=2), [("wounds",)]),
        ({"wounds": 0}, Fields(), [("wounds",)]),
        ({"vex": "Vex"}, {"vex": "Vex", "sniper": "Sniper"}, [("sniper",)]),
        ([{"ob": 1}], [Fields(ob=1, added=2)], []),
        (["script:aldo"], ["script:aldo", "script:bren"], [()]),
        ({"reference": {"skills": ["cool"]}}, Fields(reference={"skills": ["cool", "runes"], "spells": []}), []),
        ({"reference": {"skills": ["cool"]}}, Fields(reference={"skills": []}), [("reference", "skills")]),
    ],
)
def test_only_a_new_field_or_a_longer_reference_passes(then, now, paths):
    assert [path for path, _, _ in differences(then, now)] == paths


def test_the_notes_on_a_gms_combatant_in_an_old_log_are_now_the_gms_alone():
    game = Game.from_log(golden("campaign-1"))
    first = next(shown(game))
    notes = {viewer: seen["view"]["game"]["profiles"]["warden"]["notes"] for viewer, seen in first.items()}
    assert notes == {"gm": "Yields if hurt.", "aldo": "", "spectator": ""}
    assert next(pinned("campaign-1"))["spectator"]["view"]["game"]["profiles"]["warden"]["notes"] == "Yields if hurt."
