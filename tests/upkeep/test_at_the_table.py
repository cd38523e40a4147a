"""Who may keep a sheet and when, and that it is play like any other, in both game systems."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from tests.kit import ALL_EXAMPLES, Game, example
from tests.narrative.structured.kit import Scene, crew, gang
from tests.wheel.kit import sheet
from tiltyard.domain.audit.verify import verified
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.files.encounter import read_encounter

PARTIES = {
    "fight": [sheet("ann", "us", gear=["Rope"]), sheet("bo", "us"), sheet("foe", "them", control="gm")],
    "structured": [crew("ann", gear=["Rope"]), crew("bo"), gang("foe")],
}
EDIT = {"type": "edit_sheet", "combatant": "ann", "gear": {"add": ["Map"]}}
HAND = {"type": "hand_item", "combatant": "ann", "target": "bo", "item": "Rope"}


@pytest.fixture(params=PARTIES)
def game(request):
    return Game({"rules": request.param, "combatants": PARTIES[request.param], "start": False})


def check_opened(game):
    """With every secret open, `verify` decides each commit again."""
    if not game.table.scene.ending:
        game.gm("end")
    game.send("gm", {"type": "open"})
    verified(game.journal.export("gm"))


def gear(game):
    return [entry.get("gear", []) for entry in game.projection("gm").party()[:2]]


@pytest.mark.parametrize("command", [EDIT, HAND])
def test_a_sheet_is_its_players_and_the_gms(game, command):
    assert game.refusal(game.send, "bo", command).code == "not_yours"
    assert game.refusal(game.send, "spectator", command).code == "spectator"
    game.send("gm", command)
    assert game.story()[-1].startswith("The GM ")


@pytest.mark.parametrize("command", [EDIT, HAND])
def test_in_a_fight_a_player_needs_leave_which_lasts_until_it_is_used(game, command):
    game.send("gm", {"type": "start"})
    assert game.refusal(game.send, "ann", command).waivable
    assert game.projection("ann").foresee(game.decoded(command))[0][0].startswith("Ann ")
    game.send("ann", {"type": "challenge_refusal", "command": command})
    game.gm("verdict", challenge=game.table.seq, verdict="allowed")
    game.play_default()
    game.play_default()
    game.send("ann", command)
    assert gear(game) != [["Rope"], []]
    assert game.refusal(game.send, "ann", EDIT).waivable
    game.gm("allow", seat="ann", code="sheet_change_mid_fight")
    game.send("ann", EDIT)
    check_opened(game)


def ask_and_allow(game, command):
    game.send("ann", {"type": "challenge_refusal", "command": command})
    game.gm("verdict", challenge=game.table.seq, verdict="allowed")


def test_a_leave_that_answers_a_request_covers_that_request_alone(game):
    game.send("gm", {"type": "start"})
    key, more = (EDIT | {"gear": {"add": gear}} for gear in (["Key"], ["Map", "Crown"]))
    ask_and_allow(game, EDIT)
    assert "Ann has the GM's leave for this: Ann gains gear: Map." in game.story()
    ask_and_allow(game, key)
    assert game.refusal(game.send, "ann", more).waivable
    game.send("ann", EDIT)
    assert game.refusal(game.send, "ann", EDIT).waivable
    game.send("ann", key)
    assert gear(game)[0] == ["Rope", "Map", "Key"]
    game.gm("allow", seat="ann", code="handover_mid_fight")
    game.send("ann", HAND)
    assert "Ann may hand something over once while the encounter is under way." in game.story()
    assert not [line for line in game.story() if "mid fight" in line]
    check_opened(game)


def test_a_request_that_holds_a_secret_keeps_it_and_is_no_wider_for_that():
    game = Game({"rules": "structured", "combatants": PARTIES["structured"]})
    edit = EDIT | {"motivations": {"fear": "Geese"}}
    ask_and_allow(game, edit)
    assert game.refusal(game.send, "ann", edit | {"soak": 9}).waivable
    game.send("ann", edit)
    assert b"Geese" not in game.journal.export("bo") + game.journal.export("gm")
    check_opened(game)


def test_a_leave_covers_no_figure_that_differs_from_the_request():
    game = Game({"rules": "structured", "combatants": PARTIES["structured"]})
    knife = {"name": "Shiv", "skill": "melee", "damage": 3, "critical": 3, "range": "engaged"}
    ask_and_allow(game, EDIT | {"weapons": {"add": [knife]}})
    assert game.refusal(game.send, "ann", EDIT | {"weapons": {"add": [knife | {"damage": 30}]}}).waivable


def test_after_the_end_it_can_be_taken_back_challenged_and_rewound(game):
    game.send("gm", {"type": "start"})
    game.gm("end")
    game.send("ann", EDIT)
    game.send("ann", HAND)
    assert gear(game) == [["Map"], ["Rope"]]
    game.send("ann", {"type": "take_back"})
    assert gear(game) == [["Rope", "Map"], []]
    game.send("bo", {"type": "challenge", "commit": game.table.seq - 2, "text": "What map?"})
    game.gm("verdict", challenge=game.table.seq, verdict="rewound")
    assert gear(game) == [["Rope"], []]
    check_opened(game)


def things(game):
    """How many weapons and entries of gear there are in all."""
    party = game.projection("gm").party()
    return Counter(kind for entry in party for kind in ("weapons", "gear") for _ in entry.get(kind, ()))


@pytest.mark.parametrize("name", ALL_EXAMPLES)
def test_handovers_all_through_a_fight_double_and_lose_nothing(name):
    game, rng, handed = Game(example(name)), Random(name), 0
    for who in game.view().names:
        game.send("gm", {"type": "edit_sheet", "combatant": who, "gear": {"add": ["Charm"]}})
    at_first = things(game)
    for _ in range(40):
        giver = rng.choice(game.projection("gm").party())
        item = rng.choice([*(weapon["name"] for weapon in giver.get("weapons", ())), *giver.get("gear", ()), "Air"])
        target = rng.choice(list(game.view().names))
        with suppress(Refusal):
            game.send("gm", {"type": "hand_item", "combatant": giver["id"], "target": target, "item": item})
            handed += 1
        if game.table.under_way:
            game.play_bot(rng)
        assert things(game) == at_first
    assert handed > 3
    read_encounter({"rules": game.rules.name, "combatants": game.projection("gm").party()})
    check_opened(game)
    game.check_log()


def test_a_correction_repeats_a_handover_that_was_allowed():
    scene = Scene(*PARTIES["structured"]).turn("ann")
    scene.attack("ann", "foe")
    attack = next(commit.seq for commit in scene.journal.commits if b'"attack"' in bytes(commit.command))
    scene.gm("allow", seat="ann", code="handover_mid_fight")
    scene.send("ann", HAND)
    scene.gm("roll_die", combatant="ann", die="setback", commit=attack)
    assert scene.story().count("Ann hands Rope to Bo.") == 2
    assert gear(scene) == [[], ["Rope"]]
    check_opened(scene)
