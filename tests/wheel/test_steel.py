import pytest

from tests.wheel.kit import struck, won
from tiltyard.events.wheel import events as wheel_ev


def test_a_light_wound_forces_steel_at_10_less_will_and_a_superficial_does_not():
    assert struck(5, will="B3").only(wheel_ev.SteelTested).outcome.obstacle == 7
    assert struck(4).since(wheel_ev.SteelTested) == []


def test_each_point_of_failure_is_an_action_of_hesitation_into_the_next_exchange():
    bout = struck(5, won(3, 5)).finish()
    assert bout.acts("bren") == ["wait", "hesitation", "hesitation", "wounds"]
    assert bout.play().acts("bren") == ["hesitation", "wait", "wait"]


@pytest.mark.parametrize(
    ("pick", "down", "out"), [("stand", False, ""), ("fall", True, ""), ("run", False, ""), ("swoon", False, "swooned")]
)
def test_the_owner_picks_how_to_hesitate(pick, down, out):
    bout = struck(5)
    bout.choose("hesitate", "bren", pick)
    assert (bout.bren.reaction, bout.bren.down, bout.bren.out) == (pick, down, out)
