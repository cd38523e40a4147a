import pytest

from tests.narrative.structured.kit import KNIFE, PISTOL, Scene, armed, crew, gang
from tiltyard.domain.narrative import attack
from tiltyard.domain.narrative.talents.table import TRIGGERS
from tiltyard.domain.narrative.talents.triggers import Trigger, Triggers, adds
from tiltyard.events.base import Reason
from tiltyard.events.narrative.checks import CheckRolled


def flinch(hit, ranks):
    hit.reasons.append(Reason("ability", -ranks, note="Flinch"))


FLINCH = Trigger("hit", 20, "target", "flinch", flinch, when=lambda hit: not hit.arm.melee, offered=True, strain=3)
DUCK = Trigger("declared", 60, "target", "duck", adds("ability", "setback", "Duck {}"), offered=True, strain=1)
KEEN_EYE = Trigger("pool_built", 15, "attacker", "keen_eye", adds("ability", "boost", "Keen Eye {}"))


@pytest.fixture(autouse=True)
def made_up_talents(monkeypatch):
    monkeypatch.setattr(attack, "TRIGGERS", Triggers(*TRIGGERS.rows, FLINCH, DUCK, KEEN_EYE))


def facing(*talents, vex=None, **fields):
    return Scene(vex or crew("vex"), gang("boss", talents=talents, **fields)).turn("vex")


def shoot(scene, roll="S S"):
    scene.do("vex", "attack", roll, target="boss")


def asked(scene):
    return [(ask.kind, ask.combatant) for ask in scene.open_asks()]


def harm(scene):
    return scene.card("boss").wounds, scene.card("boss").strain


def test_triggers_run_by_their_order_and_equals_as_the_weapon_lists_them():
    scene = facing("Adversary 2", vex=armed("Superior", "Inaccurate 1", "Accurate 2", talents=["Keen Eye 1"]))
    notes = [reason.note for reason in scene.attack().reasons[2:]]
    assert notes == ["Medium range", "Inaccurate 1", "Accurate 2", "Keen Eye 1", "Superior", "Adversary 2"]


def test_a_talent_works_only_for_the_side_of_the_attack_that_it_names():
    assert facing("Keen Eye 2", vex=crew("vex", talents=["Duck 1", "Adversary 1"])).attack().pool == "yggpp"


def test_a_trigger_asks_the_target_in_the_middle_of_an_attack():
    scene = facing("Flinch 2")
    shoot(scene)
    (prompt,) = scene.prompts("gm")
    assert (asked(scene), harm(scene)) == ([("react", "boss")], (0, 0))
    assert ([choice.label for choice in prompt.choices], prompt.default.pick) == (
        ["Let it go", "Flinch (3 strain)"],
        "decline",
    )
    scene.do("boss", "react", pick="use")
    # The dice stand: 6 damage and 2 successes, less 2 ranks and soak 2.
    assert (harm(scene), asked(scene), scene.shown.turn.actions) == ((4, 3), [("turn", "vex")], 0)
    scene.check_log()


def test_a_declined_trigger_costs_and_does_nothing():
    scene = facing("Flinch 2")
    shoot(scene)
    scene.play_default()
    assert harm(scene) == (6, 0)


def test_an_answer_at_one_stage_is_kept_while_a_later_one_asks():
    scene = facing("Flinch 1", "Duck 2")
    shoot(scene, roll=())
    scene.do("boss", "react", "S S", pick="use")
    scene.do("boss", "react", pick="use")
    assert (scene.events(CheckRolled)[-1].pool, harm(scene)) == ("yggppkk", (5, 4))


def test_each_hit_of_one_purchase_is_asked_about_by_itself():
    scene = facing("Flinch 3", vex=armed("Linked 2"), wound_threshold=30)
    shoot(scene, "S AA AA")
    scene.do("boss", "react", pick="decline")
    scene.spend("linked", times=2)
    scene.do("boss", "react", pick="use")
    scene.do("boss", "react", pick="decline")
    # Three hits of 7 less soak 2, and 3 less on one of them.
    assert harm(scene) == (12, 3)


def test_nobody_is_asked_who_cannot_pay():
    scene = facing("Flinch 2", strain=10)
    shoot(scene)
    assert (asked(scene), harm(scene)) == ([("turn", "vex")], (6, 10))


def test_a_trigger_whose_condition_fails_is_not_offered():
    scene = Scene(crew("vex", weapons=[KNIFE, PISTOL]), gang("boss", talents=["Flinch 2"]), range="engaged").turn("vex")
    shoot(scene, "S")
    # Brawn 2, +1 and 1 success, less soak 2.
    assert (asked(scene), harm(scene)) == ([("turn", "vex")], (2, 0))


def test_the_pool_on_offer_asks_nobody():
    (prompt,) = facing("Duck 2").prompts("vex")
    assert prompt.detail.checks[0].pool == "yggpp"
