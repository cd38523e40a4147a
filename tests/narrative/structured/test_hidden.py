"""Until a hidden combatant is revealed, others see only that the GM did something."""

import contextlib
import json
import re
from random import Random

import pytest

from tests.engine.looking import shown_to
from tests.kit import Game, example, plain
from tests.narrative.structured.kit import RIFLE, Scene, crew, gang
from tiltyard.domain.engine.core.refusal import Refusal
from tiltyard.domain.engine.log.referee import bot_answer
from tiltyard.domain.engine.prompts.asking import prompt_of
from tiltyard.events.narrative.structured.scene import CombatantRevealed

SNIPER = gang("sniper", weapons=[RIFLE], hidden=True, range="long", motivations={"fear": "Heights"})
BEHIND_THE_SCREEN = (
    {"type": "maneuver", "combatant": "sniper", "maneuver": "aim"},
    {"type": "maneuver", "combatant": "sniper", "maneuver": "move", "target": "vex", "pay": "action"},
    {"type": "check", "combatant": "sniper", "skill": "stealth"},
    {"type": "end_turn", "combatant": "sniper"},
    {"type": "incidental", "combatant": "sniper", "text": "He waits."},
    {"type": "adjust", "combatant": "sniper", "value": "wounds", "to": 3, "text": "A fall."},
    {"type": "improvise", "combatant": "sniper", "skill": "perception", "text": "Does he see them?"},
)


def seen_by(game, seat):
    """All that the seat is sent, but for digests and times."""
    frames = json.dumps(plain([game.view(seat), game.prompts(seat), game.entries(seat)]))
    return re.sub(r'[0-9a-f]{32,}|"time": \d+', "", frames)


def ambush(**setup):
    return Scene(crew("vex"), gang("boss"), SNIPER, **setup)


@pytest.mark.parametrize("seed", range(4))
def test_a_fight_with_a_hidden_sniper_looks_like_one_where_the_gm_takes_notes(seed):
    document = example("firefight")
    with_sniper = Game(document, seed)
    without = Game({**document, "combatants": document["combatants"][:-1]}, seed)
    rng, hidden_commits = Random(seed), 0
    while without.table.under_way and without.table.seq < 150:
        if rng.random() < 0.3:
            before = with_sniper.table.seq
            with contextlib.suppress(Refusal):
                with_sniper.send("gm", rng.choice(BEHIND_THE_SCREEN))
            if with_sniper.table.seq > before:
                without.gm("note")
                hidden_commits += 1
        ask = rng.choice(without.open_asks())
        command = bot_answer(without.rules, without.view().game, prompt_of(without.rules, without.table, ask), rng)
        for game in (with_sniper, without):
            game.send(ask.seat, command, ask.id)
        assert plain(with_sniper.view("vex")) == plain(without.view("vex"))
        assert plain(with_sniper.prompts("vex")) == plain(without.prompts("vex"))
    assert hidden_commits > 10
    for seat in ("vex", "spectator"):
        assert seen_by(with_sniper, seat) == seen_by(without, seat)
        assert b"sniper" not in with_sniper.journal.export(seat)
    assert seen_by(with_sniper, "gm") != seen_by(without, "gm")
    with_sniper.check_log()


def test_a_hidden_combatant_has_no_slot_and_never_holds_up_play():
    scene = ambush()
    assert (list(scene.shown.combatants), len(scene.shown.order)) == (["vex", "boss"], 2)
    assert [(prompt.kind, prompt.hidden) for prompt in scene.prompts("gm")] == [("hidden_turn", True)]
    assert scene.turn("vex").turn("vex").view().round == 3


def test_a_hidden_turn_has_the_same_budget_once_a_round():
    scene = ambush()
    scene.maneuver("sniper", "aim")
    scene.maneuver("sniper", "aim", "strain")
    assert scene.refused(scene.maneuver, "sniper", "take_cover", "action") == "maneuver_limit"
    scene.do("sniper", "end_turn")
    assert scene.prompts("gm") == []
    assert scene.story("vex")[-3:] == ["The GM does something behind the screen."] * 3
    assert [prompt.kind for prompt in scene.turn("vex").prompts("gm")] == ["hidden_turn"]


def test_naming_a_hidden_combatant_is_refused_like_naming_nobody():
    hiding, alone = ambush(), Scene()
    for kind, fields in (("attack", {}), ("maneuver", {"maneuver": "move"}), ("story_point", {})):
        found = [scene.refusal(scene.do, "vex", kind, target="sniper", **fields).message for scene in (hiding, alone)]
        assert found[0] == found[1]
    found = [
        scene.refusal(scene.send, "vex", {"type": "incidental", "combatant": "sniper"}) for scene in (hiding, alone)
    ]
    assert found[0].message == found[1].message


def test_an_attack_reveals_them_and_they_take_a_slot_from_the_next_round():
    scene = ambush()
    scene.maneuver("sniper", "aim")
    assert scene.attack("sniper", "vex", roll=()).pool == "gggbppp"
    scene.leave_the_rest()
    assert "sniper" in scene.shown.combatants
    assert "Heights" not in seen_by(scene, "vex")
    assert (scene.acting, sorted(slot.state for slot in scene.shown.slots.values())) == (
        "vex",
        ["coming", "next_round", "playing"],
    )
    scene.check_log()


def test_a_refused_attack_reveals_nothing():
    scene = ambush()
    assert scene.refused(scene.attack, "sniper", "vex", weapon="Bow") == "unknown_weapon"
    assert "sniper" not in seen_by(scene, "vex")


def test_the_gm_may_reveal_add_or_remove_one():
    scene = ambush()
    scene.gm("add_combatant", sheet=gang("spy", hidden=True))
    scene.gm("remove_combatant", combatant="spy")
    scene.gm("reveal", combatant="sniper")
    assert "spy" not in seen_by(scene, "vex").lower()
    assert ([event.combatant for event in scene.events(CombatantRevealed)], scene.band("vex", "sniper")) == (
        ["sniper"],
        "long",
    )
    scene.check_log()


def test_a_hidden_combatant_does_not_keep_a_fight_going():
    scene = ambush()
    scene.adjust("boss", strain=13)
    assert scene.winner == "crew"


def test_a_player_cannot_guess_a_hidden_combatant_s_id_and_read_their_name():
    scene = Scene(crew("vex"), gang("boss"), SNIPER | {"name": "Her brother"})
    scene.maneuver("vex", "other", item="sniper")
    assert "brother" not in shown_to(scene, "vex")
