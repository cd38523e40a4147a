from tests.wheel.kit import Bout
from tiltyard.events.wheel import fight as ev


def test_adjusting_a_stat_works_out_what_follows_from_it():
    bout = Bout().set("aldo", stats={"power": "B6", "speed": "B7"})
    profile = bout.view().game.profiles["aldo"]
    assert (profile.reflexes, profile.tolerances[-1], profile.weapons["Arming sword"].ims) == ("B5", "B11", (4, 8, 12))
    assert "power from B4 to B6" in bout.story()[-2]
    assert bout.refusal(bout.set, "aldo", stats={"power": "B0"}).message.startswith("stats.power")


def test_a_modifier_lasts_for_one_test_or_until_it_is_removed():
    bout = Bout().begin()
    bout.gm("add_modifier", combatant="aldo", name="Steps", dice=1)
    bout.gm("add_modifier", combatant="aldo", name="Smoke", ob=1, lasting=True)
    outcomes = [event.outcome for event in bout.play(aldo="strike, strike").since(ev.ActionResolved)]
    assert [(each.roll.pool.size, each.obstacle) for each in outcomes] == [(5, 2), (4, 2)]
    bout.gm("remove_modifier", combatant="aldo", name="Smoke")
    assert bout.aldo.modifiers == ()


def test_recovery_is_a_logged_step_that_heals_mends_and_brings_back():
    bout = Bout({"wounds": ["traumatic", "light"], "armor": {"head": {"dice": 3, "lost": 2}}})
    assert bout.aldo.out == "incapacitated"
    bout.gm("recover", combatant="aldo", wounds=["traumatic"], artha={"fate": 1})
    assert (bout.aldo.wounds, bout.aldo.out, bout.aldo.armor["head"].left, bout.aldo.artha.fate) == (
        ("light",),
        "",
        1,
        1,
    )
    bout.gm("recover", combatant="aldo")
    assert (bout.aldo.wounds, bout.aldo.armor["head"].left) == ((), 3)
