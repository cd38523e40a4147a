import pytest

from tests.kit import plain
from tests.narrative.structured.kit import Scene, crew, gang

MOTIVES = {"strength": "Patience", "flaw": "Vanity", "desire": "High office", "fear": "A scandal"}


def debate(**boss):
    vex = crew("vex", weapons=[], presence=3, motivations={"fear": "The dark"})
    return Scene(vex, gang("boss", weapons=[], **boss), kind="debate")


def test_a_debate_needs_no_weapons_or_grid():
    scene = debate()
    assert (scene.shown.ranges, scene.refused(scene.attack)) == ({}, "wrong_kind")
    assert len(scene.prompts("vex")[0].detail.checks) == 5


@pytest.mark.parametrize(
    ("skill", "against"),
    [
        ("charm", "cool"),
        ("coercion", "discipline"),
        ("leadership", "discipline"),
        ("deception", "vigilance"),
        ("negotiation", "negotiation"),
    ],
)
def test_each_social_skill_is_opposed_by_its_own(skill, against):
    assert debate(skills={against: 3}).argue(skill=skill).pool.lstrip("g") == "rrp"


@pytest.mark.parametrize(("crowd", "difficulty"), [(2, 2), (5, 2), (6, 3), (15, 3), (16, 4), (50, 4), (51, 5)])
def test_a_crowds_size_is_its_difficulty(crowd, difficulty):
    assert debate(crowd=crowd, skills={"cool": 2}).argue().pool == "ggg" + "p" * difficulty


@pytest.mark.parametrize(("roll", "strains"), [("SS S F", (0, 3)), ("S F", (2, 0))])
def test_a_pass_deals_one_plus_successes_with_no_soak_and_a_failure_costs_two(roll, strains):
    scene = debate(soak=9)
    scene.argue(roll=roll)
    assert (scene.card("vex").strain, scene.card("boss").strain) == strains


@pytest.mark.parametrize(("strain", "compromising", "out"), [(4, False, ""), (5, True, ""), (10, True, "")])
def test_past_half_the_threshold_the_target_will_compromise(strain, compromising, out):
    scene = debate(strain=strain)
    scene.argue(roll="S")
    assert (scene.card("boss").compromising, scene.card("boss").out) == (compromising, out)


@pytest.mark.parametrize("boss", [{"strain": 11}, {"tier": "rival", "wounds": 11}])
def test_past_the_threshold_they_give_in_unhurt_and_the_debate_ends(boss):
    scene = debate(**boss)
    scene.argue(roll="S")
    assert (scene.card("boss").out, scene.card("boss").injuries, scene.winner) == ("gave_in", {}, "crew")


def test_motivations_are_hidden_from_all_but_their_own_seat():
    scene = debate(motivations=MOTIVES)
    for seat, known, unknown in (("vex", "The dark", "Vanity"), ("gm", "Vanity", "The dark")):
        seen = str(plain([scene.view(seat), scene.prompts(seat), scene.entries(seat)]))
        assert known in seen
        assert unknown not in seen
    assert b"Vanity" not in scene.journal.export("vex")


@pytest.mark.parametrize(
    ("facet", "cost", "boost"), [("strength", 2, 1), ("flaw", 2, 1), ("desire", 3, 2), ("fear", 3, 2)]
)
def test_advantage_uncovers_a_motivation_and_playing_on_it_adds_boost(facet, cost, boost):
    scene = debate(motivations=MOTIVES)
    assert scene.refused(scene.argue, motivation=facet) == "not_uncovered"
    scene.argue(roll="AA AA")
    scene.spend("uncover", target=facet)
    assert scene.shown.spending.advantage == 4 - cost
    assert scene.shown.combatants["boss"].motivations == {**dict.fromkeys(MOTIVES), facet: MOTIVES[facet]}
    assert scene.turn("vex").argue(motivation=facet).pool.count("b") == boost


def test_an_uncovered_motivation_is_no_longer_a_secret_of_whoever_takes_over():
    scene = debate(motivations=MOTIVES)
    scene.argue(roll="AA")
    scene.spend("uncover", target="flaw")
    scene.send("gm", {"type": "hand_over", "combatant": "boss", "seat": "vex"})
    assert list(scene.view("vex").you.secrets["boss"].motivations) == ["strength", "desire", "fear"]
    scene.check_log()
